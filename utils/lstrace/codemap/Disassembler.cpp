#include "codemap/Disassembler.h"

#include "llvm-c/Disassembler.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/TargetSelect.h"

using namespace llvm;

namespace lstrace {

Disassembler::Disassembler(const object::ObjectFile &Binary,
                           ArrayRef<MappedFunction> Functions)
    : Context(nullptr, LLVMDisasmDispose) {
  InitializeAllTargetInfos();
  InitializeAllTargetMCs();
  InitializeAllDisassemblers();
  Triple Name = Binary.makeTriple();
  Context.reset(LLVMCreateDisasmCPUFeatures(Name.str().c_str(), "",
                                            Name.isAArch64() ? "+all" : "",
                                            this, 0, nullptr, noteOperand));
  // An object file's targets are not filled in yet.
  if (!Binary.isRelocatableObject())
    for (const MappedFunction &Function : Functions)
      for (const CodePart &Part : Function.Parts)
        if (Part.Size)
          PartsByAddress.try_emplace(Part.Address, &Part);
}

const char *Disassembler::noteOperand(void *Opaque, uint64_t Value,
                                      uint64_t *Kind, uint64_t,
                                      const char **Comment) {
  auto &Self = *static_cast<Disassembler *>(Opaque);
  auto Above = Self.PartsByAddress.upper_bound(Value);
  if (*Kind == LLVMDisassembler_ReferenceType_In_Branch &&
      Above != Self.PartsByAddress.begin()) {
    const CodePart *Part = std::prev(Above)->second;
    if (Value - Part->Address < Part->Size)
      Self.Target = Part;
  }
  *Kind = LLVMDisassembler_ReferenceType_InOut_None;
  *Comment = nullptr;
  return nullptr;
}

Expected<std::vector<MachineInstruction>>
Disassembler::decode(const CodePart &Part) {
  if (!Context)
    return createStringError("LLVM has no disassembler for its processor");
  Expected<StringRef> Section = Part.Section.getContents();
  if (!Section)
    return Section.takeError();
  StringRef Code =
      Section->substr(Part.Address - Part.Section.getAddress(), Part.Size);
  if (Code.size() != Part.Size)
    return createStringError("it does not hold the code of " + Part.Symbol);

  std::vector<MachineInstruction> Decoded;
  for (uint64_t Address = Part.Address; !Code.empty();) {
    char Line[256];
    Target = nullptr;
    size_t Length = LLVMDisasmInstruction(
        Context.get(), const_cast<uint8_t *>(Code.bytes_begin()), Code.size(),
        Address, Line, sizeof Line);
    std::string Text = Length ? StringRef(Line).trim().str()
                              : ".byte 0x" + toHex(Code.take_front(), true);
    std::ranges::replace(Text, '\t', ' ');
    bool Leaves = Target && Target->Address != Part.Address;
    Decoded.push_back({Address, Text, Leaves ? Target->Symbol : ""});
    Length = std::max<size_t>(Length, 1);
    Code = Code.drop_front(Length);
    Address += Length;
  }
  return Decoded;
}

} // namespace lstrace
