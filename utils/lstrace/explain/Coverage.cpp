#include "explain/Coverage.h"

using namespace llvm;

namespace lstrace {

Spectrum spectrumOf(const Execution &Run, ArrayRef<uint32_t> Keys, ActId First,
                    ActId Last) {
  // Most acts take no lookup: they go the way that their spot last went.
  struct Streak {
    Outcome Latest = 0;
    Occurrences Seen;
  };
  std::vector<Streak> Streaks(Keys.size());
  Spectrum All;
  auto End = [&](Streak &Going) {
    if (!Going.Seen.Count)
      return;
    Occurrences &Sum = All[Going.Latest];
    Sum = {Sum.Count + Going.Seen.Count, std::min(Sum.First, Going.Seen.First)};
  };
  for (ActId Id = First; Id <= Last && Id < Run.size(); ++Id) {
    Act Own = Run[Id];
    Outcome Now = outcomeOf(Keys[Own.Spot], Run.spots()[Own.Spot], Own);
    Streak &Going = Streaks[Own.Spot];
    if (!Going.Seen.Count || Going.Latest != Now) {
      End(Going);
      Going = {Now, {0, Id}};
    }
    ++Going.Seen.Count;
  }
  for_each(Streaks, End);
  return All;
}

void Coverage::add(const Spectrum &Seen) {
  ++Runs;
  for (Outcome Each : make_first_range(Seen))
    ++Counts[Each];
}

void Coverage::addTests(const Execution &Run, ArrayRef<uint32_t> Keys) {
  for (const TestRun &Test : Run.Tests) {
    Spectrum Seen = spectrumOf(Run, Keys, Test.First, Test.Last);
    if (Test.hasPassed())
      add(Seen);
    else
      for (Outcome Each : make_first_range(Seen))
        ++Failures[Each];
  }
}

void Coverage::addRun(const Execution &Run, ArrayRef<uint32_t> Keys) {
  AreTests &= !Run.Tests.empty();
  if (Run.Tests.empty())
    add(spectrumOf(Run, Keys, 0, NoAct));
  for (const TestRun &Test : Run.Tests)
    if (Test.hasPassed())
      add(spectrumOf(Run, Keys, Test.First, Test.Last));
}

} // namespace lstrace
