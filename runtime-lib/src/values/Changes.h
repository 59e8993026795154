// Finds and captures the changes of a value that has parts.
//
// Its shadow holds its last recorded bytes, padded to 8, and then a hash for
// each part that is hashed.
#ifndef LSTRACE_RUNTIME_VALUES_CHANGES_H
#define LSTRACE_RUNTIME_VALUES_CHANGES_H

#include "format/CaptureHooks.h"
#include "format/Outline.h"

namespace lstrace::runtime {

struct ObjectBytes {
  /// The object itself, or a copy of it.
  const uint8_t *Data;
  /// At most MaxValueSize, and the same in every call for one shadow.
  size_t Size;
  /// Where the object is.
  uintptr_t Address;
  /// The bytes before this offset are left out of a capture.
  size_t Start = 0;
};

/// For an object of any size whose bytes are all simply copied.
inline constexpr format::TypeLayout PlainLayout = {};

/// Sets the hashes to those of an object that has not been constructed.
void forgetParts(size_t Size, const format::TypeLayout &Layout,
                 uint8_t *Shadow);

/// Sets the hashes of the parts that overlap `Length` bytes from `Offset`.
void rememberParts(const ObjectBytes &Object, const format::TypeLayout &Layout,
                   uint8_t *Shadow, size_t Offset = 0,
                   size_t Length = format::MaxValueSize);

enum class Change : uint8_t {
  None,
  /// None in what was compared, but a container was cut short.
  NoneSeen,
  Found,
};

/// Compares the value with the shadow, and records nothing.
Change findChange(const ObjectBytes &Object, const format::TypeLayout &Layout,
                  uint8_t *Shadow);

/// Appends a capture of the value that says that it has perhaps changed.
void captureDoubt(const ObjectBytes &Object, const format::TypeLayout &Layout);

/// If the value is not the shadow's, appends a capture of it that has the
/// difference, and returns Found: the caller then appends the event. Either way
/// the shadow is brought up to date. With a `Shape`, the capture has only what
/// a reader will show; see ChangedPart.h.
Change captureChange(const ObjectBytes &Object,
                     const format::TypeLayout &Layout, uint8_t *Shadow,
                     const format::Outline *Shape);

} // namespace lstrace::runtime

#endif
