// The lowering's side of x86-64.
#include "lowering/Machine.h"

#include "format/Append-x86_64.h"

#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/Module.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {
namespace {

// The scratch registers, which are the statement's outputs. The first holds the
// header, and only after a commit the signature.
constexpr StringLiteral Outcome32 = "${0:k}", Outcome8 = "${0:b}";
constexpr StringLiteral Chunk = "$1";
constexpr StringLiteral Used = "$2", Used32 = "${2:k}";
constexpr StringLiteral Position = "$3", Token = "$4";

/// A linked call's run keeps the thread's offset in the fourth.
unsigned scratchCount(RunKind Kind) {
  return 3 + (Kind != RunKind::Record) + (Kind == RunKind::Enter);
}

/// Whether the compiler's own assembly, around the sequence, is Intel's.
bool emitsIntelSyntax(const Module &M) {
  static const bool IsIntel = [&M] {
    std::string Failure;
    Triple Name(M.getTargetTriple());
    const Target *Found = TargetRegistry::lookupTarget("", Name, Failure);
    if (!Found)
      return false;
    std::unique_ptr<TargetMachine> Machine(
        Found->createTargetMachine(M.getTargetTriple(), "", "", {}, {}));
    return Machine->getMCAsmInfo()->getAssemblerDialect() ==
           InlineAsm::AD_Intel;
  }();
  return IsIntel;
}

std::string assemblyFor(const RecordShape &Run, ArrayRef<Value *> Values,
                        const Module &M) {
  int Size = int(Run.Size);
  std::string Text;
  auto Line = [&Text](const char *Format, auto... Values) {
    Text += formatv(Format, Values...).str() + "\n";
  };
  bool Enters = Run.Kind == RunKind::Enter;
  unsigned Operand = scratchCount(Run.Kind);
  StringRef Thread = Run.Tracker ? "$3" : Used;
  unsigned Cell = Operand++;
  unsigned Rseq = Operand++;
  // The tracker's two fields are memory operands of their own.
  unsigned Call = Enters ? Operand++ : 0;
  unsigned Caller = Run.Tracker ? Operand++ : 0;

  // clang-format off
  if (emitsIntelSyntax(M))
    Line(".att_syntax");
  Text += DescriptorSection.str() + LSTRACE_QUOTED(LSTRACE_APPEND_DESCRIPTOR) "\n.popsection\n";
  // A cell that is new has another size.
  Line("movl ${0}, {1}\ncmpb $${2}, {3}\njne 13f", Cell, Outcome32, Size / 4, Outcome8);
  Line("movslq ${0}, {1}", Rseq, Chunk);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_ARM({0}, {1})), Used, Chunk);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_BEGIN({0}, {1})), Thread, Chunk);
  if (Run.ChecksClock)
    Line(LSTRACE_QUOTED(LSTRACE_APPEND_CHECK_CLOCK({0}, {1}, {2}, 13f)), Thread, Chunk, Used32);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_RESERVE({0}, {1}, {2})), "$$" + std::to_string(Size), Chunk, Used32);
  Line(LSTRACE_QUOTED(LSTRACE_FETCH_AHEAD({0}, {1})), Chunk, Used);
  int Offset = -Size;
  auto Put = [&](const Twine &Register, int Bytes) {
    Line("mov {0}, {1}({2},{3})", Register.str(), Offset, Chunk, Used);
    Offset += Bytes;
  };
  Put(Outcome32, 4);
  if (Enters) {
    Line(LSTRACE_QUOTED(movq LSTRACE_CURRENT_CALL({0}), {1}), Thread, Token);
    Line("movq {0}, ${1}", Token, Caller);
    Put(Token, 8);
    Line("movq {0}({1}), {2}", LSTRACE_CHUNK_BASE, Chunk, Token);
  }
  for (Value *Each : Values)
    Put("$" + Twine(Operand++), int(Each->getType()->getIntegerBitWidth() / 8));
  if (Run.Kind == RunKind::Nodes)
    Line("movq {0}({1}), {2}\nleaq {3}({2},{4}), {2}", LSTRACE_CHUNK_BASE, Chunk, Position, -Size, Used);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_COMMIT({0}, {1})), Chunk, Used32);
  if (Enters)
    Line("leaq {0}({1},{2}), {2}\nmovq {2}, ${3}", -Size, Token, Used, Call);
  else if (Run.Kind == RunKind::Leave)
    Line("movq ${0}, {1}", Caller, Used);
  if (Run.Tracker)
    Line(LSTRACE_QUOTED(movq {0}, LSTRACE_CURRENT_CALL({1})), Used, Thread);
  if (!staysArmed(M)) {
    Line("movslq ${0}, {1}", Rseq, Chunk);
    Line(LSTRACE_QUOTED(LSTRACE_APPEND_SET_DESCRIPTOR({0}, {1})), "$$0", Chunk);
  }
  // clang-format on
  // The abort address must follow the signature.
  Line("movl $${0}, {1}", LSTRACE_RSEQ_SIGNATURE, Outcome32);
  return Text + (emitsIntelSyntax(M) ? "13:\n.intel_syntax noprefix" : "13:");
}

