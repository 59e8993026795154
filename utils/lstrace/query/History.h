// The values that one variable, or one part of it, took.
#ifndef LSTRACE_QUERY_HISTORY_H
#define LSTRACE_QUERY_HISTORY_H

#include "query/Suspects.h"
#include "reader/Reader.h"

namespace lstrace {

struct HistoryEntry {
  const Event &At;
  const Frame &In;
  /// Its path is the one that was asked for, or a part of that.
  const Store &Stored;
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
