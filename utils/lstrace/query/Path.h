// Paths such as `box.rows[2]`, `this->count` and `*out`, split into steps.
#ifndef LSTRACE_QUERY_PATH_H
#define LSTRACE_QUERY_PATH_H

#include "reader/Symbols.h"
#include "values/Value.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace lstrace {

struct PathStep {
  /// A variable's or member's name, "*" to follow a pointer, or else empty.
  llvm::StringRef Name;
  int64_t Index = 0;

  bool operator==(const PathStep &) const = default;
};

/// Starts with the variable. Its names point into the text that was parsed.
using Path = llvm::SmallVector<PathStep, 4>;
using PathRef = llvm::ArrayRef<PathStep>;

/// Takes a path from the front of `Text`, or leaves it as it is.
std::optional<Path> consumePath(llvm::StringRef &Text);
/// Text that is not a path becomes a single step.
Path parsePath(llvm::StringRef Text);

inline bool startsWith(PathRef Whole, PathRef Prefix) {
  return Whole.take_front(Prefix.size()) == Prefix;
}

/// Looks through std::array and its like.
const Type &unwrap(const Type &Layout);
/// The member or element that a step leads to, within anonymous members too.
std::optional<Member> findPart(const Type &Whole, const PathStep &Step);
/// Null unless the path stays within the variable, and follows no pointer.
const Type *typeAt(const Variable &Subject, PathRef Steps);

/// Nothing if that part is not known.
std::optional<Value> partOf(const Value &Whole, PathRef Steps);

} // namespace lstrace

#endif
