// The values that one variable, or one part of it, took.
#ifndef LSTRACE_QUERY_HISTORY_H
#define LSTRACE_QUERY_HISTORY_H

#include "query/Locals.h"
#include "reader/Reader.h"

#include "llvm/ADT/AddressRanges.h"

namespace lstrace {

/// A store through a pointer that may have made a change. It is the last one,
/// during the change, that wrote that value there.
struct Suspect {
  const Site *Where;
  Path Steps;
  Value Written;
  /// Nothing in a trace of format 1.
  std::optional<llvm::AddressRange> Memory;
  /// The call that made it, then its callers beneath the changed one: the first
  /// few, with their arguments.
  std::vector<Frame> Calls;
};

struct HistoryEntry {
  const Event &At;
  const Frame &In;
  /// Its path is the one that was asked for, or a part of that.
  const Store &Stored;
  const std::optional<Value> &Old;
  /// May be null.
  const Suspect *Cause;
};

struct HistoryVisitor {
  llvm::function_ref<void(const HistoryEntry &)> OnValue;
  llvm::function_ref<void(const Event &)> OnGap;
};

llvm::Error readHistory(const Traces &Input, const std::string &FunctionGlob,
                        llvm::StringRef PathText, HistoryVisitor Visitor);

} // namespace lstrace

#endif
