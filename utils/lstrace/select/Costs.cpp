#include "select/Costs.h"

#include "llvm/ADT/DenseMap.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

// Rough times in nanoseconds, from profiles of the benchmark's workloads.
constexpr uint64_t PerEvent = 1;
constexpr uint64_t PerRecord = 3;
constexpr uint64_t BytesPerNanosecond = 4;
/// A value that is read from memory, perhaps by walking a container.
constexpr uint64_t PerCapture = 20;
/// A call that comes from hot code reads the clock.
constexpr uint64_t PerEntry = 25;
/// A caller pays for each call that it makes, even if the callee becomes hot.
/// It also compares its locals that may have changed.
constexpr uint64_t PerCallMade = 8;
constexpr uint64_t PerLocalCompared = 10;

uint64_t costOfCallMadeBy(const Call &Caller) {
  return PerCallMade + PerLocalCompared * Caller.Addresses.size();
}

} // namespace

RecordingCosts RecordingCosts::of(const Traces &Input) {
  RecordingCosts Result;
  DenseMap<const Function *, FunctionCost> ByFunction;
  // For each thread, the chunk and the offset of its last record.
  DenseMap<uint32_t, std::pair<uint32_t, uint32_t>> LastRecords;
  Reader All(Input, Reader::Unnumbered());
  while (const Event *Next = All.next()) {
    Result.IsPartial |= Next->Kind == EventKind::Gap;
    if (!Next->Where || !Next->In)
      continue;
    FunctionCost &Own = ByFunction[Next->In->Callee];
    if (Next->IsRestated)
      continue;
    Own.Cost += PerEvent + (Next->Captured ? PerCapture : 0);
    // The bytes since the last record are mostly those of this one's captures.
    auto [Chunk, Offset] = std::exchange(LastRecords[Next->On->Index],
                                         {Next->Chunk, Next->Offset});
    if (Chunk == Next->Chunk && Offset < Next->Offset)
      Own.Cost += PerRecord + (Next->Offset - Offset) / BytesPerNanosecond;
    if (!Next->startsCall())
      continue;
    ++Own.Calls;
    Own.Cost += PerEntry;
    if (const Call *Caller = Next->In->Parent.get())
      ByFunction[Caller->Callee].Cost += costOfCallMadeBy(*Caller);
  }

  std::map<StringRef, FunctionCost> ByName;
  for (const auto &[Callee, Own] : ByFunction) {
    FunctionCost &Sum = ByName[Callee->Name];
    Sum = {Callee->Name.str(), Sum.Cost + Own.Cost, Sum.Calls + Own.Calls};
  }
  append_range(Result.Functions, make_second_range(ByName));
  sort(Result.Functions);
  return Result;
}

} // namespace lstrace
