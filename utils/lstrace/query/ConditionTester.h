// Follows the values that conditions read, and notes the calls that meet them.
#ifndef LSTRACE_QUERY_CONDITIONTESTER_H
#define LSTRACE_QUERY_CONDITIONTESTER_H

#include "query/CallFilter.h"
#include "query/ProgramState.h"

#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringMap.h"

namespace lstrace {

/// A program's state, narrowed to what some paths read in some functions.
/// Unless it follows memory, those functions' own events are all that it needs.
class ConditionValues : public ProgramState {
public:
  ConditionValues(const Traces &Input, const FunctionSet &Functions,
                  std::vector<Path> Paths);
  ConditionValues(const ConditionValues &) = delete;

  /// Nothing unless the value is certain.
  std::optional<Value> find(const Call &Open, PathRef Steps, uint32_t Line);
  bool reads(llvm::StringRef Name) const;
  bool isEnumerator(llvm::StringRef Name) const {
    return Enumerators.contains(Name);
  }

  const std::vector<Path> Paths;
  /// find() sets it where it withholds a value that may be out of date.
  bool HasWithheld = false;
  /// Makes it give such values all the same.
  bool TakesStale = false;

private:
  bool mayBeRead(const Event &Stored) const;

  llvm::StringMap<Value> Enumerators;
};

class ConditionTester {
public:
  /// The calls that meet the filter's conditions are added to `Meets`.
  ConditionTester(const Traces &Input, const CallFilter &Wanted,
                  CallSet &Meets);

  ProgramState &state() { return Values; }
  /// Takes every event, with those that renew memory.
  void observe(const Event &Next);
  /// The open calls are judged by their values so far.
  void finish();
  /// An error if a condition reads what none of the functions has.
  llvm::Error checkNames() const;

  /// How many calls might have been chosen, but for values that may be out of
  /// date.
  uint64_t Undecided = 0;

private:
  struct TestedCall {
    /// Null unless it is open, and a candidate.
    const Call *Open = nullptr;
    std::optional<Value> Result = {};
    /// Of its last store that was read, which decides among equal names.
    uint32_t Line = 0;
    bool HasMetEver = false;
  };

  void testEver(TestedCall &Tested);
  void decide(TestedCall &Tested);
  bool holds(const Condition &Test, const TestedCall &Tested);

  const CallFilter &Wanted;
  KnownNames Names;
  ConditionValues Values;
  bool ReadsAny;
  PerCall<TestedCall> Calls;
  /// For --ever: the candidates that are running and have not yet met it.
  llvm::SmallPtrSet<TestedCall *, 8> Running;
  CallSet &Meets;
};

} // namespace lstrace

#endif