class X86 final : public Machine {
  unsigned maxInlineValues(RunKind Kind) const override {
    // Three more may hold the frame's addresses, and two the tracker's fields.
    constexpr unsigned Registers = 13;
    return Registers - scratchCount(Kind) -
           (format::takesTracker(Kind) ? 2 : 0);
  }

  InlineAppend emitInlineAppend(IRBuilderBase &Builder, const RecordShape &Run,
                                RunPlace Place,
                                ArrayRef<Value *> Values) const override {
    SmallVector<Value *> Inputs = {Place.Cell, rseqOffsetIn(Builder, Place)};
    if (Run.Kind == RunKind::Enter)
      Inputs.push_back(Run.Tracker);
    if (Run.Tracker)
      Inputs.push_back(Builder.CreatePtrAdd(
          Run.Tracker, Builder.getInt64(LSTRACE_TRACKER_CALLER)));
    append_range(Inputs, Values);
    CallInst *Append = emitAssembly(
        Builder,
        assemblyFor(Run, Values, *Builder.GetInsertBlock()->getModule()),
        scratchCount(Run.Kind), Inputs, /*PointerConstraint=*/"*m");
    for (auto [Index, Input] : enumerate(Inputs))
      if (Input->getType()->isPointerTy())
        Append->addParamAttr(
            Index, Attribute::get(Builder.getContext(), Attribute::ElementType,
                                  Builder.getIntNTy(Index < 2 ? 32 : 64)));
    return {Builder.CreateICmpNE(Builder.CreateExtractValue(Append, 0),
                                 Builder.getInt64(LSTRACE_RSEQ_SIGNATURE)),
            Run.Kind == RunKind::Nodes ? Builder.CreateExtractValue(Append, 3)
                                       : nullptr};
  }

  void emitClockNote(IRBuilderBase &Builder, ClockNote Note) const override {
    // clang-format off
    std::string Text = LSTRACE_QUOTED(LSTRACE_FIND_THREAD($0););
    std::string Ticket = formatv("$${0}, {1}", Note.Ticket, LSTRACE_QUOTED(LSTRACE_TICKET($0)));
    Text += Note.Is == ClockNote::MakeDue ? LSTRACE_QUOTED(movl $$0, LSTRACE_CLOCK_DUE($0))
        : Note.Is == ClockNote::GiveTicket ? "movl " + Ticket
        // The ticket is the upper half of one word with it.
        : "subl " + Ticket + LSTRACE_QUOTED(; jz 14f; movq $$0, LSTRACE_CLOCK_DUE($0); 14:);
    // clang-format on
    if (emitsIntelSyntax(*Builder.GetInsertBlock()->getModule()))
      Text = ".att_syntax\n" + Text + "\n.intel_syntax noprefix";
    emitAssembly(Builder, Text, /*Scratch=*/1);
  }
};

} // namespace

const Machine &Machine::x86() {
  static const X86 Instance;
  return Instance;
}

} // namespace lstrace
