#include "transform/ValueOperands.h"

#include "analysis/LibraryCalls.h"
#include "analysis/TypeQueries.h"
#include "metadata/PaddingMasks.h"
#include "transform/LinkNotes.h"
#include "transform/TextBounds.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"

#include "llvm/IR/DIBuilder.h"

using namespace llvm;
using lstrace::format::Site;
using lstrace::format::TypeKind;

namespace lstrace {

static uint64_t widthOf(const Value &Scalar) {
  Type *Kind = Scalar.getType();
  return Kind->isPointerTy() ? 64
                             : Kind->getPrimitiveSizeInBits().getFixedValue();
}

Value *bitsOf(IRBuilderBase &Builder, Value *Scalar) {
  return Builder.CreateBitOrPointerCast(Scalar,
                                        Builder.getIntNTy(widthOf(*Scalar)));
}

static Operands fromScalar(IRBuilder<> &Builder, Value *Scalar) {
  if (Scalar->getType() == Builder.getPtrTy())
    return {ValueForm::Pointer, {Scalar}};
  Value *Bits = bitsOf(Builder, Scalar);
  unsigned Width = widthOf(*Scalar);
  if (Width <= 64) {
    constexpr ValueForm ByLog[] = {ValueForm::Width1, ValueForm::Width2,
                                   ValueForm::Width4, ValueForm::Width8};
    unsigned Log = Log2_32_Ceil(divideCeil(Width, 8));
    return {ByLog[Log],
            {Builder.CreateZExt(Bits, Builder.getIntNTy(8 << Log))}};
  }
  Operands Wide = {ValueForm::Wide};
  for (unsigned Shift = 0; Shift < Width; Shift += 64)
    Wide.Values.push_back(Builder.CreateTrunc(Builder.CreateLShr(Bits, Shift),
                                              Builder.getInt64Ty()));
  return Wide;
}

Operands fromMemory(Tracker &Call, Memory Object, Site &Event,
                    size_t OtherFields) {
  IRBuilder<> &Builder = Call.Builder;
  uint64_t Size = sizeOf(Object.Type);
  if (Call.Symbols[Event.Type].Kind == TypeKind::Opaque ||
      (!Size && !Object.Size) || (!Object.IsSure && isVolatile(Object.Type))) {
    Event.Flags |= format::SiteNotCopied;
    return {};
  }
  // One or two bytes hold the fill too often by chance.
  if (Size > 2 || !Size || isAggregate(Object.Type) ||
      Call.Symbols[Event.Type].Kind == TypeKind::Bool)
    Event.Flags |= format::SiteMayBeUnset;
  const SymbolTable::Capture &How = Call.Symbols.captureOf(
      Event.Type, Object.IsReferent ? Usage::Referent : Usage::Object);
  // A class with no members may have no memory of its own.
  if (Size == 1 && !dataSizeOf(Object.Type))
    return {ValueForm::Width1, {Builder.getInt8(0)}};
  if (Object.IsSure && Size &&
      divideCeil(Size, 8) + OtherFields <= MaxMarkerFields &&
      isMaskable(How.Described, Size)) {
    Operands Words = {ValueForm::Wide,
                      loadWords(Builder, Object.Address, Size)};
    clearPadding(Builder, How.Described, Words.Values);
    return Words;
  }
  return {Object.IsSure ? ValueForm::Memory : ValueForm::Reference,
          {Object.Address, Object.Size ? Object.Size : Builder.getInt64(Size),
           How.Layout}};
}

/// A copy in memory, so that the original can stay in a register.
static Value *spill(Tracker &Call, Value *Held, uint64_t Size) {
  AllocaInst *Copy = Call.allocate(
      std::max<uint64_t>(
          Size, Call.F.getDataLayout().getTypeAllocSize(Held->getType())),
      "lstrace.value");
  unsanitized(Call.Builder.CreateAlignedStore(Held, Copy, Copy->getAlign()));
  return Copy;
}

Operands fromRegister(Tracker &Call, Value *Held, const DIType *Type,
                      Site &Event, size_t OtherFields) {
  uint64_t Width = widthOf(*Held);
  if (!isAggregate(Type) && Width &&
      divideCeil(Width, 64) + OtherFields <= MaxMarkerFields &&
      Call.Symbols.captureOf(Event.Type).Layout->isNullValue())
    return fromScalar(Call.Builder, Held);
  Operands Spilled =
      fromMemory(Call, {spill(Call, Held, sizeOf(Type)), Type, /*IsSure=*/true},
                 Event, OtherFields);
  if (!isAggregate(Type))
    Event.Flags &= ~format::SiteMayBeUnset;
  return Spilled;
}

Operands fromText(Tracker &Call, Value *Pointer, Site &Event,
                  const DIType *Type) {
  if (!Type)
    Type = Call.Index.pointerTo(
        DIBuilder(*Call.F.getParent())
            .createQualifiedType(dwarf::DW_TAG_const_type,
                                 const_cast<DIType *>(Call.Index.basicType(
                                     "char", 1, dwarf::DW_ATE_signed_char))));
  Event.Flags |= format::SiteHasText;
  Value *Bound = textBound(Call.Builder, Pointer);
  uint64_t Size = (Bound ? 2 : 1) * sizeof(uint64_t);
  Value *Copy = spill(Call, Pointer, Size);
  if (Bound)
    unsanitized(
        Call.Builder.CreateStore(Bound, Call.offsetBy(Copy, sizeof(uint64_t))));
  return {
      ValueForm::Memory,
      {Copy, Call.Builder.getInt64(Size),
       constantFor(describeTextPointer(Type, /*IsBounded=*/Bound != nullptr),
                   *Call.F.getParent())}};
}

bool pointsAtSmallStruct(const DIType *Type) {
  constexpr uint64_t LargestShown = 64;
  const DIType *Pointee = isPointer(Type) ? pointeeOf(Type) : nullptr;
  // A class with a vtable shows its own name instead.
  return isRecord(Pointee) && !stripped(Pointee)->isForwardDecl() &&
         dataSizeOf(Pointee) && sizeOf(Pointee) <= LargestShown &&
         !isDynamic(Pointee) && !isInKnownLibrary(*stripped(Pointee)) &&
         !isOpaqueHandle(Pointee) && !hasVolatilePart(Pointee);
}

Operands fromStructPointer(Tracker &Call, Value *Pointer, const DIType *Type,
                           Site &Event) {
  IRBuilder<> &Builder = Call.Builder;
  Event.Type = Call.Symbols.pointerWithPointee(Type);
  ValueDescription Described = describePointerWithPointee(
      Call.Symbols.captureOf(Call.Symbols[Event.Type].Element, Usage::Referent)
          .Described);
  Value *Copy = spill(Call, Pointer, Described.Shown.size());
  // A pointer past the end of an array may well lead to a secret.
  unsanitized(Builder.CreateStore(
      Builder.CreateSelect(hasSecretsNote(Builder),
                           Constant::getNullValue(Pointer->getType()), Pointer),
      Call.offsetBy(Copy, sizeof(uint64_t))));
  return {ValueForm::Memory,
          {Copy, Builder.getInt64(Described.Shown.size()),
           constantFor(Described, *Call.F.getParent())}};
}

} // namespace lstrace
