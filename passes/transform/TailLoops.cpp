// A traced call records its return after its callee's, so the optimizer can no
// longer turn a tail call into a jump. This file makes the jump itself, and
// keeps the events of the recursion:
//
// - Each tail call sets the parameters, adds 1 to a depth, and goes back to the
//   function's start, which records another entry.
// - Where the function returns or unwinds, it records that event once for each
//   of the calls that it stands for. They all have the same result.
//
// The frame has three trackers: the outermost call's, the second call's, and
// one that all deeper calls share. The calls in between leave through the
// second one. So while they leave, the thread's current call is the outermost,
// which is still open.
//
// The frame cannot remember which of several tail calls each level made. Those
// events have the line 0, and a reader gives them the line of their call.
#include "transform/TailLoops.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Transforms/Utils/Local.h"

using namespace llvm;

namespace lstrace {
namespace {

class TailLoop {
public:
  explicit TailLoop(Tracker &Call)
      : Call(Call), F(Call.F), Builder(Call.Builder),
        Trackers(
            Call.allocate(3 * sizeof(format::Tracker), "lstrace.trackers")) {
    BasicBlock &Entry = F.getEntryBlock();
    Start = Entry.splitBasicBlock(Entry.begin(), "lstrace.again");
    for (Instruction &I : make_early_inc_range(*Start))
      if (isa<AllocaInst>(I))
        I.moveBefore(Entry, Entry.getTerminator()->getIterator());
    Builder.SetInsertPoint(Start, Start->begin());
    Builder.SetCurrentDebugLocation(DebugLoc());
    Depth = Builder.CreatePHI(Builder.getInt64Ty(), 2, "lstrace.depth");
    Depth->addIncoming(Builder.getInt64(0), &Entry);
    for (Argument &Parameter : F.args()) {
      if (Parameter.hasByValAttr() || Parameter.hasStructRetAttr())
        continue;
      PHINode *Latest = Builder.CreatePHI(Parameter.getType(), 2);
      Parameter.replaceAllUsesWith(Latest);
      Latest->addIncoming(&Parameter, &Entry);
      Parameters[&Parameter] = Latest;
    }
    Call.Slot->replaceAllUsesWith(trackerAt(Builder.CreateBinaryIntrinsic(
        Intrinsic::umin, Depth, Builder.getInt64(2))));
  }

  void replaceWithJump(CallBase &Tail) {
    Call.moveTo(&Tail);
    passInMemory(Tail);
    BasicBlock *Block = Tail.getParent();
    for (auto [Parameter, Passed] : zip(F.args(), Tail.args()))
      if (PHINode *Latest = Parameters.lookup(&Parameter))
        Latest->addIncoming(Passed, Block);
    Depth->addIncoming(Builder.CreateAdd(Depth, Builder.getInt64(1)), Block);
    changeToUnreachable(&Tail);
    ReplaceInstWithInst(Block->getTerminator(), BranchInst::Create(Start));
  }

