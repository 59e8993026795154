// The breakpoints that are set, and where in the trace they are hit.
#ifndef LSTRACE_DEBUG_BREAKPOINTS_H
#define LSTRACE_DEBUG_BREAKPOINTS_H

#include "debug/Stops.h"
#include "query/Condition.h"
#include "query/Location.h"
#include "query/Names.h"

namespace lstrace {

struct Breakpoint {
  /// An error if it does not parse, or reads what no function of its has.
  llvm::Error setCondition(const Traces &Input, llvm::StringRef Text);

  int Id = 0;
  /// It is hit at one of `Sites` in these; with no sites, at their first line.
  FunctionSet Functions = {};
  llvm::DenseSet<const Site *> Sites = {};
  uint32_t Line = 0;
  /// Or by a store to this.
  std::optional<Location> Watched = {};
  /// Or by an event of this kind, in one of `Functions`.
  std::optional<EventKind> Exception = {};

  std::optional<Condition> Test = {};
  std::unique_ptr<std::string> TestText = {};
};

class Breakpoints {
public:
  explicit Breakpoints(const Traces &Input) : Input(Input) {}

  /// A request replaces one group, such as a file's.
  void replace(const std::string &Group, std::vector<Breakpoint> New);
  /// The nearest hit or gap that way.
  std::optional<Stop> next(Moment From, Direction Way);

private:
  class Scanner;

  const Traces &Input;
  std::map<std::string, std::vector<Breakpoint>> Groups;
  /// All the hits within `Known`.
  std::deque<Stop> Hits;
  std::optional<Span> Known;
};

} // namespace lstrace

#endif
