// The lowering's side of AArch64.
#include "lowering/Machine.h"

#include "format/Append-aarch64.h"

#include "llvm/IR/Module.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using lstrace::format::RunKind;

namespace lstrace {
namespace {

// The scratch registers, which are the statement's outputs. The first holds the
// header, and 0 after a failure.
constexpr StringLiteral Header = "${0:w}";
constexpr StringLiteral Thread = "$1", Chunk = "$2";
constexpr StringLiteral Used = "$3", Used32 = "${3:w}";
constexpr StringLiteral End = "$4", End32 = "${4:w}";
constexpr StringLiteral Token = "$5";

unsigned scratchCount(RunKind Kind) {
  return 5 + (Kind == RunKind::Enter || Kind == RunKind::Nodes);
}

std::string assemblyFor(const RecordShape &Run, ArrayRef<Value *> Values,
                        int64_t CellOffset, const Module &M) {
  std::string Text;
  auto Line = [&Text](const char *Format, auto... Values) {
    Text += formatv(Format, Values...).str() + "\n";
  };
  int Size = int(Run.Size);
  unsigned Operand = scratchCount(Run.Kind);
  unsigned Rseq = Operand++, Cells = Operand++;
  unsigned Tracker = Run.Tracker ? Operand++ : 0;

  // clang-format off
  Text += DescriptorSection.str() + LSTRACE_QUOTED(LSTRACE_APPEND_DESCRIPTOR) "\n.popsection\n";
  // A cell that is new has another size. The next load takes its address from
  // that test, so it cannot be made before the cell was seen to be set.
  Line("ldr {0}, [${1}, {2}]\nand {3}, {0}, 0xff\nsub {3}, {3}, {4}\ncbz {3}, 15f",
       Header, Cells, CellOffset, Used32, Size / 4);
  // The way out lies behind that branch, so an append needs no other to pass it.
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_SIGNATURE) "\n13: mov {0}, 0\nb 14f\n15:", Header);
  Line("ldrsw {0}, [${1}, {0}]\nmrs {2}, tpidr_el0", Used, Rseq, Thread);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_ARM({0}, {1}, {2})), Chunk, Used, Thread);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_BEGIN({0}, {1})), Thread, Chunk);
  if (Run.ChecksClock)
    Line(LSTRACE_QUOTED(LSTRACE_APPEND_RESERVE_UNLESS_DUE({0}, {1}, {2}, {3}, {4}, {5}, 13b)), Size, Thread, Chunk, Used32, End32, End);
  else
    Line(LSTRACE_QUOTED(LSTRACE_APPEND_RESERVE({0}, {1}, {2}, {3}, {4}, 13b)), Size, Chunk, Used32, End32, End);
  int Offset = -Size;
  auto Put = [&](const Twine &Register, int Bytes) {
    Line("stur {0}, [{1}, {2}]", Register.str(), End, Offset);
    Offset += Bytes;
  };
  Put(Header, 4);
  if (Run.Kind == RunKind::Enter) {
    Line("ldr {0}, [{1}, {2}]", Token, Thread, LSTRACE_THREAD_CURRENT);
    Line("str {0}, [${1}, {2}]", Token, Tracker, LSTRACE_TRACKER_CALLER);
    Put(Token, 8);
    Line("ldr {0}, [{1}, {2}]", Token, Chunk, LSTRACE_CHUNK_BASE);
  }
  for (Value *Each : Values) {
    bool IsWide = Each->getType()->isIntegerTy(64);
    Put("${" + Twine(Operand++) + (IsWide ? ":x}" : ":w}"), IsWide ? 8 : 4);
  }
  if (Run.Kind == RunKind::Nodes)
    Line("ldr {0}, [{1}, {2}]\nadd {0}, {0}, {3}\nsub {0}, {0}, {4}", Token, Chunk, LSTRACE_CHUNK_BASE, Used, Size);
  Line(LSTRACE_QUOTED(LSTRACE_APPEND_COMMIT({0}, {1})), Chunk, Used32);
  if (Run.Kind == RunKind::Enter)
    Line("add {0}, {0}, {1}\nsub {0}, {0}, {2}\nstr {0}, [${3}, {4}]", Used, Token, Size, Tracker, LSTRACE_TRACKER_CALL);
  else if (Run.Kind == RunKind::Leave)
    Line("ldr {0}, [${1}, {2}]", Used, Tracker, LSTRACE_TRACKER_CALLER);
  if (Run.Tracker)
    Line("str {0}, [{1}, {2}]", Used, Thread, LSTRACE_THREAD_CURRENT);
  if (!staysArmed(M)) {
    Line("ldrsw {0}, [${1}]\nmrs {2}, tpidr_el0", Used, Rseq, Thread);
    Line(LSTRACE_QUOTED(LSTRACE_APPEND_SET_DESCRIPTOR(xzr, {0}, {1})), Used, Thread);
  }
  Text += "14:\n";
  // clang-format on
  return Text;
}

