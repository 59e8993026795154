// What the nodes of one step have in common.
#ifndef LSTRACE_RUNTIME_FLOW_STEPS_H
#define LSTRACE_RUNTIME_FLOW_STEPS_H

#include "format/FlowHooks.h"

namespace lstrace::runtime {

extern "C" [[gnu::visibility("default"), gnu::tls_model("initial-exec")]]
constinit thread_local format::PassedLabels LSTRACE_HOOK(flow_passed);

/// Which bytes of the memory that a step shows take the step as their label.
enum class Claim : uint8_t {
  /// The step only shows the memory, as a bound reference does.
  Nothing,
  All,
  /// For a change from elsewhere: those that the last call has written.
  Written,
};

/// Whether a label was made during the last call that selected code has made.
/// Labels are positions in the trace, so they tell their age. `Now` is a label
/// that this thread has just made.
inline bool isFromLastCall(format::Label Named, format::Label Now) {
  format::Label Call = LSTRACE_HOOK(flow_passed).Context;
  return format::serialOf(Call) && Call < Named && Named < Now;
}

} // namespace lstrace::runtime

#endif
