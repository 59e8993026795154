// The events that pass a user's filters.
#ifndef LSTRACE_QUERY_SELECTION_H
#define LSTRACE_QUERY_SELECTION_H

#include "query/Condition.h"
#include "query/Names.h"

namespace lstrace {

/// A call is chosen if it meets all of the first five. Its callees, and the
/// coroutines that it creates, come with it.
struct Filters {
  std::vector<std::string> Functions;
  std::optional<Condition> Where, Ever;
  std::optional<uint64_t> Instance, Call;

  /// How many levels of callees come with a chosen call.
  std::optional<uint32_t> Depth;
  /// Calls of these do not come with it, and nor do their callees.
  std::vector<std::string> Excluded;
  /// The entries and arguments of the calls above it do.
  bool WithCallers = false;
  /// So do this many events before and after each of its own.
  uint64_t Before = 0, After = 0;
  std::optional<uint32_t> Thread;
  /// Only this many of the events that pass the others.
  std::optional<uint64_t> Last;
  bool WithBranches = false;

  bool choosesCalls() const {
    return !Functions.empty() || Where || Ever || Instance || Call;
  }
  /// By `Instance` and `Call`.
  bool admits(const lstrace::Call &Open) const {
    return (!Call || Open.Number == Call) &&
           (!Instance || (Open.HasInstance && Open.Instance == Instance));
  }
};

class Selection {
  /// Of events, as a Cursor counts those that it has seen. It includes both
  /// ends.
  using Range = std::pair<uint64_t, uint64_t>;

public:
  /// Reads the traces ahead, for the filters that depend on later events.
  static llvm::Expected<Selection> create(const Traces &Input, Filters Wanted);

  const Traces &traces() const { return *Input; }

  bool showsAll() const {
    return !Wanted.choosesCalls() && !Wanted.Last && !Wanted.Thread;
  }

  /// One reading. Gaps pass, whichever calls are chosen.
  class Cursor {
  public:
    explicit Cursor(const Selection &Chosen)
        : Chosen(Chosen),
          Events(*Chosen.Input, Chosen.Needed ? &*Chosen.Needed : nullptr),
          Context(Chosen.Context) {}

    /// The next event of a chosen call, shown or not; null at the end.
    const Event *next();
    /// False for an event that is only there to keep state right: one on
    /// another thread, one before the last few, or a hidden one.
    bool isShown() const { return IsShown; }
    const Event *nextShown();
    void setQuiet(bool IsQuiet) { Events.setQuiet(IsQuiet); }
    /// The chosen call that made this one, or null. For use at its start.
    const Call *creatorOf(const Call &Started);

  private:
    friend class Selection;

    struct Role {
      /// How far it is beneath a chosen call, if it is.
      std::optional<uint32_t> Level;
      bool IsCaller = false;
    };
    enum class Verdict : uint8_t { Dropped, ForState, Matches };

    Verdict judge(const Event &Next);
    bool isInContext();

    const Selection &Chosen;
    Reader Events;
    PerCall<Role> Roles;
    llvm::ArrayRef<Range> Context;
    /// The events so far on the wanted threads, and those of them that passed.
    uint64_t Seen = 0, Passed = 0;
    bool IsShown = false;
  };

private:
  Selection(const Traces &Input, Filters Wanted)
      : Input(&Input), Wanted(std::move(Wanted)) {}

  bool isCandidate(const Call &Open) const;
  bool isChosen(const Call &Open) const;
  llvm::Error findCallsThatMeetConditions();
  void findCallers();
  void findContext();
  void seekLastEvents();
  bool countLastEvents(uint64_t ExactFrom);

  const Traces *Input;
  Filters Wanted;
  FunctionSet Functions, Excluded;
  std::optional<Focus> Needed;
  /// By the calls' serial numbers.
  std::vector<bool> MeetsConditions, IsAboveChosen;
  /// With a focus: the count of passed events at which each call ended.
  std::vector<uint64_t> EndedAt;
  /// If there is any, it has all the events that are shown.
  std::vector<Range> Context;
  uint64_t EventsToSkip = 0;
};

} // namespace lstrace

#endif
