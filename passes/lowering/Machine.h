// All that the lowering knows of the processor. One file implements it for
// each.
#ifndef LSTRACE_PASSES_LOWERING_MACHINE_H
#define LSTRACE_PASSES_LOWERING_MACHINE_H

#include "lowering/RunTable.h"

/// The text of some assembly, with its macros expanded.
#define LSTRACE_QUOTED(...) LSTRACE_QUOTED_AS_IT_IS(__VA_ARGS__)
#define LSTRACE_QUOTED_AS_IT_IS(...) #__VA_ARGS__

namespace lstrace {

bool canAppendInline(const llvm::Module &M);

/// The kernel reads an armed descriptor at the thread's next preemption, by
/// which time a library may have been unloaded. Code that is compiled for a
/// program saves the cost of disarming: see format::Module::StaysArmed.
bool staysArmed(const llvm::Module &M);

/// Keeps the module's hook calls from the lazy binder, which would overwrite
/// registers that they keep. Call it once they have all been made.
void bindHooksEagerly(llvm::Module &M);

/// What an append must know of its record.
struct RecordShape {
  format::RunKind Kind;
  uint32_t Size;
  llvm::Value *Tracker = nullptr;
  /// It is left to the hook if the clock is due.
  bool ChecksClock = false;
};

struct InlineAppend {
  /// An i1 that is true if nothing was appended, and the hook must be called.
  llvm::Value *Failed;
  /// A format::Token, for a run of nodes.
  llvm::Value *Position = nullptr;
};

/// A write to format::ThreadCursor.
struct ClockNote {
  enum : uint8_t { MakeDue, GiveTicket, TakeTicket } Is;
  uint32_t Ticket = 0;
};

/// The code that it emits finds the thread anew each time, as a fiber or a
/// coroutine may have moved.
class Machine {
public:
  static const Machine &of(const llvm::Module &M);
  virtual ~Machine() = default;

  /// More could leave the register allocator with none to give.
  virtual unsigned maxInlineValues(format::RunKind Kind) const = 0;

  /// `Values` are the run's, as i64s and then i32s.
  virtual InlineAppend
  emitInlineAppend(llvm::IRBuilderBase &Builder, const RecordShape &Run,
                   RunPlace Place,
                   llvm::ArrayRef<llvm::Value *> Values) const = 0;

  virtual void emitClockNote(llvm::IRBuilderBase &Builder,
                             ClockNote Note) const = 0;

private:
  static const Machine &x86();
  static const Machine &aarch64();
};

// What the processors' files share.

/// A section of its own, in the function's group, so the linker can drop both.
inline constexpr llvm::StringLiteral DescriptorSection =
    ".pushsection .data.rel.ro.lstrace, \"aw?\", @progbits, unique, ${:uid}\n";

/// The address of format::Module::RseqOffset.
llvm::Value *rseqOffsetIn(llvm::IRBuilderBase &Builder, RunPlace Place);

/// Its outputs are `Scratch` registers of 64 bits. It writes only the runtime's
/// memory, and what its inputs point at.
llvm::CallInst *emitAssembly(llvm::IRBuilderBase &Builder, llvm::StringRef Text,
                             unsigned Scratch,
                             llvm::ArrayRef<llvm::Value *> Inputs = {},
                             llvm::StringRef PointerConstraint = "");

} // namespace lstrace

#endif