class AArch64 final : public Machine {
  unsigned maxInlineValues(RunKind Kind) const override {
    // The others are reserved, or hold the frame's addresses and the module's.
    constexpr unsigned Registers = 20;
    return Registers - scratchCount(Kind);
  }

  InlineAppend emitInlineAppend(IRBuilderBase &Builder, const RecordShape &Run,
                                RunPlace Place,
                                ArrayRef<Value *> Values) const override {
    const Module &M = *Builder.GetInsertBlock()->getModule();
    Value *Rseq = rseqOffsetIn(Builder, Place);
    // As far as a load reaches. Nearby cells share the register.
    constexpr int64_t Reach = 16 << 10;
    int64_t Distance =
        Place.Cell->getPointerOffsetFrom(Rseq, M.getDataLayout()).value_or(0);
    int64_t CellOffset = Distance % Reach;
    SmallVector<Value *> Inputs = {
        Rseq, Builder.CreatePtrAdd(Place.Cell, Builder.getInt64(-CellOffset))};
    if (Run.Tracker)
      Inputs.push_back(Run.Tracker);
    append_range(Inputs, Values);
    CallInst *Append =
        emitAssembly(Builder, assemblyFor(Run, Values, CellOffset, M),
                     scratchCount(Run.Kind), Inputs, /*PointerConstraint=*/"r");
    return {Builder.CreateIsNull(Builder.CreateTrunc(
                Builder.CreateExtractValue(Append, 0), Builder.getInt32Ty())),
            Run.Kind == RunKind::Nodes ? Builder.CreateExtractValue(Append, 5)
                                       : nullptr};
  }

  void emitClockNote(IRBuilderBase &Builder, ClockNote Note) const override {
    // clang-format off
    std::string Text = LSTRACE_QUOTED(mrs $0, tpidr_el0; LSTRACE_FIND_THREAD($0, $1););
    std::string Ticket = std::to_string(Note.Ticket);
    if (!isUInt<12>(Note.Ticket) || Note.Is == ClockNote::GiveTicket) {
      Text += formatv("mov $1, {0};", Note.Ticket & 0xffff);
      if (Note.Ticket >> 16)
        Text += formatv("movk $1, {0}, lsl 16;", Note.Ticket >> 16);
      Ticket = "${1:w}";
    }
    Text += Note.Is == ClockNote::MakeDue
        ? LSTRACE_QUOTED(str wzr, [$0, LSTRACE_THREAD_CLOCK_DUE])
        : Note.Is == ClockNote::GiveTicket
        ? LSTRACE_QUOTED(str ${1:w}, [$0, LSTRACE_THREAD_TICKET])
        // The ticket is the upper half of one word with it.
        : LSTRACE_QUOTED(ldp ${2:w}, ${3:w}, [$0, LSTRACE_THREAD_CLOCK_DUE]; cmp ${3:w},) + Ticket +
          LSTRACE_QUOTED(; csel ${2:w}, ${2:w}, wzr, eq; str $2, [$0, LSTRACE_THREAD_CLOCK_DUE]);
    // clang-format on
    emitAssembly(Builder, Text,
                 /*Scratch=*/Note.Is == ClockNote::TakeTicket ? 4 : 2);
  }
};

} // namespace

const Machine &Machine::aarch64() {
  static const AArch64 Instance;
  return Instance;
}

} // namespace lstrace
