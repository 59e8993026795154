#include "analysis/UnstoredBytes.h"

#include "analysis/Addresses.h"
#include "analysis/NamedWrites.h"
#include "analysis/TypeQueries.h"
#include "format/Records.h"

#include "llvm/ADT/BitVector.h"

using namespace llvm;

namespace lstrace {

static void markBytes(const DIType *Type, uint64_t Offset, BitVector &Bytes) {
  const auto *Composite = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (Offset >= Bytes.size())
    return;
  if (isArray(Type)) {
    uint64_t Stride = std::max<uint64_t>(sizeOf(Composite->getBaseType()), 1);
    for (uint64_t At = 0; At < std::min<uint64_t>(sizeOf(Type), Bytes.size());
         At += Stride)
      markBytes(Composite->getBaseType(), Offset + At, Bytes);
  } else if (isRecord(Type)) {
    for (const DataMember &Member : membersOf(*Composite))
      if (!Member.BitSize)
        markBytes(Member.Type, Offset + Member.BitOffset / 8, Bytes);
  } else if (sizeOf(Type) <= 2) {
    Bytes.set(Offset);
  }
}

static void clearStored(Value &Pointer, BitVector &Bytes) {
  for (Use &U : Pointer.uses()) {
    auto &Next = *cast<Instruction>(U.getUser());
    const auto *Call = dyn_cast<CallBase>(&Next);
    if (isa<GetElementPtrInst>(Next)) {
      clearStored(Next, Bytes);
    } else if (writtenPointer(Next) == &Pointer && !isAutomaticFill(Next)) {
      LinearSum Offset = Address(&Pointer, Next.getDataLayout()).Offset;
      uint64_t Start = std::min<uint64_t>(Offset.Constant, Bytes.size());
      uint64_t Size = Access::of(Next).Size;
      Bytes.reset(Start, Offset.Terms.empty() && Size
                             ? std::min<uint64_t>(Start + Size, Bytes.size())
                             : Bytes.size());
    } else if (Call && Call->hasStructRetAttr() && !U.getOperandNo()) {
      Bytes.reset();
    }
  }
}

bool hasUnstoredByte(Value &Storage, const FunctionVariables &Variables) {
  return any_of(Variables.everIn(&Storage), [&](const Variable *Local) {
    if (Local->isParameter() || !isAggregate(Local->type()))
      return false;
    BitVector Bytes(format::MaxValueSize);
    markBytes(Local->type(), Local->Offset, Bytes);
    clearStored(Storage, Bytes);
    return Bytes.any();
  });
}

} // namespace lstrace
