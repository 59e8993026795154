// Where a value came from: the steps behind a store or a return.
#ifndef LSTRACE_QUERY_WHY_H
#define LSTRACE_QUERY_WHY_H

#include "format/Flow.h"
#include "reader/Reader.h"

#include "llvm/ADT/BitVector.h"

namespace lstrace {

class FlowGraph;

/// A step, and the bits of the memory that it shows which are asked about.
struct Question {
  /// Of all of the value of a store or a return. Padding is no part of it.
  static Question about(const Event &Step);
  /// Of the part that `Inner` leads to from there. Nothing unless that lies in
  /// the value's own bytes.
  static std::optional<Question> about(const Event &Step, PathRef Inner);

  /// No step has nodes for more.
  static constexpr uint64_t MaxBits =
      uint64_t{8} * format::NodeBytes * format::FlowTag::Slices;

  EventId Step;
  const Site *Where = nullptr;
  llvm::BitVector Bits = {};
};

/// A later one outranks an earlier one, where a step has several.
enum class Origin : uint8_t { None, Constant, Outside, Lost };
/// The JSON's `origin`.
llvm::StringRef nameOf(Origin Kind);

struct Cause {
  EventId Step;
  const Site *Where = nullptr;
  /// The nearest of the steps that it is a source of, and in which way. The
  /// first cause has itself.
  size_t Reader = 0;
  format::SourceRole Role = format::SourceRole::Data;
  /// Some may be past the limit, and so be no causes.
  std::vector<EventId> Sources = {};
  Origin Rest = Origin::None;
  /// It is one of many of its site, and was not read as an event.
  bool IsFolded = false;
};

struct WhyOptions {
  bool WithAddresses = false;
  bool WithConditions = false;
  size_t MaxSteps = 200;
  /// Past the first few, the steps of one site do not count towards the limit.
  bool FoldsLoops = false;
};

struct Answer {
  /// The nearest first.
  std::vector<Cause> Causes;
  /// The limit has left steps out.
  bool IsCut = false;
};

struct DirectSources {
  /// Each once, with the bits of it that were read.
  std::vector<Question> Sources;
  Origin Rest = Origin::None;
};
/// It reads no events, so a source may be a change to padding, which is none.
DirectSources directSourcesOf(FlowGraph &Graph, const Question &Asked);

/// An error, which names the flag, unless the trace has flow.
llvm::Error checkHasFlow(const Traces &Input);

/// Calls `Visit(Index, Cause, Event)` for each cause that is not folded, in the
/// trace's order. It may begin again; then its later calls count.
Answer
explain(const Traces &Input, const Question &Asked, const WhyOptions &Options,
        llvm::function_ref<void(size_t, const Cause &, const Event &)> Visit);

} // namespace lstrace

#endif
