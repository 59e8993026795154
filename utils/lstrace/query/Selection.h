// The events that pass a user's filters.
#ifndef LSTRACE_QUERY_SELECTION_H
#define LSTRACE_QUERY_SELECTION_H

#include "query/CallFilter.h"
#include "query/Suspects.h"

namespace lstrace {

class Selection {
  /// Of events, as a Cursor counts those that it has seen. It includes both
  /// ends.
  using Range = std::pair<uint64_t, uint64_t>;

public:
  /// Reads the traces ahead, for the filters that depend on later events.
  static llvm::Expected<Selection> create(const Traces &Input, Filters Wanted);

  const Traces &traces() const { return *Input; }

  /// How many calls met `Where` only by values that may be out of date.
  uint64_t undecidedCalls() const { return Undecided; }

  bool showsAll() const {
    return !Wanted.choosesCalls() && !Wanted.First && !Wanted.Last &&
           !Wanted.Thread;
  }

  /// One reading. Gaps pass, whichever calls are chosen.
  class Cursor {
  public:
    explicit Cursor(const Selection &Chosen)
        : Chosen(Chosen),
          Events(*Chosen.Input, Chosen.Needed ? &*Chosen.Needed : nullptr),
          Context(Chosen.Context),
          HasThreads(llvm::any_of(Chosen.Input->Files, [](const auto &Each) {
            return Each->threads().size() > 1;
          })) {}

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
    const Event *nextOfAnyCall();

    const Selection &Chosen;
    Reader Events;
    PerCall<Role> Roles;
    llvm::ArrayRef<Range> Context;
    /// The events so far on the wanted threads, and those of them that passed.
    uint64_t Seen = 0, Passed = 0;
    bool IsShown = false, IsMatch = false;
    /// For a change to a local that another thread has made.
    const bool HasThreads;
    Suspects Writers;
    Event Credited;
  };

private:
  Selection(const Traces &Input, Filters Wanted)
      : Input(&Input), Wanted(std::move(Wanted)), MeetsConditions(Input),
        IsAboveChosen(Input) {}

  bool isChosen(const Call &Open) const;
  llvm::Error findCallsThatMeetConditions();
  void seekChosenCalls();
  void focusOnMatches();
  void findCallers();
  void findContext();
  void seekLastEvents();
  bool countLastEvents(uint64_t ExactFrom);

  const Traces *Input;
  CallFilter Wanted;
  std::optional<Focus> Needed;
  CallSet MeetsConditions, IsAboveChosen;
  /// With a focus: the count of passed events at which each call ended.
  std::vector<uint64_t> EndedAt;
  /// If there is any, it has all the events that are shown.
  std::vector<Range> Context;
  uint64_t EventsToSkip = 0, MostEvents = UINT64_MAX, Undecided = 0;
};

} // namespace lstrace

#endif
