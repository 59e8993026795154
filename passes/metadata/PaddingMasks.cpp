#include "metadata/PaddingMasks.h"

using namespace llvm;
using lstrace::format::PartKind;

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

  /// `Base` is the offset of the described object.
  Masks masksOf(const ValueDescription &Object, uint64_t Base) const {
    Masks Kept(Words.size(), Builder.getInt64(UINT64_MAX));
    auto Keep = [&](size_t Word, Value *Bits) {
      Kept[Word] = Builder.CreateAnd(Bits, Kept[Word]);
    };
    std::vector<uint8_t> Shown = Object.Shown;
    Shown.resize(std::min(Shown.size(), 8 * Words.size() - Base));
    for (const PartDescription &Choice : Object.Parts) {
      std::fill_n(&Shown[Choice.Place.Offset], Choice.Place.Size, UINT8_MAX);
      for (auto [Word, Bits] :
           enumerate(masksOfChoice(Choice, Base + Choice.Place.Offset)))
        Keep(Word, Bits);
    }
    for (auto [Index, Bits] : enumerate(Shown)) {
      uint64_t Byte = Base + Index;
      if (Bits == UINT8_MAX)
        continue;
      Value *Mask = Builder.getInt64(~inWord(~Bits, Byte));
      // The fill for unset memory stays whole, so that the reader knows it.
      if (Bits)
        Mask = Builder.CreateSelect(
            Builder.CreateICmpEQ(byteAt(Byte),
                                 Builder.getInt8(format::UnsetByte)),
            Builder.getInt64(UINT64_MAX), Mask);
      Keep(Byte / 8, Mask);
    }
    return Kept;
  }

  Masks masksOfChoice(const PartDescription &Choice, uint64_t Start) const {
    Value *Index = byteAt(Start + Choice.Place.Anchor);
    Masks Chosen = masksOf(Choice.Nested.back(), Start);
    for (auto [Number, Held] : enumerate(drop_end(Choice.Nested))) {
      Value *IsHeld = Builder.CreateICmpEQ(Index, Builder.getInt8(Number));
      Masks Own = masksOf(Held, Start);
      for (auto [Bits, IfHeld] : zip(Chosen, Own))
        Bits =
            Bits == IfHeld ? Bits : Builder.CreateSelect(IsHeld, IfHeld, Bits);
    }
    return Chosen;
  }
};

} // namespace

bool isMaskable(const ValueDescription &Described, uint64_t Size) {
  // A variant of many types would take more code than a capture does.
  constexpr size_t MostAlternatives = 6;
  return Described.Subclasses.empty() &&
         all_of(Described.Parts, [&](const PartDescription &Part) {
           return Part.Place.Kind == PartKind::Choice &&
                  Part.Place.Detail == 1 &&
                  Part.Place.Offset + Part.Place.Size <= Size &&
                  Part.Nested.size() <= MostAlternatives &&
                  all_of(Part.Nested, [&](const ValueDescription &Held) {
                    return isMaskable(Held, Size);
                  });
         });
}

void clearPadding(IRBuilderBase &Builder, const ValueDescription &Described,
                  MutableArrayRef<Value *> Words) {
  assert(isMaskable(Described, 8 * Words.size()));
  Masks Kept = MaskMaker{Builder, Words}.masksOf(Described, 0);
  for (auto [Word, Bits] : zip(Words, Kept))
    if (Bits != Builder.getInt64(UINT64_MAX))
      Word = Builder.CreateAnd(Word, Bits);
}

} // namespace lstrace
