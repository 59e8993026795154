#include "Switching.h"

#include "SwitchProtocol.h"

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

/// The shared blocks, as SwitchProtocol.h needs them.
struct OwnMemory {
  static uint64_t load(auto &Owner, auto Field) {
    return loadAcquire(Owner.*Field.Member);
  }
  static uint64_t add(auto &Owner, auto Field, int Amount) {
    return fetchAdd(Owner.*Field.Member, Amount);
  }
  static uint64_t exchange(auto &Owner, auto Field, uint64_t Value) {
    return __atomic_exchange_n(&(Owner.*Field.Member), Value, __ATOMIC_SEQ_CST);
  }
  static uint64_t ruleCapacity() { return RuleCapacity; }
  static uint64_t globCapacity() { return sizeof(Rule::Glob); }
  static Rule &ruleAt(RulesHeader &Rules, uint64_t Index) {
    return reinterpret_cast<RulesBlock &>(Rules).Rules[Index];
  }
  static bool hasGlob(const Rule &Old, Text Glob) { return Glob == Old.Glob; }
  static void setGlob(Rule &New, Text Glob) {
    copyBytes(New.Glob, Glob.Data, Glob.Size);
  }
  static Switch &hostOf(SwitchesHeader &Block, Switch &Function,
                        uint64_t Index) {
    return switchAt(Block, at<uint32_t>(Block, Function.Hosts)[Index]);
  }
};
constexpr OwnMemory Shared;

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
  switch (switching::addRule(Shared, Rules.Header, Glob, Glob.Size, On)) {
  case switching::RuleResult::GlobTooLong:
    return ENAMETOOLONG;
  case switching::RuleResult::NoRoom:
    return ENOSPC;
  default:
    return 0;
  }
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
      switching::setSwitch(Shared, Block, Function, On);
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
      switching::setSwitch(Shared, Block, Function,
                           isRequested(Rules, Block, Function));
  }
}

} // namespace lstrace::runtime
