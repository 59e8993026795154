// Walks the memory behind an object's strings, views and vectors.
#ifndef LSTRACE_RUNTIME_VALUES_CONTENTS_H
#define LSTRACE_RUNTIME_VALUES_CONTENTS_H

#include "SafeRead.h"
#include "format/CaptureHooks.h"

namespace lstrace::runtime {

/// An object's bytes, which may be a copy, and the object itself, which a short
/// string points into.
struct ObjectView {
  Bytes Copy;
  /// Empty unless it is known to be readable.
  Bytes Original;
};

inline const format::ValuePart *
nextContainer(const format::ValuePart *Container) {
  return Container + 1 + Container->Nested;
}

/// Appends a Contents piece for each container.
void captureContents(const ObjectView &Object,
                     const format::ValuePart *Containers);

/// A hash of the container's value, as far as it would be captured. It is 0 if
/// the container has no value yet.
uint64_t hashContents(const ObjectView &Object,
                      const format::ValuePart &Container);

/// Appends the text up to its NUL or to `Limit`, as pieces of that kind.
void captureText(format::Builtin Kind, uintptr_t Address, size_t Limit,
                 bool WithNul);

} // namespace lstrace::runtime

#endif
