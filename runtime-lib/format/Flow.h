// Where values came from, in a program compiled with --lstrace-flow.
// docs/reference/why.md explains it.
#ifndef LSTRACE_FORMAT_FLOW_H
#define LSTRACE_FORMAT_FLOW_H

#include "format/Layout.h"

namespace lstrace::format {

/// Names a byte of the value that a FlowNode describes, in 48 bits:
///
///     | chunk's serial: 26 | node's ring offset / 4: 16 | byte: 6 |
///
/// With the serial 0 it names no node: it is one of those below, or else its
/// node was not recorded.
using Label = uint64_t;
inline constexpr uint32_t NodeBytes = 64;
inline constexpr uint32_t LabelSerials = 1 << 26;
inline constexpr uint32_t LabelOffsets = 1 << 18;
inline constexpr Label OutsideLabel = 0;
inline constexpr Label ConstantLabel = NodeBytes;

constexpr Label labelAt(Token Position) {
  return (Position >> 32) % LabelSerials << 22 | Position % LabelOffsets / 4
                                                     << 6;
}
/// From the label of a word to that of the next. No chunk spans LabelOffsets.
inline constexpr Label LabelsPerWord = NodeBytes;
constexpr uint32_t serialOf(Label Named) { return Named >> 22; }
/// Modulo LabelOffsets.
constexpr uint32_t ringOffsetOf(Label Named) {
  return (Named >> 6 & 0xffff) * 4;
}
constexpr Label nodeOf(Label Named) { return Named & ~Label{NodeBytes - 1}; }
/// It wraps within its node: only one whose bytes are all alike is longer.
constexpr Label advanced(Label Named, uint64_t Bytes) {
  return nodeOf(Named) | (Named + Bytes) % NodeBytes;
}

enum class SourceRole : uint8_t {
  Data,
  Address,   ///< It only located a value.
  Condition, ///< It only chose the path.
  /// The Line step of the call during which unselected code wrote the value.
  /// Only `explain` follows it.
  Context,
};

/// Some bits of an earlier value, from `FirstBit` of the byte that `From`
/// names.
struct FlowSource {
  uint64_t From : 48;
  uint64_t FirstBit : 3;
  uint64_t Bits : 10;
  SourceRole Role : 3;
};
static_assert(sizeof(FlowSource) == sizeof(uint64_t));

struct FlowTag {
  /// It is no step: it only joins values on their way.
  static constexpr uint32_t NoSite = (1 << 27) - 1;
  /// A change from elsewhere, whose site the runtime does not know.
  static constexpr uint32_t AnyChange = NoSite - 1;
  static constexpr uint32_t Slices = 16;

  uint32_t Site : 27 = NoSite;
  /// Its value is its Data sources, laid end to end. Otherwise each of its bits
  /// depends on all of them.
  uint32_t IsCopy : 1 = false;
  /// A large value has a node for each NodeBytes of it, in order.
  uint32_t Slice : 4 = 0;
};

/// A Builtin::Flow record, followed by its sources. Compiled code has its nodes
/// in runs instead. Either way a step's nodes come ahead of its own run, as
/// captures do, and form a stack of their own.
struct FlowNode {
  uint32_t Header;
  FlowTag Tag;
};

} // namespace lstrace::format

#endif
