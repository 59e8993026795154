// The labels of what libc's functions for strings, numbers and sorting make.
#include "flow/Characters.h"
#include "flow/Scratch.h"
#include "format/LibraryHooks.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// The end of the number that strtol or strtod reads from `Index` on.
size_t endOfNumber(Characters Text, size_t Index, int32_t Base) {
  Index += isOneOf(Text[Index], "+-");
  bool IsReal = Base == RealBase;
  if (IsReal && isOneOf(toLower(Text[Index]), "in"))
    return Index + Characters(Text.at(Index), Text.Unit).length(3);
  bool StartsWithZero = Text[Index] == '0';
  if ((Base <= 0 || Base == 16) && StartsWithZero &&
      toLower(Text[Index + 1]) == 'x') {
    Base = 16;
    Index += 2;
  } else if (Base <= 0) {
    Base = StartsWithZero && !IsReal ? 8 : 10;
  }
  auto SkipDigits = [&](uint32_t Radix) {
    for (uint32_t Next; Next = toLower(Text[Index]),
                        isDigit(Next)
                            ? Next - '0' < Radix
                            : Next - 'a' < 26 && Next - 'a' + 10 < Radix;)
      ++Index;
  };
  SkipDigits(Base);
  if (IsReal && Text[Index] == '.') {
    ++Index;
    SkipDigits(Base);
  }
  if (IsReal && toLower(Text[Index]) == (Base == 16 ? 'p' : 'e'))
    if (size_t Digits = Index + 1 + isOneOf(Text[Index + 1], "+-");
        isDigit(Text[Digits])) {
      Index = Digits;
      SkipDigits(10);
    }
  return Index;
}

/// A copy of an array, and a table that finds its elements by their bytes.
struct Unsorted {
  /// Enough for elements of one byte. Pages that are not used cost nothing.
  static size_t memoryFor(size_t Size) {
    return alignUp(Size, sizeof(uint64_t)) + 3 * Size * sizeof(uint32_t);
  }

  Unsorted(const void *Memory, size_t Size, size_t ElementSize)
      : Elements(static_cast<const uint8_t *>(Memory)),
        ElementSize(ElementSize), Count(Size / ElementSize),
        Later(reinterpret_cast<uint32_t *>(const_cast<uint8_t *>(Elements) +
                                           alignUp(Size, sizeof(uint64_t)))),
        Slots(Later + Count) {
    for (size_t Slot = 0; Slot < 2 * Count; ++Slot)
      Slots[Slot] = 0;
    for (size_t Number = Count; Number; --Number) {
      uint32_t &First = slotOf(element(Number));
      Later[Number - 1] = First;
      First = Number;
    }
  }

  /// The first element with those bytes that has not been taken, or null. So
  /// equal elements keep their order, as they do in glibc's merge sort.
  const uint8_t *take(const uint8_t *Wanted) {
    uint32_t &First = slotOf(Wanted);
    if (!First)
      return nullptr;
    const uint8_t *Found = element(First);
    First = Later[First - 1] ?: First;
    return Found;
  }

private:
  /// Elements are numbered from 1.
  const uint8_t *element(size_t Number) const {
    return Elements + (Number - 1) * ElementSize;
  }
  uint32_t &slotOf(const uint8_t *Wanted) {
    constexpr uint64_t FnvPrime = 0x100000001b3;
    uint64_t Hash = FnvPrime;
    for (size_t Index = 0; Index < ElementSize; ++Index)
      Hash = (Hash ^ Wanted[Index]) * FnvPrime;
    for (Hash ^= Hash >> 32;; ++Hash)
      if (uint32_t &Slot = Slots[Hash % (2 * Count)];
          !Slot || !differ(element(Slot), Wanted, ElementSize))
        return Slot;
  }

  const uint8_t *Elements;
  size_t ElementSize, Count;
  /// For each element, the number of the next that is equal to it, or 0.
  uint32_t *Later;
  uint32_t *Slots;
};

} // namespace

