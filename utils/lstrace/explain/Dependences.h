// What one act depends on: the values that it read, the tests that let it run,
// and the tests that kept those values from being replaced.
#ifndef LSTRACE_EXPLAIN_DEPENDENCES_H
#define LSTRACE_EXPLAIN_DEPENDENCES_H

#include "explain/Execution.h"
#include "explain/Regions.h"
#include "query/FlowSources.h"

namespace lstrace {

/// How an act bears on a later one.
enum class Link : uint8_t {
  Data,
  /// It located a value, or was an argument of untraced code that made one.
  Address,
  Condition,
  /// It is the call that passed the value, or in which untraced code wrote it.
  Call,
  /// It is the call in whose callee the later act ran.
  Caller,
  /// It is a test that, the other way, could have written what the later act
  /// read.
  Omission,
  /// None was found, but other signs point at the act.
  Unknown,
  /// It is the same act in the other run.
  Partner,
};

/// The part of an act's value that matters.
struct Need {
  ActId Act;
  /// With nothing, all of it.
  std::optional<Reading> Part = std::nullopt;
  /// Only that it ran.
  bool IsControlOnly = false;
};

class Dependences {
public:
  explicit Dependences(const Execution &Run);

  const Execution &run() const { return Run; }
  Regions &regions() { return Tables; }

  /// What the sources of a step were made from, for one that has no node.
  static Reading madeOf(llvm::ArrayRef<format::FlowSource> Sources);
  /// The nodes that hold what is asked about.
  std::vector<Reading> readings(const Question &Asked);

  using Visitor = llvm::function_ref<void(Need, Link)>;
  /// Follows labels. Returns where a trail of data has ended with no step.
  TrailEnd visitValues(const Need &Of, Visitor Visit);
  /// The call or the turn of a loop that led to the act. No label has those.
  void visitControl(ActId Of, Visitor Visit) const;
  /// The tests between a store and an act that read it.
  void visitOmissions(ActId Store, ActId Reader, Visitor Visit);

private:
  ActId guardOf(ActId Of) const;

  const Execution &Run;
  Regions Tables;
  std::optional<FlowGraph> Graph;
  /// Bounds the search for omissions, in acts.
  size_t ScanLeft = 20'000'000;
};

} // namespace lstrace

#endif
