// The answer of `explain` in brief, for the page and the debugger to start at.
#ifndef LSTRACE_EXPLAIN_SUMMARY_H
#define LSTRACE_EXPLAIN_SUMMARY_H

#include "reader/Reader.h"

namespace lstrace {

struct SummaryItem {
  /// The step's own event or, if `show` hides that, the one before it.
  EventId Shown;
  /// Such as "cart.cpp:14".
  std::string Place;
  std::string Words;
};

/// The symptom, and then its likeliest causes. It is empty unless the input is
/// one process that has failed.
std::vector<SummaryItem> summarizeFailure(const Traces &Input);

} // namespace lstrace

#endif
