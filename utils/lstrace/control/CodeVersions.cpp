#include "control/CodeVersions.h"

#include "control/SharedState.h"
#include "src/SwitchProtocol.h"

#include "llvm/Support/Endian.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

struct SwitchRef {
  FileRange Block;
  FileRange Switch;
  std::string Name;
  std::string LinkageName;
};

/// The shared blocks, as SwitchProtocol.h needs them.
struct DescribedMemory {
  SharedState &State;

  /// A damaged file gives 0 from then on, which ends the protocol's loops.
  uint64_t load(FileRange Owner, auto Field) const {
    return State.hasFailed() ? 0 : State.load(Owner, Field.Name);
  }
  uint64_t add(FileRange Owner, auto Field, int Amount) const {
    return State.add(Owner, Field.Name, Amount);
  }
  uint64_t exchange(FileRange Owner, auto Field, uint64_t Value) const {
    return State.exchange(Owner, Field.Name, Value);
  }
  uint64_t ruleCapacity() const { return State.constant("Rules.capacity"); }
  uint64_t globCapacity() const { return State.width("Rule.Glob"); }
  FileRange ruleAt(FileRange Rules, uint64_t Index) const {
    return State.element(Rules, "Rules", "Rule", Index);
  }
  bool hasGlob(FileRange Rule, StringRef Glob) const {
    return State.text(Rule, State.constant("Rule.Glob")) == Glob;
  }
  void setGlob(FileRange Rule, StringRef Glob) const {
    MutableArrayRef<char> Text =
        State.bytes(Rule, State.constant("Rule.Glob"), Glob.size());
    copy(Glob.take_front(Text.size()), Text.begin());
  }
  FileRange hostOf(FileRange Block, FileRange Switch, uint64_t Index) const {
    ArrayRef<char> Host = State.bytes(
        Block, State.load(Switch, "Switch.Hosts") + Index * sizeof(uint32_t),
        sizeof(uint32_t));
    return Host.empty() ? FileRange()
                        : State.element(Block, "Switches", "Switch",
                                        support::endian::read32le(Host.data()));
  }
};

} // namespace

StringRef FunctionVersions::stateOf(uint32_t Version) const {
  if (Version == 0)
    return "active";
  if (Version != Newest || !IsOn)
    return "retired";
  return IsEntered ? "active" : "requested";
}

static std::vector<SwitchRef> findSwitches(SharedState &State,
                                           const std::string &Glob) {
  std::vector<SwitchRef> Found;
  for (FileRange Block : State.blocks("Kind.Switches")) {
    uint64_t Count = State.load(Block, "Switches.Count");
    for (uint64_t Index = 0; Index < Count && !State.hasFailed(); ++Index) {
      FileRange Switch = State.element(Block, "Switches", "Switch", Index);
      SwitchRef Ref = {
          Block, Switch, State.text(Block, State.load(Switch, "Switch.Name")),
          State.text(Block, State.load(Switch, "Switch.LinkageName"))};
      if (format::globMatches(Glob.c_str(), Ref.Name.c_str()) ||
          format::globMatches(Glob.c_str(), Ref.LinkageName.c_str()))
        Found.push_back(std::move(Ref));
    }
  }
  return Found;
}

Expected<std::vector<FunctionVersions>> readVersions(StringRef Trace) {
  Expected<SharedState> State = SharedState::open(Trace, SharedState::ReadOnly);
  if (!State)
    return State.takeError();
  std::map<std::pair<std::string, std::string>, FunctionVersions> ByName;
  for (const SwitchRef &Ref : findSwitches(*State, "*")) {
    FunctionVersions &Function = ByName[{Ref.Name, Ref.LinkageName}];
    Function.Name = Ref.Name;
    Function.LinkageName = Ref.LinkageName;
    uint32_t Version = State->load(Ref.Switch, "Switch.Version");
    bool IsOn = State->load(Ref.Switch, "Switch.IsOn");
    Function.Newest = std::max(Function.Newest, Version);
    Function.IsOn |= IsOn;
    Function.IsEntered |=
        IsOn && State->load(Ref.Switch, "Switch.Entered") == Version;
  }
  if (Error Failure = State->takeError())
    return Failure;
  auto Functions = make_second_range(ByName);
  return std::vector(Functions.begin(), Functions.end());
}

static Error addRule(SharedState &State, FileRange Rules, StringRef Glob,
                     bool On) {
  DescribedMemory Memory = {State};
  if (Rules.Size < Memory.ruleCapacity() * Memory.globCapacity())
    State.fail("its rules do not fit their block");
  if (State.hasFailed())
    return State.takeError();
  switch (switching::addRule(Memory, Rules, Glob, Glob.size(), On)) {
  case switching::RuleResult::GlobTooLong:
    return createStringError("a glob may have " +
                             Twine(Memory.globCapacity() - 1) +
                             " bytes at most");
  case switching::RuleResult::NoRoom:
    return createStringError("it has had its limit of " +
                             Twine(Memory.ruleCapacity()) +
                             " different globs; use one of them again");
  default:
    return State.takeError();
  }
}

static Error recordRequest(StringRef Trace, const std::string &Glob, bool On) {
  Expected<SharedState> State =
      SharedState::open(Trace, SharedState::ReadWrite);
  if (!State)
    return State.takeError();
  std::vector<FileRange> Rules = State->blocks("Kind.Rules");
  bool Matches = !findSwitches(*State, Glob).empty();
  if (Error Failure = State->takeError())
    return Failure;
  if (Rules.empty())
    return createStringError(NotSwitchable);
  if (!Matches)
    return createStringError("no dormant function matches '" + Glob + "'");
  return addRule(*State, Rules.front(), Glob, On);
}

Error switchFunctions(StringRef Trace, const std::string &Glob, bool On) {
  if (Error Failure = recordRequest(Trace, Glob, On))
    return Failure;
  // Opened afresh: a library that is loading either sees the rule, or is seen.
  Expected<SharedState> State =
      SharedState::open(Trace, SharedState::ReadWrite);
  if (!State)
    return State.takeError();
  DescribedMemory Memory = {*State};
  for (const SwitchRef &Ref : findSwitches(*State, Glob))
    switching::setSwitch(Memory, Ref.Block, Ref.Switch, On);
  return State->takeError();
}

} // namespace lstrace
