// Where a value is stored: a root, and steps such as `.rows`, `[2]` and `*`.
#ifndef LSTRACE_READER_PATH_H
#define LSTRACE_READER_PATH_H

#include "format/Table.h"
#include "values/Types.h"
#include "values/Value.h"

#include "llvm/ADT/SmallVector.h"

#include <optional>

namespace lstrace {

using format::StepKind;

struct PathStep {
  static PathStep member(llvm::StringRef Name) { return {.Name = Name}; }
  static PathStep element(int64_t Index) {
    return {.Kind = StepKind::Subscript, .Index = Index};
  }
  /// An integer becomes an index. What no path can spell becomes unknown.
  static PathStep keyed(Value Key);

  bool isIndex() const { return Kind == StepKind::Subscript && !Key; }
  /// Two keys that are not known are taken to be equal.
  bool operator==(const PathStep &Other) const;

  StepKind Kind = StepKind::Member;
  llvm::StringRef Name = {};
  int64_t Index = 0;
  /// Of a Subscript that has no index.
  std::shared_ptr<const Value> Key = nullptr;
};

/// The first step is the root: a Member, with the variable's name. That of a
/// write with no name has the address as its index.
using Path = llvm::SmallVector<PathStep, 4>;
using PathRef = llvm::ArrayRef<PathStep>;

inline bool startsWith(PathRef Whole, PathRef Prefix) {
  return Whole.take_front(Prefix.size()) == Prefix;
}

/// Looks through std::array and its like.
const Type &unwrap(const Type &Layout);
/// The member or element that a step leads to, within anonymous members too.
/// Its offset is from the start of `Whole`.
std::optional<Member> findPart(const Type &Whole, const PathStep &Step);
/// Nothing unless the steps stay within the object's own bytes.
std::optional<Member> findPart(const Type &Whole, PathRef Steps);

/// Null, or nothing, if that part is not known.
const Value *partOf(const Value &Whole, const PathStep &Step);
std::optional<Value> partOf(const Value &Whole, PathRef Steps);

} // namespace lstrace

#endif
