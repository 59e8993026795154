#include "debug/Window.h"

using namespace llvm;

namespace lstrace {

void CallState::observe(const Event &Next, const Store *Stored) {
  if (Next.Kind == EventKind::Gap)
    Values.Variables.markStale();
  else
    Values.observe(Next, Stored);
}

Span spanOf(const ChunkSummary &Chunk, uint32_t Thread) {
  return {{Chunk.FirstTime, Thread, Chunk.serial()},
          {Chunk.LastTime, Thread, Chunk.serial(), UINT32_MAX}};
}

size_t Window::countBefore(Moment At) const {
  return partition_point(Entries,
                         [&](const Entry &Each) { return Each.At < At; }) -
         Entries.begin();
}

const Window::Entry *Window::lastBefore(Moment At) const {
  size_t Count = countBefore(At);
  return Count ? &Entries[Count - 1] : nullptr;
}

bool Window::isNearEdge(Moment At, Direction Way) const {
  size_t Before = countBefore(At);
  return (Way == Direction::Forward ? Entries.size() - Before : Before) <
         Reach / 4;
}

const Call *Window::find(uint64_t Number) const {
  auto Found = Calls.find(Number);
  return Found == Calls.end() ? nullptr : &Found->second.Identity;
}

Standing Window::standingOf(uint64_t Number, Moment At) const {
  auto Found = Calls.find(Number);
  if (Found == Calls.end())
    return {};
  const CallLog &Log = Found->second;
  auto Later = partition_point(
      Log.Entries, [&](uint32_t Each) { return Entries[Each].At < At; });
  for (uint32_t Each : reverse(make_range(Log.Entries.begin(), Later)))
    if (Entries[Each].Kept.In)
      return Entries[Each].After;
  return Log.StandingAtStart;
}

CallState Window::stateOf(uint64_t Number, Moment At) const {
  const CallLog &Log = Calls.at(Number);
  CallState State = Log.AtStart;
  for (uint32_t Index : Log.Entries) {
    const Entry &Next = Entries[Index];
    if (!(Next.At < At))
      break;
    State.observe(Next.Kept, Next.Made.get());
  }
  return State;
}

std::vector<uint64_t> Window::stackOf(uint64_t Number, Moment At) const {
  if (standingOf(Number, At).Is == Standing::Suspended)
    return {Number};
  std::vector<uint64_t> Stack;
  // A damaged trace could make a cycle.
  for (Standing Now; (Now = standingOf(Number, At)).Is == Standing::Running &&
                     Stack.size() < Calls.size();
       Number = Now.Parent)
    Stack.push_back(Number);
  return Stack;
}

std::vector<Window::Strand> Window::strands(Moment At) const {
  std::map<uint32_t, uint64_t> Innermost;
  for (const auto &[Index, Log] : Threads)
    Innermost[Index] = Log.InnermostAtStart;
  for (const Entry &Each :
       make_range(Entries.begin(), Entries.begin() + countBefore(At)))
    Innermost[Each.At.Thread] = Each.Innermost;

  std::vector<Strand> All;
  DenseSet<uint64_t> Covered;
  for (auto [Index, Number] : Innermost)
    if (standingOf(Number, At).Is == Standing::Running) {
      All.push_back({&thread(Index), Number});
      Covered.insert(Number);
    }
  std::vector<uint64_t> Open;
  for (uint64_t Number : make_first_range(Calls)) {
    Standing Now = standingOf(Number, At);
    if (Now.Is != Standing::Absent)
      Open.push_back(Number);
    if (Now.Is == Standing::Running)
      Covered.insert(Now.Parent);
  }
  for (uint64_t Number : Open)
    if (!Covered.contains(Number))
      All.push_back({nullptr, Number});
  return All;
}

} // namespace lstrace
