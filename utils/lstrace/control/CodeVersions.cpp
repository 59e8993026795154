#include "control/CodeVersions.h"

#include "control/SharedState.h"
#include "format/Switches.h"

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
  uint64_t GlobOffset = State.constant("Rule.Glob");
  uint64_t Room = State.width("Rule.Glob");
  uint64_t Capacity = State.constant("Rules.capacity");
  if (Glob.size() >= Room)
    return createStringError("a glob may have " + Twine(Room - 1) +
                             " bytes at most");
  uint64_t Request = (State.add(Rules, "Rules.Requests", 1) + 1) * 2 + On;

  uint64_t Count = std::min(State.load(Rules, "Rules.Count"), Capacity);
  for (uint64_t Index = 0; Index < Count && !State.hasFailed(); ++Index) {
    FileRange Rule = State.element(Rules, "Rules", "Rule", Index);
    if (State.load(Rule, "Rule.Request") &&
        State.text(Rule, GlobOffset) == Glob) {
      State.exchange(Rule, "Rule.Request", Request);
      return State.takeError();
    }
  }
  uint64_t Index = State.add(Rules, "Rules.Count", 1);
  if (Index >= Capacity)
    return createStringError("it has had its limit of " + Twine(Capacity) +
                             " different globs; use one of them again");
  FileRange Rule = State.element(Rules, "Rules", "Rule", Index);
  MutableArrayRef<char> Text = State.bytes(Rule, GlobOffset, Glob.size());
  copy(Glob.take_front(Text.size()), Text.begin());
  State.exchange(Rule, "Rule.Request", Request);
  return State.takeError();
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

static void setSwitch(SharedState &State, const SwitchRef &Ref, bool On) {
  if (On)
    State.add(Ref.Switch, "Switch.Version", 1);
  if (State.exchange(Ref.Switch, "Switch.IsOn", On) == On)
    return;
  ArrayRef<char> Hosts = State.bytes(
      Ref.Block, State.load(Ref.Switch, "Switch.Hosts"),
      State.load(Ref.Switch, "Switch.HostCount") * sizeof(uint32_t));
  for (; !Hosts.empty(); Hosts = Hosts.drop_front(sizeof(uint32_t)))
    State.add(State.element(Ref.Block, "Switches", "Switch",
                            support::endian::read32le(Hosts.data())),
              "Switch.Diverted", On ? 1 : -1);
}

Error switchFunctions(StringRef Trace, const std::string &Glob, bool On) {
  if (Error Failure = recordRequest(Trace, Glob, On))
    return Failure;
  // Opened afresh: a library that is loading either sees the rule, or is seen.
  Expected<SharedState> State =
      SharedState::open(Trace, SharedState::ReadWrite);
  if (!State)
    return State.takeError();
  for (const SwitchRef &Ref : findSwitches(*State, Glob))
    setSwitch(*State, Ref, On);
  return State->takeError();
}

} // namespace lstrace
