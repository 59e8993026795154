#include "lowering/InlineAppend.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/ModRef.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {
namespace {

// The scratch registers, which are the statement's outputs. The first holds the
// header, and only after a commit the signature.
constexpr StringLiteral Outcome32 = "${0:k}", Outcome8 = "${0:b}";
constexpr StringLiteral Chunk = "$1";
constexpr StringLiteral Used = "$2", Used32 = "${2:k}";
constexpr StringLiteral Token = "$4";

/// A linked call's run keeps the thread's offset in the fourth.
unsigned scratchCount(RunKind Kind) {
  return 3 + (Kind != RunKind::Record) + (Kind == RunKind::Enter);
}

/// The kernel reads an armed descriptor at the thread's next preemption, by
/// which time a library may have been unloaded.
bool mayBeUnloaded(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default;
}

std::string assemblyFor(const PlannedRun &Run, ArrayRef<Value *> Values,
                        int Size, bool Disarms) {
  std::string Text;
  auto Line = [&Text](const char *Format, auto... Values) {
    Text += formatv(Format, Values...).str() + "\n";
  };
  bool Enters = Run.Kind == RunKind::Enter;
  unsigned Operand = scratchCount(Run.Kind);
  StringRef Thread = Run.Tracker ? "$3" : Chunk;
  unsigned Cell = Operand++;
  unsigned Rseq = Operand++;
  // The tracker's two fields are memory operands of their own.
  unsigned Call = Enters ? Operand++ : 0;
  unsigned Caller = Run.Tracker ? Operand++ : 0;

  // Its own section, in the function's group, so the linker can drop both.
  Text +=
      ".pushsection .data.rel.ro.lstrace, \"aw?\", @progbits, unique, ${:uid}\n"
      ".p2align 5\n10: .long 0, 0\n.quad 11f, 12f - 11f, 13f\n.popsection\n";
  // A cell that is new, or that is for the other clock, has another size.
  Line("movl ${0}, {1}\ncmpb $${2}, {3}\njne 13f", Cell, Outcome32, Size / 4,
       Outcome8);
  auto Arm = [&](StringRef Descriptor) {
    Line("movq ${0}, {1}\nmovq {2}, %fs:{3}({1})", Rseq, Chunk, Descriptor,
         LSTRACE_RSEQ_DESCRIPTOR);
  };
  Line("leaq 10b(%rip), {0}", Used);
  Arm(Used);
  Line("11: movq " LSTRACE_HOOK_PREFIX "thread@gottpoff(%rip), {0}", Thread);
  Line("movq %fs:{0}({1}), {2}", LSTRACE_THREAD_CHUNK, Thread, Chunk);
  Line("movl {0}({1}), {2}\naddl $${3}, {2}", LSTRACE_CHUNK_USED, Chunk, Used32,
       Size);
  Line("cmpl {0}({1}), {2}\nja 13f", LSTRACE_CHUNK_SIZE, Chunk, Used32);
  int Offset = -Size;
  auto Put = [&](const Twine &Register, int Bytes) {
    Line("mov {0}, {1}({2},{3})", Register.str(), Offset, Chunk, Used);
    Offset += Bytes;
  };
  Put(Outcome32, 4);
  if (Enters) {
    Line("movq %fs:{0}({1}), {2}\nmovq {2}, ${3}", LSTRACE_THREAD_CURRENT,
         Thread, Token, Caller);
    Put(Token, 8);
    Line("movq {0}({1}), {2}", LSTRACE_CHUNK_BASE, Chunk, Token);
  }
  for (Value *Each : Values)
    Put("$" + Twine(Operand++), int(Each->getType()->getIntegerBitWidth() / 8));
  Line("movl {0}, {1}({2})\n12:", Used32, LSTRACE_CHUNK_USED, Chunk);
  if (Enters)
    Line("leaq {0}({1},{2}), {2}\nmovq {2}, ${3}", -Size, Token, Used, Call);
  else if (Run.Kind == RunKind::Leave)
    Line("movq ${0}, {1}", Caller, Used);
  if (Run.Tracker)
    Line("movq {0}, %fs:{1}({2})", Used, LSTRACE_THREAD_CURRENT, Thread);
  if (Disarms)
    Arm("$$0");
  // The abort address must follow the signature.
  Line("movl $${0}, {1}", LSTRACE_RSEQ_SIGNATURE, Outcome32);
  return Text + "13:";
}

} // namespace

unsigned maxInlineValues(RunKind Kind) {
  // Three more may hold the frame's addresses, and two the tracker's fields.
  constexpr unsigned Registers = 13;
  return Registers - scratchCount(Kind) - (Kind == RunKind::Record ? 0 : 2);
}

Value *emitInlineAppend(IRBuilderBase &Builder, const PlannedRun &Run,
                        RunPlace Place, ArrayRef<Value *> Values,
                        Value *Ticks) {
  SmallVector<Value *> Fields(Values);
  if (Ticks)
    Fields.push_back(Ticks);
  int Size = int(Run.size() + (Ticks ? sizeof(uint64_t) : 0));
  SmallVector<Value *> Inputs = {
      Place.Cell,
      Builder.CreatePtrAdd(
          Place.Unit, Builder.getInt64(offsetof(format::Module, RseqOffset)))};
  if (Run.Kind == RunKind::Enter)
    Inputs.push_back(Run.Tracker);
  if (Run.Tracker)
    Inputs.push_back(Builder.CreatePtrAdd(
        Run.Tracker, Builder.getInt64(LSTRACE_TRACKER_CALLER)));
  append_range(Inputs, Fields);

  unsigned Scratch = scratchCount(Run.Kind);
  std::string Constraints;
  for (unsigned Index = 0; Index < Scratch; ++Index)
    Constraints += "=&r,";
  SmallVector<Type *> InputTypes;
  for (Value *Input : Inputs) {
    Constraints += Input->getType()->isPointerTy() ? "*m," : "r,";
    InputTypes.push_back(Input->getType());
  }
  Constraints += "~{memory},~{flags}";

  Type *Outputs = StructType::get(
      Builder.getContext(), SmallVector<Type *>(Scratch, Builder.getInt64Ty()));
  CallInst *Append = unsanitized(Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Outputs, InputTypes, false),
          assemblyFor(Run, Fields, Size,
                      mayBeUnloaded(*Builder.GetInsertBlock()->getModule())),
          Constraints, /*hasSideEffects=*/true),
      Inputs));
  for (auto [Index, Input] : enumerate(Inputs))
    if (Input->getType()->isPointerTy())
      Append->addParamAttr(
          Index,
          Attribute::get(Builder.getContext(), Attribute::ElementType,
                         Builder.getIntNTy(Input == Place.Cell ? 32 : 64)));
  Append->setDoesNotThrow();
  Append->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  return Builder.CreateICmpNE(Builder.CreateExtractValue(Append, 0),
                              Builder.getInt64(LSTRACE_RSEQ_SIGNATURE));
}

} // namespace lstrace
