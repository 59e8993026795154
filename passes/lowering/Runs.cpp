#include "lowering/Runs.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using lstrace::format::FieldEncoding;
using lstrace::format::RunKind;

namespace lstrace {

bool hasOwnHook(const Marker &M) { return M.Event >= MarkerEvent::Change; }

bool isCaptured(const Marker &M) { return M.Form >= ValueForm::Memory; }

namespace {

struct Operand {
  FieldEncoding Encoding;
  Value *Source;
};

/// Looks through what the reader can do for itself.
Operand simplify(Value *V) {
  while (isa<FreezeInst, ZExtInst>(V))
    V = cast<Instruction>(V)->getOperand(0);
  if (isa<ConstantInt, UndefValue>(V))
    return {FieldEncoding::Constant, V};
  if (auto *Extended = dyn_cast<SExtInst>(V);
      Extended && V->getType()->isIntegerTy(64) &&
      Extended->getSrcTy()->isIntegerTy(32))
    return {FieldEncoding::Signed32, Extended->getOperand(0)};
  return {V->getType()->getIntegerBitWidth() <= 32 ? FieldEncoding::Unsigned32
                                                   : FieldEncoding::Word64,
          V};
}

SmallVector<Operand, 4> fieldsOf(const Marker &M) {
  SmallVector<Operand, 4> Fields;
  if (M.Form == ValueForm::TypeName)
    return {
        {FieldEncoding::Constant, ConstantInt::getFalse(M.Call->getContext())}};
  // Of a captured value's operands, the size is a field.
  for (Value *V : drop_begin(M.Call->args(), Marker::FirstOperand))
    if (!V->getType()->isPointerTy())
      Fields.push_back(simplify(V));
  return Fields;
}

Timing timingOf(const Marker &M) {
  if (M.Event >= MarkerEvent::Throw)
    return Timing::Always;
  return M.opensCall() || M.closesCall() ? Timing::WithClockCalls
                                         : Timing::Never;
}

/// How many values the arguments that follow an entry need, at the most.
size_t argumentValuesAfter(const Marker &Entry) {
  size_t Count = 0;
  for (const Instruction *I = Entry.Call->getNextNode(); I && !isRealCall(*I);
       I = I->getNextNode()) {
    std::optional<Marker> Next = Marker::of(*I);
    if (Next && Next->Event != MarkerEvent::ParameterStore)
      break;
    if (Next)
      Count += count_if(fieldsOf(*Next), [](Operand Field) {
        return Field.Encoding != FieldEncoding::Constant;
      });
  }
  return Count;
}

/// Hooks that neither record nor read a tracker.
bool isSilentHook(const Instruction &I) {
  StringRef Name = cast<CallInst>(I).getCalledFunction()->getName();
  return Name.ends_with("_watch") || Name.ends_with("_refresh");
}

/// A coroutine's own code reads and writes the tracker that a record sets.
bool accesses(const Instruction &I, const Value *Tracker) {
  const Value *Pointer = getLoadStorePointerOperand(&I);
  if (!Pointer || !Tracker)
    return false;
  std::optional<int64_t> Offset =
      Pointer->getPointerOffsetFrom(Tracker, I.getDataLayout());
  return Offset && uint64_t(*Offset) < sizeof(format::Tracker);
}

/// Returns false, and changes nothing, if the marker needs a new record.
bool tryAdd(PlannedRun &Run, const Marker &M, CallLinking &Links) {
  RunKind Kind = Run.Kind;
  bool IsLink =
      (M.opensCall() || M.closesCall()) && Links.isLinked(M.tracker());
  if (IsLink) {
    if (Kind != RunKind::Record)
      return false;
    Kind = M.opensCall() ? RunKind::Enter : RunKind::Leave;
  }
  SmallVector<Value *, 4> Wide = Run.Wide;
  SmallVector<Value *, 4> Narrow = Run.Narrow;
  for (auto [Encoding, Source] : fieldsOf(M)) {
    auto &Values = Encoding == FieldEncoding::Word64 ? Wide : Narrow;
    if (Encoding != FieldEncoding::Constant && !is_contained(Values, Source))
      Values.push_back(Source);
  }
  // An entry that starts its record leaves room there for its arguments, which
  // are then known after the ring has wrapped.
  size_t Needed = Wide.size() + divideCeil(Narrow.size(), 2);
  if (Needed > format::maxRunValues(Kind) ||
      (IsLink && Kind == RunKind::Enter && !Run.Markers.empty() &&
       Needed + argumentValuesAfter(M) > format::maxRunValues(Kind)))
    return false;
  Run.Wide = std::move(Wide);
  Run.Narrow = std::move(Narrow);
  Run.Kind = Kind;
  if (IsLink)
    Run.Tracker = M.tracker();
  Run.Timed = std::max(Run.Timed, timingOf(M));
  Run.Markers.push_back(M);
  return true;
}

/// Says which instructions might kill the process. A run does not span one, so
/// that the trace of a crash has the values that led to it.
class FaultFinder {
public:
  bool mayFault(const Instruction &I) {
    if (isRealCall(I)) {
      Touched.clear();
      return true;
    }
    if (I.isVolatile() || I.isAtomic())
      return true;
    if (const auto *Bulk = dyn_cast<MemIntrinsic>(&I)) {
      const auto *Copy = dyn_cast<MemTransferInst>(Bulk);
      return !isa<Constant>(Bulk->getLength()) || isNew(Bulk->getDest()) ||
             (Copy && isNew(Copy->getSource()));
    }
    if (const Value *Pointer = getLoadStorePointerOperand(&I))
      return isNew(Pointer);
    if (I.isIntDivRem())
      return !isSafeToSpeculativelyExecute(&I);
    const auto *Intrinsic = dyn_cast<IntrinsicInst>(&I);
    return Intrinsic && Intrinsic->mayReadOrWriteMemory() &&
           !Intrinsic->isAssumeLikeIntrinsic();
  }

private:
  /// An object that has been used is taken to be there, all of it.
  bool isNew(const Value *Pointer) {
    const Value *Object = Pointer->stripInBoundsConstantOffsets();
    return !isa<AllocaInst, GlobalVariable>(Object) &&
           Touched.insert(Object).second;
  }

