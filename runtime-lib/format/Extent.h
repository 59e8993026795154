// Finds the elements of a string, view or vector from the object's bytes. In
// format 1, the reader looks them up by this rule.
#ifndef LSTRACE_FORMAT_EXTENT_H
#define LSTRACE_FORMAT_EXTENT_H

#include <stdint.h>

namespace lstrace::format {

enum class ExtentKind : uint32_t {
  Counted,      ///< `Length` is the offset of the number of elements.
  Bounded,      ///< `Length` is the offset of a pointer past the last one.
  Fixed,        ///< `Length` is the number of elements.
  LibcxxString, ///< Counted, unless bit 0 is clear: then it is in the object.
  Terminated,   ///< Text up to a NUL. Its length shows only in the copy.
  Packed,       ///< The capture has them in the object's place; see Packing.h.
};

struct ExtentRule {
  ExtentKind Kind = ExtentKind::Counted;
  /// The offset of the pointer to the first element.
  uint32_t Pointer = 0;
  uint32_t Length = 0;
  uint32_t ElementSize = 1;
};

struct Extent {
  /// With `InObject`, an offset in the object.
  uint64_t Address;
  uint64_t Count;
  bool InObject;
};

/// The caller vouches that the rule's offsets lie in `Object`, and that its
/// element size is not 0.
inline Extent extentOf(const ExtentRule &Rule, const uint8_t *Object) {
  auto WordAt = [Object](uint32_t Offset) {
    uint64_t Word;
    __builtin_memcpy(&Word, Object + Offset, sizeof Word);
    return Word;
  };
  uint64_t Address = WordAt(Rule.Pointer);
  switch (Rule.Kind) {
  case ExtentKind::LibcxxString:
    if (!(Object[0] & 1))
      return {Rule.ElementSize, uint64_t(Object[0] >> 1), true};
    [[fallthrough]];
  case ExtentKind::Counted:
    return {Address, WordAt(Rule.Length), false};
  case ExtentKind::Bounded:
    return {Address, (WordAt(Rule.Length) - Address) / Rule.ElementSize, false};
  case ExtentKind::Fixed:
    return {Address, Rule.Length, false};
  case ExtentKind::Terminated:
  case ExtentKind::Packed:
    break;
  }
  return {Address, Address ? UINT64_MAX : 0, false};
}

} // namespace lstrace::format

#endif
