// A packed capture: an object's bytes, with each container's elements in place
// of its pointers. It is a run of 16-bit tokens and the bytes that they take,
// in a Value record and then More records. No token spans two records.
#ifndef LSTRACE_FORMAT_PACKING_H
#define LSTRACE_FORMAT_PACKING_H

#include <stdint.h>

namespace lstrace::format {

/// A token is `Tag << 12 | N`. A record's first is never less than 1 << 12, as
/// the `Length` of a Piece always is.
enum class Tag : uint8_t {
  Padding,
  Bytes,  ///< The next N bytes of the object, or of the open container.
  Hidden, ///< Its next N bytes were not copied.
  /// A container starts here. N bytes follow, which are all of its elements.
  Flat,
  /// A container starts here. Up to its Close, the tokens are its elements'.
  Open,
  Last, ///< Elements are left out, and what follows is the last one.
  /// It has N elements; with LargestToken, a 64-bit count follows.
  Close,
  /// The container that has just ended has no value. N is a Flaw.
  Flawed,
  /// N more bytes of the text that the object, a pointer, leads to.
  Text,
  /// N more bytes of the symbol of the function or vtable that is meant here.
  Name,
  /// A 16-bit offset, then N bytes: the object's old ones XOR its new ones. A
  /// part that has changed has a 1 as its first.
  Difference,
  /// The rest of the object could not be read; if N is 1, of its text.
  Unreadable,
  /// The text is of units of N bytes.
  TextUnit,
  /// No change was found, but there may be one in what could not be compared.
  Perhaps,
};

enum class Flaw : uint8_t { Unsound, Unset };

inline constexpr unsigned TagShift = 12;
inline constexpr uint16_t LargestToken = (1 << TagShift) - 1;
inline constexpr uint64_t UnknownCount = UINT64_MAX;

constexpr uint16_t token(Tag Kind, unsigned Number) {
  return unsigned(Kind) << TagShift | Number;
}

} // namespace lstrace::format

#endif
