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
// descriptor and then the header, so it is 0 only after a commit.
constexpr StringLiteral Failed = "$0", Failed32 = "${0:k}", Failed8 = "${0:b}";
constexpr StringLiteral Chunk = "$1";
constexpr StringLiteral Used = "$2", Used32 = "${2:k}";
constexpr StringLiteral Thread = "$3";
constexpr StringLiteral Token = "$4";

unsigned scratchCount(RunKind Kind) { return Kind == RunKind::Enter ? 5 : 3; }

/// The kernel reads an armed descriptor at the thread's next preemption, by
/// which time a library may have been unloaded.
bool mayBeUnloaded(const Module &M) {
  return M.getPICLevel() != PICLevel::NotPIC &&
         M.getPIELevel() == PIELevel::Default;
}

std::string assemblyFor(const PlannedRun &Run, bool Disarms) {
  std::string Text;
  auto Line = [&Text](const char *Format, auto... Values) {
    Text += formatv(Format, Values...).str() + "\n";
  };
  auto LoadRseqOffset = [&] {
    Line("movq __rseq_offset@GOTPCREL(%rip), {0}\nmovq ({0}), {0}", Chunk);
  };
  auto LoadThread = [&](StringRef Into) {
    Line("movq {0}thread@gottpoff(%rip), {1}", LSTRACE_HOOK_PREFIX, Into);
  };
  bool Enters = Run.Kind == RunKind::Enter;
  unsigned Operand = scratchCount(Run.Kind);
  unsigned Cell = Operand++;
  // The tracker's two fields are memory operands of their own.
  unsigned Call = Enters ? Operand++ : 0;
  unsigned Caller = Run.Tracker ? Operand++ : 0;
  int Size = int(Run.size());

  // Its own section, in the function's group, so the linker can drop both.
  Text +=
      ".pushsection .data.rel.ro.lstrace, \"aw?\", @progbits, unique, ${:uid}\n"
      ".p2align 5\n10: .long 0, 0\n.quad 11f, 12f - 11f, 13f\n.popsection\n";
  LoadRseqOffset();
  Line("leaq 10b(%rip), {0}\nmovq {0}, %fs:{1}({2})", Failed,
       LSTRACE_RSEQ_DESCRIPTOR, Chunk);
  Text += "11:\n";
  LoadThread(Enters ? Thread : Chunk);
  Line("movq %fs:{0}({1}), {2}", LSTRACE_THREAD_CHUNK, Enters ? Thread : Chunk,
       Chunk);
  Line("movl ${0}, {1}\ncmpb $${2}, {3}\njne 13f", Cell, Failed32, Size / 4,
       Failed8);
  Line("movl {0}({1}), {2}\naddl $${3}, {2}", LSTRACE_CHUNK_USED, Chunk, Used32,
       Size);
  Line("cmpl {0}({1}), {2}\nja 13f", LSTRACE_CHUNK_SIZE, Chunk, Used32);
  int Offset = -Size;
  auto Put = [&](const Twine &Register, int Bytes) {
    Line("mov {0}, {1}({2},{3})", Register.str(), Offset, Chunk, Used);
    Offset += Bytes;
  };
  Put(Failed32, 4);
  if (Enters) {
    Line("movq %fs:{0}({1}), {2}\nmovq {2}, ${3}", LSTRACE_THREAD_CURRENT,
         Thread, Token, Caller);
    Put(Token, 8);
    Line("movq {0}({1}), {2}", LSTRACE_CHUNK_BASE, Chunk, Token);
  }
  for (size_t Index = 0; Index < Run.Wide.size() + Run.Narrow.size(); ++Index)
    Put("$" + Twine(Operand++), Index < Run.Wide.size() ? 8 : 4);
  Line("movl {0}, {1}({2})", Used32, LSTRACE_CHUNK_USED, Chunk);
  Text += "12:\n";
  if (Enters) {
    Line("leaq {0}({1},{2}), {1}\nmovq {1}, ${3}", -Size, Token, Used, Call);
    Line("movq {0}, %fs:{1}({2})", Token, LSTRACE_THREAD_CURRENT, Thread);
  } else if (Run.Kind == RunKind::Leave) {
    LoadThread(Chunk);
    Line("movq ${0}, {1}\nmovq {1}, %fs:{2}({3})", Caller, Used,
         LSTRACE_THREAD_CURRENT, Chunk);
  }
  Line("xorl {0}, {0}", Failed32);
  if (Disarms) {
    LoadRseqOffset();
    Line("movq {0}, %fs:{1}({2})", Failed, LSTRACE_RSEQ_DESCRIPTOR, Chunk);
  }
  // The abort address must follow the signature, here inside a no-op.
  Line("nopl {0}(%rax)", LSTRACE_RSEQ_SIGNATURE);
  return Text + "13:";
}

} // namespace

Value *emitInlineAppend(IRBuilderBase &Builder, const PlannedRun &Run,
                        Value *Cell, ArrayRef<Value *> Values) {
  SmallVector<Value *> Inputs = {Cell};
  if (Run.Kind == RunKind::Enter)
    Inputs.push_back(Run.Tracker);
  if (Run.Tracker)
    Inputs.push_back(Builder.CreatePtrAdd(
        Run.Tracker, Builder.getInt64(LSTRACE_TRACKER_CALLER)));
  size_t InMemory = Inputs.size();
  append_range(Inputs, Values);

  unsigned Scratch = scratchCount(Run.Kind);
  std::string Constraints;
  for (unsigned Index = 0; Index < Scratch + Inputs.size(); ++Index)
    Constraints += Index < Scratch              ? "=&r,"
                   : Index < Scratch + InMemory ? "*m,"
                                                : "r,";
  Constraints += "~{memory},~{flags}";

  Type *Outputs = StructType::get(
      Builder.getContext(), SmallVector<Type *>(Scratch, Builder.getInt64Ty()));
  SmallVector<Type *> InputTypes(
      map_range(Inputs, [](Value *V) { return V->getType(); }));
  CallInst *Append = unsanitized(Builder.CreateCall(
      InlineAsm::get(
          FunctionType::get(Outputs, InputTypes, false),
          assemblyFor(Run,
                      mayBeUnloaded(*Builder.GetInsertBlock()->getModule())),
          Constraints, /*hasSideEffects=*/true),
      Inputs));
  for (unsigned Index = 0; Index < InMemory; ++Index)
    Append->addParamAttr(
        Index,
        Attribute::get(Builder.getContext(), Attribute::ElementType,
                       Index ? Builder.getInt64Ty() : Builder.getInt32Ty()));
  Append->setDoesNotThrow();
  Append->setMemoryEffects(MemoryEffects::inaccessibleOrArgMemOnly());
  return Builder.CreateIsNotNull(Builder.CreateExtractValue(Append, 0));
}

} // namespace lstrace
