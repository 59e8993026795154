// A value as far as a trace knows it at some moment.
#ifndef LSTRACE_QUERY_KNOWNVALUE_H
#define LSTRACE_QUERY_KNOWNVALUE_H

#include "query/Location.h"

namespace lstrace {

struct KnownValue {
  /// Whether something that is not recorded may have changed any part of it.
  bool isStale() const;
  /// The members for which that holds. None if it holds for all of the value.
  std::vector<llvm::StringRef> staleMembers() const;
  /// Without the parts that may have changed.
  const Value &certain() const { return Certain ? *Certain : Held; }
  /// A Dereference is that of an optional: it does not follow pointers.
  KnownValue part(PathRef Steps) const;

  /// The steps lead from an object of that type to one of its parts, or on into
  /// a container.
  void assign(const Type &Layout, PathRef Steps, const KnownValue &New);
  /// Notes that the part which the steps lead to may have changed.
  void doubt(const Type &Layout, PathRef Steps = {});
  /// Does that for the elements of each container for which `MayBeWritten`
  /// holds.
  void doubtElements(const Type &Layout,
                     llvm::function_ref<bool(const Type &)> MayBeWritten);
  /// Takes the parts that it does not know from an earlier value.
  void complete(const KnownValue &Earlier);

  /// The value as it was last recorded.
  Value Held = {};
  /// `Held` without the parts that may have changed. Nothing if none may have.
  std::optional<Value> Certain = {};
};

} // namespace lstrace

#endif
