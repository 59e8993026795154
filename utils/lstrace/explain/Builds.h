// Pairs the statements of two builds of a program, from their traces alone.
//
// Functions are paired by name, and those that were renamed by how alike their
// lines are. The lines of a pair are then aligned as `diff` would, by the
// hashes of their code. A line that is left over is paired with one that makes
// the same events, or else with the one in its place, and counts as edited.
#ifndef LSTRACE_EXPLAIN_BUILDS_H
#define LSTRACE_EXPLAIN_BUILDS_H

#include "explain/Execution.h"

#include <array>

namespace lstrace {

/// The two runs that are compared.
enum Side : uint8_t { Failing, Passing };
inline Side opposite(Side Own) { return Own == Failing ? Passing : Failing; }

/// What the two builds say of a spot of either.
struct Statement {
  /// Equal for the spots of one statement, in either build.
  uint32_t Key;
  /// The other build has another code for its line, or does not have the line.
  bool IsChanged;
  /// In the failing build: the line, or the nearest to where it was. Null for a
  /// function that is gone.
  const Function *Owner;
  uint32_t Line;
};

/// By side, and then by the index of the spot.
using Statements = std::array<std::vector<Statement>, 2>;

Statements pairStatements(const Execution &Failed, const Execution &Passed);

/// Whether a source file of one name has other contents in the two builds. That
/// also shows an edit of what has no line in a function, such as a table.
bool haveEditedSources(const TraceFile &One, const TraceFile &Other);

/// The keys that the spots have as the failing side.
std::vector<uint32_t> keysOf(const Execution &Run);

} // namespace lstrace

#endif
