// Lets an entry or a return go by the thread's last reading of the clock, where
// nothing has run since but traced code that appends as it goes. The bytes that
// were appended then bound the time. docs/reference/runtime.md has the rule.
#ifndef LSTRACE_PASSES_LOWERING_CLOCKREADS_H
#define LSTRACE_PASSES_LOWERING_CLOCKREADS_H

#include "lowering/Machine.h"

namespace lstrace {

class ClockReads {
public:
  /// Before any function is lowered.
  explicit ClockReads(const llvm::Module &M);

  struct Note {
    llvm::Instruction *Next;
    ClockNote What;
  };
  /// Gives runs Timing::WhenDue. Returns what must go into the code for that.
  std::vector<Note> plan(llvm::Function &F,
                         llvm::MutableArrayRef<PlannedRun> Runs) const;

  /// What a function knows of the time that has passed before its entry.
  enum class Entry : uint8_t { Unknown, ByTicket, Accounted };
  /// Nothing for a call that may take any time unseen.
  std::optional<Entry> entryOfCallee(const llvm::Instruction &I) const;

private:
  /// The functions that make the clock due wherever time may pass unseen.
  llvm::DenseSet<const llvm::Function *> Noting;
  /// Those of them whose callers can count on that, and the functions of other
  /// files, which are asked by a ticket.
  llvm::DenseMap<const llvm::Function *, Entry> Trusted;
};

} // namespace lstrace

#endif
