// Follows the values that conditions read, and notes the calls that meet them.
#ifndef LSTRACE_QUERY_CONDITIONTESTER_H
#define LSTRACE_QUERY_CONDITIONTESTER_H

#include "query/Condition.h"
#include "query/Locals.h"
#include "query/MemberValues.h"
#include "query/Names.h"

#include "llvm/ADT/StringMap.h"

namespace lstrace {

class ConditionTester {
public:
  /// `Where` is for a call's last values, and `Ever` for those at any time.
  /// `Meets` gets a bit for each call, by its serial number.
  ConditionTester(const Traces &Input, const FunctionSet &Functions,
                  const std::optional<Condition> &Where,
                  const std::optional<Condition> &Ever,
                  std::vector<bool> &Meets);

  /// Takes every event. Only a candidate's call is tested.
  void observe(const Event &Next, bool IsCandidate);
  /// An error if a condition reads what none of the functions has.
  llvm::Error checkNames() const;

private:
  struct Candidate {
    Locals Variables;
    std::optional<Value> Result;
    const Type *Class = nullptr;
    uint32_t Process = 0;
    uint32_t Line = 0;
    bool IsTested = false;
    bool HasMet = false;
  };

  bool reads(llvm::StringRef Name) const;
  bool assign(const Event &Next, Candidate &Tested);
  void test(const Call &Open);
  void outdate(const Call &Open);
  std::optional<Value> find(const Call &Open, PathRef Steps);

  const std::optional<Condition> &Where, &Ever;
  std::vector<Path> Paths;
  KnownNames Names;
  MemberValues Members;
  llvm::StringMap<Value> Enumerators;
  bool ReadsAny;
  PerCall<Candidate> Candidates;
  std::vector<bool> &Meets;
};

} // namespace lstrace

#endif
