#include "lowering/Runs.h"

#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {

static Timing timingOf(const Marker &M) {
  if (M.has(format::IsAlwaysTimed))
    return Timing::Always;
  return M.has(format::IsTimedWithCalls) ? Timing::WithClockCalls
                                         : Timing::Never;
}

static bool hasRoomForArguments(RunValues Values, const Marker &Entry) {
  for (const Instruction *I = Entry.Call->getNextNode(); I && !isRealCall(*I);
       I = I->getNextNode()) {
    std::optional<Marker> Next = Marker::of(*I);
    if (Next && Next->Event != MarkerEvent::ParameterStore)
      break;
    if (Next)
      Values.add(*Next);
  }
  return Values.registers() <= format::maxRunValues(RunKind::Enter);
}

/// A coroutine's own code reads and writes the tracker that a record sets.
static bool accesses(const Instruction &I, const Value *Tracker) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || !Tracker)
    return false;
  std::optional<int64_t> Offset =
      Pointer->getPointerOffsetFrom(Tracker, I.getDataLayout());
  return Offset && uint64_t(*Offset) < sizeof(format::Tracker);
}

/// For a run that has entered a linked call, and now leaves it.
static void unlinkInnermost(PlannedRun &Run) {
  for (PlannedEvent &Each : reverse(Run.Events)) {
    if (Each.tracker() != Run.Tracker)
      continue;
    Each.IsLinked = false;
    if (Each.opensCall())
      break;
  }
  Run.Tracker = nullptr;
}

uint32_t PlannedRun::size() const {
  return sizeof(format::Cell) +
         (Kind == RunKind::Enter ? sizeof(format::Token) : 0) + Values.size();
}

uint8_t PlannedRun::role() const {
  uint8_t Role = Kind == RunKind::Enter   ? format::RunEnters
                 : Kind == RunKind::Leave ? format::RunLeaves
                                          : 0;
  uint8_t Writes = format::RunWritesBefore;
  for (const PlannedEvent &Each : Events) {
    if (!Each.IsLinked)
      continue;
    if (Each.opensCall() || Each.closesCall()) {
      Writes = format::RunWritesAfter;
      Role &= ~Writes;
    } else if (Each.Event != MarkerEvent::Line &&
               Each.Event != MarkerEvent::Branch) {
      Role |= Writes;
    }
  }
  return Role;
}

format::Run PlannedRun::describe() const {
  format::Run Described = {size(), {}};
  for (const PlannedEvent &Each : Events) {
    format::RunEvent &Event = Described.Events.emplace_back();
    Event.Site = cast<ConstantInt>(Each.site())->getZExtValue();
    Event.Flags = (Each.IsLinked ? format::EventIsLinked : 0U) |
                  (Each.isCaptured() ? format::EventIsCaptured : 0U);
    for (const Operand &Field : fieldsOf(Each))
      Event.Fields.push_back(Values.describe(Field, size() - Values.size()));
  }
  return Described;
}

/// Returns false, and changes nothing, if the marker needs a new record.
bool RunPlanner::tryAdd(PlannedRun &Run, const Marker &M) const {
  bool IsLinked = Links.isLinked(M.tracker());
  bool IsLink = IsLinked && (M.opensCall() || M.closesCall());
  RunKind Kind = Run.Kind;
  if (IsLink && Kind == RunKind::Record) {
    Kind = M.opensCall() ? RunKind::Enter : RunKind::Leave;
  } else if (IsLink) {
    if (M.opensCall() || !Links.isPlain(M.tracker()) ||
        !Links.isPlain(Run.Tracker) ||
        (Kind == RunKind::Enter && M.tracker() != Run.Tracker))
      return false;
    if (Kind == RunKind::Enter)
      Kind = RunKind::Record;
  }
  RunValues Values = Run.Values;
  Values.add(M);
  if (Values.registers() > format::maxRunValues(Kind))
    return false;
  // An entry that starts its record leaves room there for its arguments, which
  // are then known after the ring has wrapped.
  if (IsLink && M.opensCall() && !Run.Events.empty() &&
      !hasRoomForArguments(Values, M))
    return false;

  Run.Events.push_back({M, IsLinked});
  if (IsLink && Kind == RunKind::Record)
    unlinkInnermost(Run);
  else if (IsLink)
    Run.Tracker = M.tracker();
  Run.Values = std::move(Values);
  Run.Kind = Kind;
  Run.Timed = std::max(Run.Timed, timingOf(M));
  return true;
}

RunPlanner::Outcome RunPlanner::extend(PlannedRun &Run,
                                       Instruction &Next) const {
  if (std::optional<Marker> Found = Marker::of(Next)) {
    if (!Found->has(HasOwnHook))
      return tryAdd(Run, *Found) ? Outcome::Added : Outcome::Full;
    // A call with no token needs no Switch or Land, and they will be dropped.
    return !Found->kind() && !Links.isLinked(Found->tracker()) ? Outcome::Passed
                                                               : Outcome::Ended;
  }
  if (Next.isLifetimeStartOrEnd() &&
      any_of(Run.Events, [&](const PlannedEvent &Each) {
        return Each.IsLinked && Each.closesCall() &&
               is_contained(Next.operands(), Each.tracker());
      })) {
    if (cast<IntrinsicInst>(Next).getIntrinsicID() != Intrinsic::lifetime_end)
      return Outcome::Ended;
    Run.TrackerEnds.push_back(&Next);
  }
  return Risks.mayFault(Next) || (isHook(Next) && !isSilentHook(Next)) ||
                 accesses(Next, Run.Tracker)
             ? Outcome::Ended
             : Outcome::Passed;
}

bool RunPlanner::plan(BasicBlock &Block, std::vector<PlannedRun> &Runs) const {
  bool IsOpen = false;
  for (Instruction &I : Block) {
    if (IsOpen && extend(Runs.back(), I) <= Outcome::Added)
      continue;
    std::optional<Marker> Found = Marker::of(I);
    IsOpen = Found && !Found->has(HasOwnHook);
    if (IsOpen) {
      [[maybe_unused]] bool Fits = tryAdd(Runs.emplace_back(), *Found);
      assert(Fits && "a marker has more than MaxMarkerFields");
    }
  }
  return IsOpen;
}

} // namespace lstrace
