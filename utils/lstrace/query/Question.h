// A part of a step's value, and the flow nodes that describe it.
#ifndef LSTRACE_QUERY_QUESTION_H
#define LSTRACE_QUERY_QUESTION_H

#include "reader/FlowGraph.h"

#include <bitset>

namespace lstrace {

/// A step, and the bits of the memory that it shows which are asked about. The
/// bits of a string or container stand for all of its contents.
struct Question {
  /// Of all of the step's value. Padding is no part of it.
  static Question about(const Event &Step);
  /// Of the part that `Inner` leads to from there, in a container too. Nothing
  /// if the value's type has no such part.
  static std::optional<Question> about(const Event &Step, PathRef Inner);

  /// No step has nodes for more of its own bytes.
  static constexpr uint64_t MaxBits =
      uint64_t{8} * format::NodeBytes * format::FlowTag::Slices;

  EventId Step;
  const Site *Where = nullptr;
  llvm::BitVector Bits = {};
  /// Leads into containers: each number is the offset of a container, in the
  /// step's value or among the elements of the container before it. `Bits` then
  /// begin at the byte `Start` of the last container's elements.
  llvm::SmallVector<uint64_t, 0> Route = {};
  uint64_t Start = 0;
  /// An output has no nodes, but a label for each NodeBytes of its text.
  llvm::SmallVector<format::Label, 0> Printed = {};
};

inline constexpr size_t NodeBits = 8 * format::NodeBytes;
using NodeMask = std::bitset<NodeBits>;

inline NodeMask lowBits(size_t Count) {
  return Count < NodeBits ? ~(~NodeMask() << Count) : ~NodeMask();
}

/// Some bits of the value that a node describes.
struct Reading {
  FlowNode Node;
  NodeMask Bits;
};

/// The nodes that a question is about. It is empty if the trace has none of
/// them. `WithAddresses` adds the containers' own pointers and sizes.
std::vector<Reading> readingsOf(FlowGraph &Graph, const Question &Asked,
                                bool WithAddresses = false);

} // namespace lstrace

#endif
