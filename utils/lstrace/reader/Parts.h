// Finds the part of a variable that a change or an alias is about.
#ifndef LSTRACE_READER_PARTS_H
#define LSTRACE_READER_PARTS_H

#include "reader/Symbols.h"
#include "values/Captures.h"

namespace lstrace {

/// The variable of a Change or the target of an Alias; null if it is damaged.
inline const Variable *targetOf(const RunEvent &At, const uint8_t *Record) {
  const std::vector<Variable> &All = At.Where->Owner->Home->Variables;
  uint64_t Id = At.field(1, Record);
  return Id < All.size() ? &All[Id] : nullptr;
}

/// False if only padding has changed.
bool changesValue(const Type &Layout, const Capture *Captured);

struct ChangedPart {
  /// The smallest part that holds every change.
  Member Place;
  /// From the object on, so with no root.
  Path Steps;
  /// If several members have changed, their steps: the first few.
  std::vector<Path> Members;
};

ChangedPart findChangedPart(const Type &Layout, const Difference &Changed);

/// The steps, from the variable on, to its part at `Offset` that is a `Wanted`.
Path findAliasedPart(const Type &Layout, uint64_t Offset, const Type &Wanted);

} // namespace lstrace

#endif
