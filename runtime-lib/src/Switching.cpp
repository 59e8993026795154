#include "Switching.h"

#include <errno.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

template <typename T> T *at(SwitchesHeader &Block, uint32_t Offset) {
  return reinterpret_cast<T *>(reinterpret_cast<char *>(&Block) + Offset);
}

Switch &switchAt(SwitchesHeader &Block, uint32_t Index) {
  return at<Switch>(Block, sizeof Block)[Index];
}

bool matches(SwitchesHeader &Block, const Switch &Function, const char *Glob) {
  return globMatches(Glob, at<char>(Block, Function.Name)) ||
         globMatches(Glob, at<char>(Block, Function.LinkageName));
}

void setSwitch(SwitchesHeader &Block, Switch &Function, bool On) {
  if (On)
    fetchAdd(Function.Version, 1);
  if (__atomic_exchange_n(&Function.IsOn, On, __ATOMIC_SEQ_CST) == On)
    return;
  const uint32_t *Hosts = at<uint32_t>(Block, Function.Hosts);
  for (uint32_t Host = 0; Host < Function.HostCount; ++Host)
    fetchAdd(switchAt(Block, Hosts[Host]).Diverted, On ? 1 : -1);
}

uint64_t ruleCount(const RulesBlock &Rules) {
  return min<uint64_t>(loadAcquire(Rules.Header.Count), RuleCapacity);
}

bool isRequested(const RulesBlock &Rules, SwitchesHeader &Block,
                 const Switch &Function) {
  uint64_t Newest = 0;
  for (uint64_t Index = 0; Index < ruleCount(Rules); ++Index) {
    uint64_t Request = loadAcquire(Rules.Rules[Index].Request);
    if (Request > Newest && matches(Block, Function, Rules.Rules[Index].Glob))
      Newest = Request;
  }
  return Newest % 2;
}

} // namespace

int addRule(RulesBlock &Rules, Text Glob, bool On) {
  if (Glob.Size >= sizeof(Rule::Glob))
    return ENAMETOOLONG;
  Rule *Kept = nullptr;
  for (uint64_t Index = 0; !Kept && Index < ruleCount(Rules); ++Index)
    if (Rule &Old = Rules.Rules[Index];
        loadAcquire(Old.Request) && Glob == Old.Glob)
      Kept = &Old;
  if (!Kept) {
    uint64_t Index = fetchAdd(Rules.Header.Count, 1);
    if (Index >= RuleCapacity)
      return ENOSPC;
    Kept = &Rules.Rules[Index];
    copyBytes(Kept->Glob, Glob.Data, Glob.Size);
  }
  storeRelease(Kept->Request,
               (fetchAdd(Rules.Header.Requests, 1) + 1) * 2 + On);
  return 0;
}

void copyRules(RulesBlock &To, const RulesBlock &From) {
  uint64_t Count = ruleCount(From);
  copyBytes(To.Rules, From.Rules, Count * sizeof(Rule));
  To.Header.Requests = loadAcquire(From.Header.Requests);
  storeRelease(To.Header.Count, Count);
}

int switchMatching(SwitchesHeader &Block, const char *Glob, bool On) {
  int Matched = 0;
  for (uint32_t Index = 0; Index < Block.Count; ++Index)
    if (Switch &Function = switchAt(Block, Index);
        matches(Block, Function, Glob)) {
      setSwitch(Block, Function, On);
      ++Matched;
    }
  return Matched;
}

void applyRules(const RulesBlock &Rules, SwitchesHeader &Block) {
  for (uint32_t Index = 0; Index < Block.Count; ++Index) {
    Switch &Function = switchAt(Block, Index);
    // A loop, as this may have undone a request that arrived meanwhile.
    while (isRequested(Rules, Block, Function) !=
           bool(loadAcquire(Function.IsOn)))
      setSwitch(Block, Function, isRequested(Rules, Block, Function));
  }
}

} // namespace lstrace::runtime
