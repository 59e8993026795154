// Puts a stored value into the known value of what holds it.
#ifndef LSTRACE_QUERY_ASSIGNMENT_H
#define LSTRACE_QUERY_ASSIGNMENT_H

#include "reader/Path.h"

namespace lstrace {

/// For steps that stay within the object's own bytes. Parts that were not known
/// are added, up to a bound.
void assignPart(Value &Whole, const Type &Layout, PathRef Steps,
                const Value &New);

enum class Effect : uint8_t {
  /// The store was behind a pointer, or past what was copied.
  None,
  Assigned,
  /// It changed a container in a way that cannot be told.
  Outdated,
};

/// For steps that leave the object's own bytes, as into a container's elements.
/// `Layout` may be null.
Effect assignBeyond(Value &Whole, const Type *Layout, PathRef Steps,
                    const Value &New);

} // namespace lstrace

#endif
