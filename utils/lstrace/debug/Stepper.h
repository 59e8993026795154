// Finds where each kind of step leads, and keeps the window around it.
#ifndef LSTRACE_DEBUG_STEPPER_H
#define LSTRACE_DEBUG_STEPPER_H

#include "debug/Window.h"

namespace lstrace {

/// A step gives nothing if it runs into an end of the trace.
class Stepper {
public:
  explicit Stepper(const Traces &Input) : Input(Input) {}

  /// It lasts until the next call of any method.
  const Window &windowAt(Moment At);

  /// The first line; or the last event, unless that ends its thread's last
  /// call. Nothing if the trace has no call.
  std::optional<Stop> edge(Direction Way);
  /// To the call's next or last line, along a coroutine's hops; or else on in
  /// its caller.
  std::optional<Stop> stepOver(uint64_t Call, Moment From, Direction Way);
  /// As that, but into any call that it makes or resumes.
  std::optional<Stop> stepIn(uint64_t Call, Moment From, Direction Way);
  std::optional<Stop> stepOut(uint64_t Call, Moment From);
  /// Just after a store, or before a return.
  std::optional<Stop> stopAt(EventId Id);

private:
  using Filter = llvm::function_ref<bool(const Stop &)>;

  /// `Wanted` makes the focus for a reading, should the window not have it.
  std::optional<Stop> find(Moment From, Direction Way, Filter Accepts,
                           llvm::function_ref<Focus()> Wanted);
  std::optional<Stop> findInCall(uint64_t Call, Moment From, Direction Way,
                                 Filter Accepts);
  std::optional<Stop> findOnThread(uint32_t Thread, Moment From, Direction Way,
                                   Filter Accepts);
  /// The call that stepping goes on in, past a call's entry or end; or 0.
  uint64_t callBeyond(const Stop &Edge);
  std::optional<Stop> lastStop();

  const Traces &Input;
  std::optional<Window> Current;
  /// What the window was made around.
  Moment Middle;
};

} // namespace lstrace

#endif
