#include "lowering/RunTable.h"

#include "format/TableCodec.h"
#include "lowering/Machine.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {

RunTable::RunTable(Module &M)
    : M(M),
      Placeholder(new GlobalVariable(M, Type::getInt8Ty(M.getContext()), false,
                                     GlobalValue::ExternalLinkage, nullptr)) {}

RunPlace RunTable::add(const format::Run &Run, Timing Timed, uint8_t Role) {
  std::string Encoded;
  format::encode(Run, Encoded);
  auto [Known, IsNew] =
      Indices.try_emplace(Encoded + char(Timed), Cells.size());
  if (IsNew) {
    uint32_t Size = Run.Size + (Timed == Timing::Always ? sizeof(uint64_t) : 0);
    Cells.push_back(
        format::recordHeader(Cells.size(), Size) | format::CellIsNew |
        (Timed == Timing::WithClockCalls ? format::CellIsTimed : 0));
    Roles.push_back(Role);
    EncodedRuns += Encoded;
  }
  IRBuilder<> Folder(M.getContext());
  return {
      cast<Constant>(Folder.CreatePtrAdd(
          Placeholder, Folder.getInt64(sizeof(format::Module) +
                                       sizeof(format::Cell) * Known->second))),
      Placeholder};
}

void RunTable::finish(StringRef Symbols) {
  if (!Cells.empty())
    Placeholder->replaceAllUsesWith(createModule(Symbols));
  Placeholder->eraseFromParent();
}

GlobalVariable *RunTable::createModule(StringRef Symbols) {
  std::string Table(sizeof(uint64_t), '\0');
  Table += Symbols;
  format::encode(Cells.size(), Table);
  Table += EncodedRuns;
  support::endian::write64le(
      Table.data(), xxh3_64bits(StringRef(Table).drop_front(sizeof(uint64_t))));

  LLVMContext &Context = M.getContext();
  auto Private = [&](Constant *Value, bool IsConstant, StringRef Name) {
    return new GlobalVariable(M, Value->getType(), IsConstant,
                              GlobalValue::PrivateLinkage, Value, Name);
  };
  Type *Int32 = Type::getInt32Ty(Context);
  return Private(
      ConstantStruct::getAnon(
          {Private(
               ConstantDataArray::getString(Context, Table, /*AddNull=*/false),
               true, "lstrace.table"),
           ConstantInt::get(Int32, Table.size()),
           ConstantInt::get(Int32, Cells.size()), ConstantInt::get(Int32, 0),
           ConstantInt::get(Int32, staysArmed(M)),
           ConstantDataArray::get(Context, Cells),
           ConstantDataArray::get(Context, Roles)}),
      false, "lstrace.module");
}

} // namespace lstrace