  /// `End` is a return or an unwind. `OuterLine` is for the calls that made a
  /// tail call.
  void repeatForEachLevel(const Marker &End, unsigned OuterLine) {
    auto Site = cast<ConstantInt>(End.site())->getZExtValue();
    bool HasLine = Call.Symbols.siteAt(Site).Flags & format::SiteHasLine;
    unsigned LineOperand = End.Call->arg_size() - 1;
    Call.moveTo(End.Call);
    Value *IsDeep = Builder.CreateIsNotNull(Depth);
    Instruction *Rejoin = SplitBlockAndInsertIfThen(
        IsDeep, End.Call->getIterator(), /*Unreachable=*/false);
    Call.moveTo(Rejoin, *End.Call);
    Builder.Insert(End.Call->clone());

    Value *Between = Builder.CreateSub(Depth, Builder.getInt64(1));
    Instruction *AfterLoop =
        SplitBlockAndInsertIfThen(Builder.CreateIsNotNull(Between),
                                  Rejoin->getIterator(), /*Unreachable=*/false);
    Call.moveTo(countedLoopBefore(*AfterLoop, Between), *End.Call);
    Value *Second = trackerAt(Builder.getInt64(1));
    auto *Repeated = cast<CallInst>(Builder.Insert(End.Call->clone()));
    Repeated->setArgOperand(0, Second);

    End.Call->setArgOperand(0, Trackers);
    if (!HasLine)
      return;
    Repeated->setArgOperand(LineOperand, Builder.getInt32(OuterLine));
    Call.moveTo(End.Call);
    End.Call->setArgOperand(
        LineOperand,
        Builder.CreateSelect(IsDeep, Builder.getInt32(OuterLine),
                             End.Call->getArgOperand(LineOperand)));
  }

private:
  Value *trackerAt(Value *Index) {
    return Builder.CreateGEP(
        ArrayType::get(Builder.getInt8Ty(), sizeof(format::Tracker)), Trackers,
        Index);
  }

  /// Returns where the body goes. `Turns` is not 0.
  Instruction *countedLoopBefore(Instruction &Next, Value *Turns) {
    BasicBlock *Before = Next.getParent();
    BasicBlock *Body = Before->splitBasicBlock(&Next);
    BasicBlock *After = Body->splitBasicBlock(&Next);
    Body->getTerminator()->eraseFromParent();
    Builder.SetInsertPoint(Body);
    PHINode *Left = Builder.CreatePHI(Turns->getType(), 2);
    Value *Fewer = Builder.CreateSub(Left, Builder.getInt64(1));
    Left->addIncoming(Turns, Before);
    Left->addIncoming(Fewer, Body);
    return Builder.CreateCondBr(Builder.CreateIsNull(Fewer), After, Body);
  }

  /// One argument may be another's parameter, so all are copied aside first.
  void passInMemory(CallBase &Tail) {
    SmallVector<std::tuple<Value *, Value *, uint64_t>> Staged;
    for (auto [Parameter, Passed] : zip(F.args(), Tail.args()))
      if (Type *Copied = Parameter.getParamByValType()) {
        uint64_t Size = F.getDataLayout().getTypeAllocSize(Copied);
        Value *Copy = Call.allocate(Size, "lstrace.argument");
        unsanitized(
            Builder.CreateMemCpy(Copy, Align(1), Passed, Align(1), Size));
        Staged.emplace_back(&Parameter, Copy, Size);
      }
    for (auto [Parameter, Copy, Size] : Staged)
      unsanitized(
          Builder.CreateMemCpy(Parameter, Align(1), Copy, Align(1), Size));
  }

  Tracker &Call;
  Function &F;
  IRBuilder<> &Builder;
  AllocaInst *Trackers;
  BasicBlock *Start;
  PHINode *Depth;
  DenseMap<const Argument *, PHINode *> Parameters;
};

} // namespace

void loopTailCalls(Tracker &Call, ArrayRef<SelfTailCall> TailCalls) {
  // Flow's labels of the tests that each level made need a frame of their own.
  if (TailCalls.empty() || Call.NotesFlow)
    return;
  bool SharesLine = all_equal(map_range(
      TailCalls, [](const SelfTailCall &Each) { return Each.ReturnLine; }));
  TailLoop Loop(Call);
  for (const SelfTailCall &Each : TailCalls)
    Loop.replaceWithJump(cast<CallBase>(*Each.Call));
  removeUnreachableBlocks(Call.F);

  SmallVector<Marker> Ends;
  for (Instruction &I : instructions(Call.F))
    if (std::optional<Marker> Found = Marker::of(I);
        Found && Found->closesCall())
      Ends.push_back(*Found);
  for (const Marker &End : Ends)
    Loop.repeatForEachLevel(End, End.Event == MarkerEvent::Return && SharesLine
                                     ? TailCalls.front().ReturnLine
                                     : 0);
}

} // namespace lstrace
