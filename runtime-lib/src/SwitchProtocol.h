// How a dormant function is switched on or off. The runtime and `lstrace on`
// both run this code, on the same shared memory and with no lock.
// docs/reference/contract.md describes the steps for other tools.
//
// A request is first stored as a rule, which the runtime applies to libraries
// that are loaded later. Then each switch that matches the request is set.
//
// The runtime reaches the memory through its own structures, and the tool
// through the trace's descriptor. So the functions here take a `Memory`, with:
//
//   load(Owner, Field)
//   add(Owner, Field, Amount)        atomic; returns the old value
//   exchange(Owner, Field, Value)    likewise
//   ruleCapacity(), globCapacity()   the second counts the NUL
//   ruleAt(Rules, Index)
//   hasGlob(Rule, Glob), setGlob(Rule, Glob)
//   hostOf(Block, Switch, Index)     the switch of one of the function's hosts
#ifndef LSTRACE_RUNTIME_SWITCHPROTOCOL_H
#define LSTRACE_RUNTIME_SWITCHPROTOCOL_H

#include "format/Switches.h"

namespace lstrace::switching {

/// A shared field: its name in the descriptor, and its member in the runtime.
template <typename Owner, typename Word> struct Field {
  const char *Name;
  Word Owner::*Member;
};
template <typename Owner, typename Word>
Field(const char *, Word Owner::*) -> Field<Owner, Word>;

inline constexpr Field RuleCount{"Rules.Count", &format::RulesHeader::Count};
inline constexpr Field Requests{"Rules.Requests",
                                &format::RulesHeader::Requests};
inline constexpr Field Request{"Rule.Request", &format::Rule::Request};
inline constexpr Field Version{"Switch.Version", &format::Switch::Version};
inline constexpr Field IsOn{"Switch.IsOn", &format::Switch::IsOn};
inline constexpr Field HostCount{"Switch.HostCount",
                                 &format::Switch::HostCount};
inline constexpr Field Diverted{"Switch.Diverted", &format::Switch::Diverted};

enum class RuleResult : uint8_t { Added, GlobTooLong, NoRoom };

RuleResult addRule(auto &Memory, auto &Rules, auto Glob, uint64_t GlobSize,
                   bool On) {
  if (GlobSize >= Memory.globCapacity())
    return RuleResult::GlobTooLong;
  // A repeated glob keeps its rule. A rule with no request is being written.
  uint64_t Capacity = Memory.ruleCapacity();
  uint64_t Claimed = Memory.load(Rules, RuleCount), Index = 0;
  auto HasGlob = [&](auto &&Rule) {
    return Memory.load(Rule, Request) && Memory.hasGlob(Rule, Glob);
  };
  while (Index < Claimed && Index < Capacity &&
         !HasGlob(Memory.ruleAt(Rules, Index)))
    ++Index;
  if (Index == Claimed || Index == Capacity) {
    Index = Memory.add(Rules, RuleCount, 1);
    if (Index >= Capacity)
      return RuleResult::NoRoom;
    Memory.setGlob(Memory.ruleAt(Rules, Index), Glob);
  }
  uint64_t Number = Memory.add(Rules, Requests, 1) + 1;
  Memory.exchange(Memory.ruleAt(Rules, Index), Request, 2 * Number + On);
  return RuleResult::Added;
}

/// Of several callers that race, only the one that changes `IsOn` updates the
/// hosts, so each host counts the function once.
void setSwitch(auto &Memory, auto &Block, auto &Switch, bool On) {
  if (On)
    Memory.add(Switch, Version, 1);
  if (Memory.exchange(Switch, IsOn, On) == On)
    return;
  for (uint64_t Host = 0; Host < Memory.load(Switch, HostCount); ++Host)
    Memory.add(Memory.hostOf(Block, Switch, Host), Diverted, On ? 1 : -1);
}

} // namespace lstrace::switching

#endif
