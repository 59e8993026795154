// The part of SymbolTable that lays out the types that have no parts.
#include "metadata/SymbolTable.h"
#include "types/DebugTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/APSInt.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"
#include "llvm/IR/TypeFinder.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm::dwarf;
using namespace lstrace::format;
using llvm::cast, llvm::DIBasicType, llvm::DICompositeType;

namespace lstrace {

using format::TypeKind;

/// The debug info does not say whether a `long double`, or a half of a complex
/// number of 32 bytes, is an x87 or an IEEE one. The module's code does.
static SymbolTable::WideFloats findWideFloats(const llvm::Module &M) {
  if (!llvm::Triple(M.getTargetTriple()).isX86())
    return {TypeKind::Float, TypeKind::Float};
  llvm::SmallPtrSet<llvm::Type *, 32> Used;
  auto Use = [&](llvm::Type *Each) {
    while (Each->isArrayTy())
      Each = Each->getArrayElementType();
    Used.insert(Each);
  };
  llvm::TypeFinder Structs;
  Structs.run(M, /*onlyNamed=*/false);
  for (llvm::StructType *Struct : Structs) {
    Use(Struct);
    llvm::for_each(Struct->elements(), Use);
  }
  for (const llvm::Function &F : M)
    for (const llvm::Instruction &I : instructions(F)) {
      if (const auto *Slot = llvm::dyn_cast<llvm::AllocaInst>(&I))
        Use(Slot->getAllocatedType());
      llvm::for_each(I.operand_values(),
                     [&](const llvm::Value *Each) { Use(Each->getType()); });
    }
  llvm::Type *X87 = llvm::Type::getX86_FP80Ty(M.getContext());
  llvm::Type *Quad = llvm::Type::getFP128Ty(M.getContext());
  auto HasPair = [&](llvm::Type *Half) {
    return Used.contains(llvm::StructType::get(Half, Half));
  };
  TypeKind LongDouble = Used.contains(Quad) && !Used.contains(X87)
                            ? TypeKind::Float
                            : TypeKind::X87Float;
  if (!HasPair(Quad))
    return {LongDouble, HasPair(X87) ? TypeKind::X87Float : LongDouble};
  return {LongDouble, HasPair(X87) ? TypeKind::Opaque : TypeKind::Float};
}

const SymbolTable::WideFloats &SymbolTable::wideFloats() {
  if (!Floats)
    Floats = findWideFloats(M);
  return *Floats;
}

Type SymbolTable::describeBasic(const DIBasicType &Basic) {
  uint64_t Size = sizeOf(&Basic);
  switch (Basic.getEncoding()) {
  case DW_ATE_boolean:
    return plain(TypeKind::Bool, Size);
  case DW_ATE_float:
    if (Basic.getName() == "__bf16")
      return plain(TypeKind::BFloat, Size);
    return plain(Size == 16 && !Basic.getName().contains("128")
                     ? wideFloats().LongDouble
                     : TypeKind::Float,
                 Size);
  case DW_ATE_complex_float: {
    TypeId Half = intern(plain(
        Size == 32 ? wideFloats().HalfOfComplex : TypeKind::Float, Size / 2));
    Type Pair = plain(TypeKind::Struct, Size);
    Pair.Members = {{string("real"), Half, 0, 0},
                    {string("imag"), Half, 4 * Size, 0}};
    return Pair;
  }
  case DW_ATE_signed:
  case DW_ATE_signed_char:
    return plain(Basic.getName() == "char" ? TypeKind::Char : TypeKind::Signed,
                 Size);
  case DW_ATE_unsigned:
  case DW_ATE_unsigned_char:
  case DW_ATE_UTF:
    return plain(
        Basic.getName() == "char" ? TypeKind::Char : TypeKind::Unsigned, Size);
  default:
    // Of the unspecified types, only nullptr's has a size.
    return plain(Size && !Basic.getEncoding() ? TypeKind::Pointer
                                              : TypeKind::Opaque,
                 Size);
  }
}

/// Its names are for single bits, none, all, or unions of those bits; and they
/// do not merely count, as 0, 1, 2 do.
static bool isOfFlags(llvm::ArrayRef<Enumerator> Names) {
  llvm::SmallVector<uint64_t> Values;
  uint64_t Bits = 0;
  for (const Enumerator &Each : Names) {
    Values.push_back(Each.Value);
    Bits |= llvm::isPowerOf2_64(Each.Value) ? Each.Value : 0;
  }
  llvm::sort(Values);
  Values.erase(llvm::unique(Values), Values.end());
  return llvm::popcount(Bits) >= 2 &&
         Values.back() - Values.front() >= Values.size() &&
         2 * size_t(llvm::popcount(Bits)) >= Values.size() &&
         llvm::all_of(Values, [&](uint64_t Value) {
           return (Value & Bits) == Value || (Value & Bits) == Bits;
         });
}

Type SymbolTable::describeEnum(const DICompositeType &Enum) {
  uint64_t Size = sizeOf(&Enum);
  const auto *Base =
      llvm::dyn_cast_or_null<DIBasicType>(stripped(Enum.getBaseType()));
  bool IsSigned =
      Base && Base->getSignedness() == DIBasicType::Signedness::Signed;
  // A value with no name is shown as a number, whatever its type.
  Type Result = plain(
      Size ? TypeKind::Enum : TypeKind::Opaque, Size,
      intern(plain(IsSigned ? TypeKind::Signed : TypeKind::Unsigned, Size)));
  for (const llvm::DINode *Element : Enum.getElements()) {
    const auto &Named = *cast<llvm::DIEnumerator>(Element);
    llvm::APSInt Bits(Named.getValue(), Named.isUnsigned() || !IsSigned);
    Bits = Bits.extOrTrunc(8 * Size);
    Bits.setIsSigned(IsSigned);
    if (IsSigned ? Bits.isSignedIntN(64) : Bits.isIntN(64))
      Result.Enumerators.push_back(
          {string(Named.getName()), Bits.extOrTrunc(64).getZExtValue()});
  }
  Result.Count = isOfFlags(Result.Enumerators);
  return Result;
}

Type SymbolTable::describeMemberPointer(const llvm::DIDerivedType &Pointer) {
  Type Result = plain(TypeKind::MemberPointer, sizeOf(&Pointer));
  const DICompositeType *Class = asRecord(Pointer.getClassType());
  // A union's members share an offset.
  if (!Class || isUnion(Class))
    return Result;
  for (const DataMember &Member : membersOf(*Class))
    if (!Member.BitSize && !Member.IsInVirtualBase &&
        stripped(Member.Type) == stripped(Pointer.getBaseType()))
      Result.Enumerators.push_back(
          {string("&" + templateName(*Class) + "::" + Member.Name),
           Member.BitOffset / 8});
  return Result;
}

} // namespace lstrace
