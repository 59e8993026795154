// The acts that some others depend on, found nearest first.
//
// This is Dijkstra's search. Each kind of link has a length: data is the
// shortest, since a wrong value most often comes from another. The walk stops
// at a fixed number of acts, so its time does not grow with the trace.
#ifndef LSTRACE_EXPLAIN_SLICE_H
#define LSTRACE_EXPLAIN_SLICE_H

#include "explain/Builds.h"
#include "explain/Dependences.h"

namespace lstrace {

class Slice {
public:
  /// An index into members().
  using Id = uint32_t;

  struct Member {
    Side Of;
    ActId Act;
    float Distance;
    /// The member that it was first reached from, and how. A start has itself.
    Id Reader;
    Link By;
    TrailEnd Rest = {};
    /// It only passed on the bits that matter.
    bool IsCopy = false;
    /// Empty if the walk stopped here.
    llvm::SmallVector<std::pair<Id, Link>, 2> Sources = {};
  };

  struct Start {
    Side Of;
    Need Wanted;
    float Distance = 0;
    /// How it bears on the symptom.
    Link By = Link::Data;
  };

  /// How the walk goes on from an act that it has reached.
  struct Course {
    bool Follows = true;
    /// It also goes on from this act of the other run.
    ActId Partner = NoAct;
  };

  struct Policy {
    /// By side. The passing side's may be null.
    std::array<Dependences *, 2> Runs;
    /// The links that are followed.
    llvm::SmallVector<Link, 8> Links;
    /// May be null, to follow all.
    llvm::function_ref<Course(Side, ActId, Link)> Decide = nullptr;
  };

  Slice() = default;
  Slice(llvm::ArrayRef<Start> Starts, const Policy &Rules);

  /// Adds an act that the walk has not reached, as the furthest member.
  void addUnlinked(Side Of, ActId Act);

  /// The nearest first.
  llvm::ArrayRef<Member> members() const { return Members; }
  const Member &operator[](Id Index) const { return Members[Index]; }
  std::optional<Id> find(Side Of, ActId Act) const;

private:
  class Walker;

  std::vector<Member> Members;
  llvm::DenseMap<uint64_t, Id> Indices;
};

/// Starts in the failing run.
std::vector<Slice::Start> startsAt(llvm::ArrayRef<Need> Needs,
                                   float Distance = 0);

} // namespace lstrace

#endif
