// One step of a walk back through flow: from a node to the steps that it read.
#ifndef LSTRACE_QUERY_FLOWSOURCES_H
#define LSTRACE_QUERY_FLOWSOURCES_H

#include "query/Question.h"

namespace lstrace {

/// A later one outranks an earlier one, where a step has several.
enum class Origin : uint8_t { None, Constant, Outside, Lost };
/// The JSON's `origin`.
llvm::StringRef nameOf(Origin Kind);
/// Of a label that has no node in the trace. Padding has none.
Origin originOf(format::Label Named);

/// Where the part of a value that has no step behind it came from.
struct TrailEnd {
  /// Keeps the one that outranks the other.
  void add(const TrailEnd &Other);

  Origin Kind = Origin::None;
  /// The function without flow that made it, if that is known.
  std::string Function = {};
  /// It is not one of the system's, so it could be compiled with the flag.
  bool IsUsersFunction = false;
};

/// A set of SourceRoles has this bit for each.
constexpr unsigned bitOf(format::SourceRole Role) {
  return 1 << unsigned(Role);
}

/// The role that each function is given is the first on the way that is not
/// Data.
struct SourceVisitor {
  /// With the bits of the step's node that were read. A node may come again,
  /// with other bits.
  llvm::function_ref<void(Reading, format::SourceRole)> Step;
  /// A constant counts only if it was copied, or is from a table: the `1` of
  /// `x + 1` does not.
  llvm::function_ref<void(const TrailEnd &, format::SourceRole)> End;
  /// May be null. The walk goes on through the steps for which it holds.
  llvm::function_ref<bool(EventId)> IsPassed = nullptr;
  /// The walk passes through at most this many nodes in a row.
  unsigned MostJoins = UINT_MAX;
};

/// Follows the sources that have those roles, through the nodes that are no
/// steps. It reads no events, so a step may be a change to padding, which has
/// no event.
/// Returns false if `MostJoins` has left sources out.
bool visitSources(FlowGraph &Graph, const Reading &Of, unsigned Roles,
                  SourceVisitor Visit);

} // namespace lstrace

#endif
