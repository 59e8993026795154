// Finds what a path names in a call, and its value, at one moment. Conditions
// and the debugger both read through this.
#ifndef LSTRACE_QUERY_STATEVIEW_H
#define LSTRACE_QUERY_STATEVIEW_H

#include "query/KnownMemory.h"
#include "query/Names.h"

namespace lstrace {

/// A variable, a part of one, or what a pointer leads to.
struct NamedValue {
  KnownValue Known = {};
  std::optional<Location> Where = {};
  const Type *Layout = nullptr;
  /// Of `this`, whose own type the trace does not have.
  const Type *Pointee = nullptr;
};

class StateView {
public:
  /// It gives memory that has followed that extent at least since that moment.
  /// With null, values are as their own calls last saw them.
  using MemorySource =
      std::function<const KnownMemory *(const Extent &, Moment)>;

  StateView(MemorySource MemoryFor, TypeFinder &Types)
      : MemoryFor(std::move(MemoryFor)), Types(Types) {}

  NamedValue of(const Call &In, const Frame &Values,
                const Locals::Entry &Own) const;
  NamedValue of(const Location &Where) const;
  /// Nothing unless the call is of a member function.
  static std::optional<NamedValue> thisOf(const Call &In);
  /// What a pointer leads to, if that is known.
  std::optional<Extent> pointeeOf(const NamedValue &Pointer) const;
  NamedValue part(const NamedValue &Whole, PathRef Steps) const;
  /// Nothing if the path starts neither at `this` nor at one of the entries.
  std::optional<NamedValue> find(const Call &In, const Frame &Values,
                                 PathRef Steps, uint32_t Line) const;

private:
  MemorySource MemoryFor;
  TypeFinder &Types;
};

} // namespace lstrace

#endif