  SmallPtrSet<const Value *, 8> Touched;
};

} // namespace

uint32_t PlannedRun::size() const {
  return sizeof(format::Cell) +
         (Kind == RunKind::Enter ? sizeof(format::Token) : 0) +
         8 * Wide.size() + 4 * Narrow.size();
}

format::Run PlannedRun::describe(CallLinking &Links) const {
  format::Run Described = {size(), {}};
  uint64_t NarrowStart = size() - 4 * Narrow.size();
  uint64_t WideStart = NarrowStart - 8 * Wide.size();
  for (const Marker &M : Markers) {
    format::RunEvent &Event = Described.Events.emplace_back();
    Event.Site = cast<ConstantInt>(M.site())->getZExtValue();
    Event.Flags = (Links.isLinked(M.tracker()) ? format::EventIsLinked : 0U) |
                  (isCaptured(M) ? format::EventIsCaptured : 0U);
    for (auto [Encoding, Source] : fieldsOf(M)) {
      uint64_t Where = 0;
      if (Encoding == FieldEncoding::Word64)
        Where = WideStart + 8 * (find(Wide, Source) - Wide.begin());
      else if (Encoding != FieldEncoding::Constant)
        Where = NarrowStart + 4 * (find(Narrow, Source) - Narrow.begin());
      else if (const auto *Number = dyn_cast<ConstantInt>(Source))
        Where = Number->getZExtValue();
      Event.Fields.push_back({Encoding, Where});
    }
  }
  return Described;
}

void planRuns(BasicBlock &Block, CallLinking &Links,
              std::vector<PlannedRun> &Runs) {
  FaultFinder Faults;
  bool IsOpen = false;
  Instruction *TrackerEnd = nullptr;
  for (Instruction &I : Block) {
    std::optional<Marker> Found = Marker::of(I);
    if (Found && !hasOwnHook(*Found)) {
      if (IsOpen && tryAdd(Runs.back(), *Found, Links)) {
        Runs.back().TrackerEnd = TrackerEnd;
      } else {
        IsOpen = tryAdd(Runs.emplace_back(), *Found, Links);
        TrackerEnd = nullptr;
      }
    } else if (Found) {
      // A call with no token needs no Switch or Land, and they will be dropped.
      IsOpen &= Found->Event >= MarkerEvent::Switch &&
                !Links.isLinked(Found->tracker());
    } else if (IsOpen && I.isLifetimeStartOrEnd() &&
               is_contained(I.operands(), Runs.back().Tracker)) {
      IsOpen = !TrackerEnd && cast<IntrinsicInst>(I).getIntrinsicID() ==
                                  Intrinsic::lifetime_end;
      TrackerEnd = &I;
    } else if (Faults.mayFault(I) || (isHook(I) && !isSilentHook(I)) ||
               (IsOpen && accesses(I, Runs.back().Tracker))) {
      IsOpen = false;
    }
  }
}

} // namespace lstrace
