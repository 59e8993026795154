// Turns a part's bytes into assembly.
#ifndef LSTRACE_CODEMAP_DISASSEMBLER_H
#define LSTRACE_CODEMAP_DISASSEMBLER_H

#include "codemap/CodeMap.h"

#include <memory>

namespace lstrace {

struct MachineInstruction {
  uint64_t Address;
  std::string Text;
  /// The part that a jump or call goes into, if it is another one.
  llvm::StringRef Target;
};

class Disassembler {
public:
  /// `Functions` gives the names of the targets, and must outlive it.
  Disassembler(const llvm::object::ObjectFile &Binary,
               llvm::ArrayRef<MappedFunction> Functions);
  Disassembler(const Disassembler &) = delete;

  llvm::Expected<std::vector<MachineInstruction>> decode(const CodePart &Part);

private:
  static const char *noteOperand(void *Self, uint64_t Value, uint64_t *Kind,
                                 uint64_t Address, const char **Comment);

  std::unique_ptr<void, void (*)(void *)> Context;
  std::map<uint64_t, const CodePart *> PartsByAddress;
  /// Of the instruction that was decoded last.
  const CodePart *Target = nullptr;
};

} // namespace lstrace

#endif
