// The events that pass a user's filters.
#ifndef LSTRACE_QUERY_SELECTION_H
#define LSTRACE_QUERY_SELECTION_H

#include "query/Condition.h"
#include "query/Names.h"

namespace lstrace {

/// A call is chosen if it meets all of the first four. Its callees, and the
/// coroutines that it creates, come with it.
struct Filters {
  std::vector<std::string> Functions;
  std::optional<Condition> Where, Ever;
  std::optional<uint64_t> Instance;

  /// How many levels of callees come with a chosen call.
  std::optional<uint32_t> Depth;
  std::optional<uint32_t> Thread;
  /// Only this many of the events that pass the others.
  std::optional<uint64_t> Last;
};

class Selection {
public:
  /// Reads the traces ahead, for the filters that depend on later events.
  static llvm::Expected<Selection> create(const Traces &Input, Filters Wanted);

  const Traces &traces() const { return *Input; }

  /// One reading. Gaps pass, whichever calls are chosen.
  class Cursor {
  public:
    explicit Cursor(const Selection &Chosen)
        : Chosen(Chosen), Events(*Chosen.Input) {}

    /// The next event of a chosen call, shown or not; null at the end.
    const Event *next();
    /// False for an event that is only there to keep state right: one on
    /// another thread, one before the last few, or a Forget.
    bool isShown() const { return IsShown; }
    const Event *nextShown();
    /// The chosen call that made this one, or null. For use at its start.
    const Call *creatorOf(const Call &Started);

  private:
    bool admits(const Event &Next);

    const Selection &Chosen;
    Reader Events;
    /// How far each call is beneath a chosen one, if it is.
    PerCall<std::optional<uint32_t>> Levels;
    uint64_t Passed = 0;
    bool IsShown = false;
  };

private:
  Selection(const Traces &Input, Filters Wanted, FunctionSet Functions)
      : Input(&Input), Wanted(std::move(Wanted)),
        Functions(std::move(Functions)) {}

  bool choosesCalls() const;
  bool isCandidate(const Call &Open) const;
  bool isChosen(const Call &Open) const;
  llvm::Error findCallsThatMeetConditions();

  const Traces *Input;
  Filters Wanted;
  FunctionSet Functions;
  /// A bit for each call, by its serial number.
  std::vector<bool> MeetsConditions;
  uint64_t EventsToSkip = 0;
};

} // namespace lstrace

#endif
