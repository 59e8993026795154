#include "explain/Coverage.h"

using namespace llvm;

namespace lstrace {

DenseMap<Outcome, uint32_t> countOutcomes(const Execution &Run,
                                          ArrayRef<uint32_t> Keys, ActId First,
                                          ActId Last) {
  // Most acts take no lookup: they go the way that their spot last went.
  struct Streak {
    Outcome Latest = 0;
    uint32_t Length = 0;
  };
  std::vector<Streak> Streaks(Keys.size());
  DenseMap<Outcome, uint32_t> Counts;
  for (ActId Id = First; Id <= Last && Id < Run.size(); ++Id) {
    Act Own = Run[Id];
    Outcome Now = outcomeOf(Keys[Own.Spot], Run.spots()[Own.Spot], Own);
    Streak &Going = Streaks[Own.Spot];
    if (Going.Length && Going.Latest != Now)
      Counts[Going.Latest] += std::exchange(Going.Length, 0);
    Going = {Now, Going.Length + 1};
  }
  for (const Streak &Each : Streaks)
    if (Each.Length)
      Counts[Each.Latest] += Each.Length;
  return Counts;
}

void Coverage::add(const DenseMap<Outcome, uint32_t> &Seen) {
  ++Runs;
  for (Outcome Each : make_first_range(Seen))
    ++Counts[Each];
}

void Coverage::addTests(const Execution &Run, ArrayRef<uint32_t> Keys) {
  for (const TestRun &Test : Run.Tests) {
    auto Seen = countOutcomes(Run, Keys, Test.First, Test.Last);
    if (Test.hasPassed())
      add(Seen);
    else
      for (Outcome Each : make_first_range(Seen))
        ++Failures[Each];
  }
}

void Coverage::addRun(const Execution &Run, ArrayRef<uint32_t> Keys) {
  if (Run.Tests.empty())
    add(countOutcomes(Run, Keys, 0, NoAct));
  for (const TestRun &Test : Run.Tests)
    if (Test.hasPassed())
      add(countOutcomes(Run, Keys, Test.First, Test.Last));
}

} // namespace lstrace
