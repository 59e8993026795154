#include "metadata/PaddingMasks.h"

using namespace llvm;
using lstrace::format::PartKind, lstrace::format::ValuePart;

namespace lstrace {
namespace {

/// For each word of the object, the bits to keep.
using Masks = SmallVector<Value *, 4>;

struct MaskMaker {
  IRBuilderBase &Builder;
  ArrayRef<Value *> Words;

  Value *byteAt(uint64_t Offset) const {
    return Builder.CreateTrunc(
        Builder.CreateLShr(Words[Offset / 8], Offset % 8 * 8),
        Builder.getInt8Ty());
  }

  static uint64_t inWord(uint8_t Bits, uint64_t Offset) {
    return uint64_t(Bits) << Offset % 8 * 8;
  }

  /// `Base` is the offset of the object that the list is for.
  Masks masksOf(const ValuePart *Part, uint64_t Base) const {
    Masks Kept(Words.size(), Builder.getInt64(UINT64_MAX));
    auto Keep = [&](size_t Word, Value *Bits) {
      if (Word < Kept.size())
        Kept[Word] = Builder.CreateAnd(Bits, Kept[Word]);
    };
    for (; Part->Kind != PartKind::End; Part = Part->next()) {
      uint64_t Start = Base + Part->Offset;
      if (Start >= 8 * Words.size())
        break;
      if (Part->Kind == PartKind::Padding) {
        for (uint64_t Byte = Start; Byte < Start + Part->Size; ++Byte)
          Keep(Byte / 8, Builder.getInt64(~inWord(UINT8_MAX, Byte)));
      } else if (Part->Kind == PartKind::PartialByte) {
        // As format::maskedByte does.
        Value *IsFill = Builder.CreateICmpEQ(
            byteAt(Start), Builder.getInt8(format::UnsetByte));
        Keep(Start / 8,
             Builder.CreateSelect(
                 IsFill, Builder.getInt64(UINT64_MAX),
                 Builder.getInt64(~inWord(~Part->How.Limit, Start))));
      } else {
        for (auto [Word, Bits] : enumerate(masksOfChoice(*Part, Start)))
          Keep(Word, Bits);
      }
    }
    return Kept;
  }

  Masks masksOfChoice(const ValuePart &Choice, uint64_t Start) const {
    Value *Index = byteAt(Start + Choice.How.Length);
    Masks Chosen = masksOf(Choice.alternative(UINT64_MAX), Start);
    for (const ValuePart *Each = Choice.nestedList();
         Each->next()->Kind != PartKind::End; Each = Each->next()) {
      Value *IsHeld =
          Builder.CreateICmpEQ(Index, Builder.getInt8(Each->How.Limit));
      Masks Own = masksOf(Each->nestedList(), Start);
      for (auto [Bits, IfHeld] : zip(Chosen, Own))
        Bits =
            Bits == IfHeld ? Bits : Builder.CreateSelect(IsHeld, IfHeld, Bits);
    }
    return Chosen;
  }
};

} // namespace

bool isMaskable(const PartList &Parts) {
  // A variant of many types would take more code than a capture does.
  constexpr size_t MostEntries = 24;
  return Parts.size() <= MostEntries &&
         all_of(Parts, [](const ValuePart &Part) {
           using enum PartKind;
           return is_contained({End, Padding, PartialByte, Alternative},
                               Part.Kind) ||
                  (Part.Kind == Choice && Part.How.LengthSize == 1);
         });
}

void clearPadding(IRBuilderBase &Builder, const PartList &Parts,
                  MutableArrayRef<Value *> Words) {
  assert(isMaskable(Parts));
  if (Parts.empty())
    return;
  Masks Kept = MaskMaker{Builder, Words}.masksOf(Parts.data(), 0);
  for (auto [Word, Bits] : zip(Words, Kept))
    if (Bits != Builder.getInt64(UINT64_MAX))
      Word = Builder.CreateAnd(Word, Bits);
}

} // namespace lstrace
