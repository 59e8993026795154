// Where values came from, in a program compiled with --lstrace-flow.
// docs/internals/flow.md explains it.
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
/// A byte of a literal or a constant table. The node that reads it also has the
/// pointer and the index as data.
inline constexpr Label ReadOnlyLabel = 3 * NodeBytes;
/// A byte that is no part of a value, such as padding.
inline constexpr Label NoLabel = 4 * NodeBytes;
/// The runtime's own, which no trace holds: see Shadow.h.
inline constexpr Label SplitLabel = 5 * NodeBytes;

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
  /// These two are no sources. They hold a node's ContentsPlace.
  Element,
  Holder,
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

  /// The tag of a node at which trails end. In place of sources, it holds the
  /// symbol of a function that has no flow. A known function is one of the
  /// system's, which a user would not compile again.
  static constexpr FlowTag ofFunctionName(bool IsKnown) {
    return {NoSite, false, IsKnown ? KnownFunction : UnknownFunction};
  }
  bool namesFunction() const { return Site == NoSite && !IsCopy && Slice; }
  bool namesUnknownFunction() const {
    return namesFunction() && Slice == UnknownFunction;
  }

  static constexpr uint32_t KnownFunction = 1, UnknownFunction = 2;
};

/// Says which bytes of a string or container a node is for. Such nodes follow
/// those of the step's own bytes, and have the last Slice.
struct ContentsPlace {
  static constexpr uint32_t MostContainers = UINT16_MAX;

  /// A step's containers are numbered from 1.
  uint32_t Container;
  /// Of the node's first byte, as if the elements lay in one row.
  uint32_t Offset;
  /// The container whose elements hold this one, or 0 for the step's value.
  uint32_t Holder;
  /// Where this container's own bytes are in its holder. The text behind a
  /// `const char *` has the size 0: it is no part of the pointer's value.
  uint32_t OffsetInHolder;
  uint32_t OwnSize;

  FlowSource elementSource() const {
    return {uint64_t{Container} << 32 | Offset, 0, 0, SourceRole::Element};
  }
  FlowSource holderSource() const {
    return {uint64_t{Holder} << 32 | OffsetInHolder, 0, OwnSize,
            SourceRole::Holder};
  }
  static ContentsPlace of(FlowSource Element, FlowSource Holder) {
    return {uint32_t(Element.From >> 32), uint32_t(Element.From),
            uint32_t(Holder.From >> 32), uint32_t(Holder.From),
            uint32_t(Holder.Bits)};
  }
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
