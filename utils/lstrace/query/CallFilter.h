// A user's filters, and what they say of one call or one event. Selection and
// LiveSelection both decide by this.
#ifndef LSTRACE_QUERY_CALLFILTER_H
#define LSTRACE_QUERY_CALLFILTER_H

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
  bool WithBranches = false;
  /// So do this many events before and after each of its own.
  uint64_t Before = 0, After = 0;
  std::optional<uint32_t> Thread;
  /// Only this many of the events that pass the others. `Last` applies first.
  std::optional<uint64_t> First, Last;

  bool hasConditions() const { return Where || Ever; }
  bool choosesCalls() const {
    return !Functions.empty() || hasConditions() || Instance || Call;
  }
};

struct CallFilter : Filters {
  explicit CallFilter(Filters Given) : Filters(std::move(Given)) {}

  /// An error if a glob matches nothing. The other globs still apply.
  llvm::Error matchFunctions(const Traces &Input);

  bool excludes(const lstrace::Call &Open) const {
    return ExcludedFunctions.contains(Open.Callee);
  }
  /// Whether the call is chosen, as far as can be told at its start.
  bool isCandidate(const lstrace::Call &Open) const {
    return (Functions.empty() || Named.contains(Open.Callee)) &&
           (!Call || Open.Number == Call) &&
           (!Instance || (Open.HasInstance && Open.Instance == Instance));
  }
  /// Whether the event is shown, if its call is.
  bool admits(const Event &Next) const {
    // A loss that belongs to no thread may be this one's.
    return (!Next.isHidden() ||
            (WithBranches && Next.Kind == EventKind::Branch)) &&
           (Thread.value_or(Next.On->Id) == Next.On->Id ||
            Next.On->IsWholeProcess);
  }
  /// Likewise, for an event that is in no call.
  bool admitsOutsideCalls(const Event &Next) const {
    return Next.Kind == EventKind::Gap || !choosesCalls();
  }

  /// With no globs, every function.
  FunctionSet Named;
  FunctionSet ExcludedFunctions;
};

/// A set of calls that holds for every reading of the traces, under any focus.
/// Calls of several traces share numbers, so those have to be read whole.
class CallSet {
public:
  explicit CallSet(const Traces &Input) : IsByNumber(Input.Files.size() == 1) {}

  uint64_t keyOf(const Call &Open) const {
    return IsByNumber ? Open.Number : Open.Serial;
  }
  bool contains(uint64_t Key) const { return Key < Bits.size() && Bits[Key]; }
  bool contains(const Call &Open) const { return contains(keyOf(Open)); }
  /// Returns whether it is new.
  bool insert(const Call &Open) {
    if (Bits.size() <= keyOf(Open))
      Bits.resize(keyOf(Open) + 1);
    bool IsNew = !Bits[keyOf(Open)];
    Bits[keyOf(Open)] = true;
    return IsNew;
  }
  uint64_t keyLimit() const { return Bits.size(); }

private:
  bool IsByNumber;
  std::vector<bool> Bits;
};

} // namespace lstrace

#endif
