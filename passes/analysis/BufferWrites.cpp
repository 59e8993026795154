#include "analysis/BufferWrites.h"

#include "llvm/IR/Constants.h"
#include "llvm/IR/InstrTypes.h"

using namespace llvm;

namespace lstrace {

static const StringMap<BufferWrite> &writers() {
  using enum BufferWrite::Measure;
  static const StringMap<BufferWrite> Rows = {
      {"bzero", {Bytes, 0, 1}},
      {"explicit_bzero", {Bytes, 0, 1}},
      {"fgets", {Text, 0}},
      {"fread", {ElementsRead, 0, 2, 1}},
      {"getcwd", {Text, 0}},
      {"getrandom", {BytesRead, 0, 1}},
      {"inet_ntop", {Text, 2}},
      {"memcpy", {Bytes, 0, 2}},
      {"memmove", {Bytes, 0, 2}},
      {"mempcpy", {Bytes, 0, 2}},
      {"memset", {Bytes, 0, 2}},
      {"pread", {BytesRead, 1, 2}},
      {"pread64", {BytesRead, 1, 2}},
      {"qsort", {Elements, 0, 1, 2}},
      {"qsort_r", {Elements, 0, 1, 2}},
      {"read", {BytesRead, 1, 2}},
      {"readlink", {BytesRead, 1, 2}},
      {"recv", {BytesRead, 1, 2}},
      {"recvfrom", {BytesRead, 1, 2}},
      {"snprintf", {Printed, 0, 1}},
      {"sprintf", {Printed, 0}},
      {"stpcpy", {Text, 0}},
      {"stpncpy", {Bytes, 0, 2}},
      {"strcat", {Text, 0}},
      {"strcpy", {Text, 0}},
      {"strftime", {BytesRead, 0, 1}},
      {"strlcat", {Printed, 0, 2}},
      {"strlcpy", {Printed, 0, 2}},
      {"strncat", {Text, 0}},
      {"strncpy", {Bytes, 0, 2}},
      {"vsnprintf", {Printed, 0, 1}},
      {"vsprintf", {Printed, 0}},
  };
  return Rows;
}

std::optional<BufferWrite> bufferWriteOf(const Callee &Called,
                                         const CallBase &Call) {
  // With _FORTIFY_SOURCE, printing goes through functions that take the same
  // first arguments, and the others through inline ones.
  StringRef Name = Called.Name;
  if (Name.ends_with("printf_chk"))
    Name = Name.drop_back(strlen("_chk")).ltrim('_');
  Name.consume_back(".inline");
  auto Found = writers().find(Name);
  if (Found == writers().end() || !Called.Scope.empty())
    return std::nullopt;
  const BufferWrite &Write = Found->second;
  auto Has = [&](unsigned Argument, Type::TypeID Kind) {
    return Argument == BufferWrite::None ||
           (Argument < Call.arg_size() &&
            Call.getArgOperand(Argument)->getType()->getTypeID() == Kind);
  };
  // A function of the program's own may have the same name.
  const Function *Target = Call.getCalledFunction();
  bool FitsResult =
      Write.By == BufferWrite::Text        ? Call.getType()->isPointerTy()
      : Write.By >= BufferWrite::BytesRead ? Call.getType()->isIntegerTy()
                                           : true;
  if (!Target || Target->getName().starts_with("_Z") || !FitsResult ||
      (!Target->isDeclarationForLinker() &&
       !Target->hasFnAttribute(Attribute::AlwaysInline)) ||
      !Has(Write.Buffer, Type::PointerTyID) ||
      !Has(Write.Room, Type::IntegerTyID) ||
      !Has(Write.Stride, Type::IntegerTyID))
    return std::nullopt;
  return Write;
}

std::optional<uint64_t> constantRoomOf(const BufferWrite &Write,
                                       const CallBase &Call) {
  if (Write.Room == BufferWrite::None)
    return std::nullopt;
  uint64_t Room = 1;
  for (unsigned Argument : {Write.Room, Write.Stride}) {
    if (Argument == BufferWrite::None)
      continue;
    const auto *Factor = dyn_cast<ConstantInt>(Call.getArgOperand(Argument));
    if (!Factor)
      return std::nullopt;
    Room *= Factor->getZExtValue();
  }
  return Room;
}

} // namespace lstrace