extern "C" {

void LSTRACE_HOOK(flow_fill)(const void *To, int64_t Size, Label Value,
                             uint64_t ValueSize) {
  if (!To || Size <= 0)
    return;
  Join From;
  From.add(Value, ValueSize);
  writeLabels(To, Size, From.finish());
  LSTRACE_HOOK(flow_context)(To, Size);
}

void LSTRACE_HOOK(flow_fill_text)(const void *To, Label Value,
                                  uint64_t ValueSize) {
  if (To)
    LSTRACE_HOOK(flow_fill)(To, Characters(To, 1).length() + 1, Value,
                            ValueSize);
}

void LSTRACE_HOOK(flow_convert)(const void *To, int64_t Size, const void *From,
                                Label FromLabel, int64_t FromSize) {
  if (To && Size > 0 && FromSize > 0)
    writeLabels(To, Size, LSTRACE_HOOK(flow_digest)(From, FromLabel, FromSize));
}

void LSTRACE_HOOK(flow_copy_text)(const void *To, const void *From,
                                  Label FromLabel, uint64_t Limit,
                                  TextCopy Kind, uint64_t Unit) {
  if (!To || int64_t(Limit) < 0)
    return;
  Characters Target(To, Unit), Source(From, Unit);
  size_t Start = 0,
         Length = Target.length(Kind == TextCopy::Pads ? Limit : SIZE_MAX);
  if (Kind == TextCopy::Appends) {
    Start = Length - Source.length(min<size_t>(Length, Limit));
    Length -= Start;
  }
  size_t End = Kind == TextCopy::Pads ? Limit : Length + 1;
  size_t Copied = min<size_t>(Length + 1, Limit);
  copyLabels(addressOf(Target.at(Start)), Source.First, Copied * Unit,
             FromLabel);
  writeLabels(Target.at(Start + Copied), (End - Copied) * Unit, ConstantLabel);
  LSTRACE_HOOK(flow_context)(Target.at(Start), End * Unit);
}

void LSTRACE_HOOK(flow_copy_until)(const void *To, const void *From,
                                   Label FromLabel, uint64_t Size,
                                   const void *End) {
  copyLabels(addressOf(To), addressOf(From),
             End ? addressOf(End) - addressOf(To) : Size, FromLabel);
}

Label LSTRACE_HOOK(flow_digest)(const void *From, Label FromLabel,
                                int64_t Size) {
  Join All;
  All.addMemory(From, max<int64_t>(Size, 0), FromLabel);
  return All.finish();
}

Label LSTRACE_HOOK(flow_length)(const void *From, Label FromLabel,
                                uint64_t Length, uint64_t Limit,
                                uint64_t Unit) {
  if (Length >= Limit)
    return LSTRACE_HOOK(flow_digest)(From, FromLabel, Limit * Unit);
  return LSTRACE_HOOK(flow_digest)(Characters(From, Unit).at(Length), FromLabel,
                                   Unit);
}

Label LSTRACE_HOOK(flow_search)(const void *From, Label FromLabel,
                                uint64_t Limit, Label Sought, const void *Found,
                                Search Kind, uint64_t Unit) {
  Join Result;
  Result.add(Sought, 1);
  if (Found) {
    Result.add(FromLabel, sizeof From);
    // An empty pattern is found even in empty memory.
    if (addressOf(Found) - addressOf(From) < Limit * Unit ||
        Kind == Search::InText)
      Result.addMemory(Found, Unit, ConstantLabel);
  } else {
    size_t Length =
        Kind == Search::InText ? Characters(From, Unit).length() + 1 : Limit;
    Result.addMemory(From, Length * Unit, FromLabel);
  }
  return Result.finish();
}

Label LSTRACE_HOOK(flow_compare)(const void *Left, Label LeftLabel,
                                 const void *Right, Label RightLabel,
                                 uint64_t Limit, Search Kind,
                                 uint32_t IgnoresCase, uint64_t Unit) {
  Characters One(Left, Unit), Other(Right, Unit);
  size_t First = 0, End = 0;
  while (End < Limit) {
    uint32_t A = One[End], B = Other[End];
    ++End;
    if (A != B && (!IgnoresCase || toLower(A) != toLower(B))) {
      First = End - 1;
      break;
    }
    if (!A && Kind == Search::InText)
      break;
  }
  Join Result;
  Result.addMemory(One.at(First), (End - First) * Unit, LeftLabel);
  Result.addMemory(Other.at(First), (End - First) * Unit, RightLabel);
  return Result.finish();
}

Label LSTRACE_HOOK(flow_parse)(const void *From, Label FromLabel,
                               const void *End, int32_t Base, uint64_t Unit) {
  Characters Text(From, Unit);
  size_t First = 0;
  while (isSpace(Text[First]))
    ++First;
  // With no number, the result comes from the character that is no digit.
  size_t Last = max(endOfNumber(Text, First, Base), First + 1);
  if (End) {
    Join Stop;
    Stop.add(FromLabel, sizeof From);
    writeLabels(End, sizeof From, Stop.finish());
  }
  return LSTRACE_HOOK(flow_digest)(Text.at(First), FromLabel,
                                   (Last - First) * Unit);
}

const void *LSTRACE_HOOK(flow_sorting)(Label Origin, const void *First,
                                       uint64_t Size) {
  uint8_t *Copy = Size && Size < INT32_MAX
                      ? Scratch::take(Unsorted::memoryFor(Size))
                      : nullptr;
  if (Copy) {
    copyBytes(Copy, First, Size);
    copyLabels(addressOf(Copy), addressOf(First), Size);
  }
  // The function that compares sees elements that have moved without hooks.
  LSTRACE_HOOK(flow_input)(Origin, First, Size);
  return Copy;
}

void LSTRACE_HOOK(flow_sorted)(const void *Before, const void *First,
                               uint64_t Size, uint64_t ElementSize) {
  if (!Before)
    return;
  Unsorted Elements(Before, Size, ElementSize);
  for (uintptr_t Next = addressOf(First); Next < addressOf(First) + Size;
       Next += ElementSize)
    if (const uint8_t *Old = Elements.take(bytesAt(Next)))
      copyLabels(Next, addressOf(Old), ElementSize);
  Scratch::giveBack(Before, Unsorted::memoryFor(Size));
}
}

} // namespace lstrace::runtime
