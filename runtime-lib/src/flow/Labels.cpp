#include "flow/Labels.h"

#include "Append.h"
#include "Words.h"

using namespace lstrace::format;

namespace lstrace::runtime {

static const uint8_t *bytesAt(uintptr_t Address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const uint8_t *>(Address);
}

/// How much of a range lies in its first word.
static size_t inFirstWord(uintptr_t Address, size_t Size) {
  return min(Size, WordBytes - Address % WordBytes);
}

/// For bytes in one word.
static bool holds(const ShadowWord &Word, uintptr_t Address, size_t Size,
                  const uint8_t *Bytes) {
  if (Size == WordBytes)
    return Word.Bytes == load<uint32_t>(Bytes);
  uint32_t Recorded = Word.Bytes >> Address % WordBytes * 8;
  for (size_t Index = 0; Index < Size; ++Index, Recorded >>= 8)
    if (uint8_t(Recorded) != Bytes[Index])
      return false;
  return true;
}

/// It takes the list's state apart, so that a loop can keep that in registers.
[[gnu::always_inline]] static inline void
addSpan(uint64_t *Items, size_t &Count, Label &Next, Label First, size_t Size) {
  bool HasNode = serialOf(First);
  if (!HasNode)
    First = nodeOf(First);
  auto Span = __builtin_bit_cast(
      uint64_t, FlowSource{OutsideLabel, 0, Size * 8, SourceRole::Data});
  if (First == Next)
    Items[Count - 1] += Span;
  else
    Items[Count++] = First | Span;
  Next = HasNode ? advanced(First, Size) : First;
}

void Spans::add(Label First, size_t Size) {
  addSpan(Items, Count, Next, First, Size);
}

void Spans::addOther(uint64_t Source) {
  if (serialOf(__builtin_bit_cast(FlowSource, Source).From))
    Items[Count++] = Source;
}

size_t Spans::readPairs(uintptr_t Address, size_t Size, const uint8_t *Bytes) {
  constexpr size_t PairBytes = 2 * WordBytes;
  const ShadowWord *Word =
      Address % PairBytes ? nullptr : Shadow::find(Address);
  Size = min(Size, Shadow::RegionBytes - Address % Shadow::RegionBytes);
  size_t Done = 0, Added = Count;
  Label Following = Next;
  for (; Word && Done + PairBytes <= Size; Done += PairBytes, Word += 2) {
    Label Low = Word[0].First, High = Word[1].First;
    if ((Low | High) && (Word[0].Bytes | uint64_t{Word[1].Bytes} << 32) !=
                            load<uint64_t>(Bytes + Done))
      break;
    if (!(Low | High) || High == advanced(Low, WordBytes)) {
      addSpan(Items, Added, Following, Low, PairBytes);
    } else {
      addSpan(Items, Added, Following, Low, WordBytes);
      addSpan(Items, Added, Following, High, WordBytes);
    }
  }
  Count = Added;
  Next = Following;
  return Done;
}

void Spans::read(uintptr_t Address, size_t Size, const uint8_t *Bytes) {
  while (Size) {
    size_t Done = readPairs(Address, Size, Bytes);
    if (Done == Size)
      return;
    Address += Done;
    Bytes += Done;
    Size -= Done;
    // Half of a wide number may have been overwritten with what it held. So the
    // two words of an aligned pair stand or fall together, if one step wrote
    // both.
    size_t Sizes[2] = {inFirstWord(Address, Size), 0};
    if (Address % (2 * WordBytes) < WordBytes)
      Sizes[1] = min(Size - Sizes[0], WordBytes);
    Label Labels[2] = {};
    bool Holds[2] = {true, true};
    for (size_t Half = 0; Half < 2 && Sizes[Half]; ++Half) {
      if (const ShadowWord *Word = Shadow::find(Address)) {
        Labels[Half] = advanced(Word->First, Address % WordBytes);
        Holds[Half] = holds(*Word, Address, Sizes[Half], Bytes);
      }
      Address += Sizes[Half];
      Bytes += Sizes[Half];
      Size -= Sizes[Half];
    }
    if (nodeOf(Labels[0]) == nodeOf(Labels[1]))
      Holds[0] = Holds[1] = Holds[0] && Holds[1];
    for (size_t Half = 0; Half < 2 && Sizes[Half]; ++Half)
      add(Holds[Half] ? Labels[Half] : OutsideLabel, Sizes[Half]);
  }
}

Label Spans::appendNode(FlowTag Tag) const {
  Tag.IsCopy = true;
  size_t Size = Count * sizeof(FlowSource);
  FlowNode Head = {recordHeader(uint32_t(Builtin::Flow), sizeof Head + Size),
                   Tag};
  return labelAt(lstraceAppend(__builtin_bit_cast(uint64_t, Head), 0,
                               sizeof Head, Items, Size));
}

Label Spans::join() const {
  return Count == 1 ? __builtin_bit_cast(FlowSource, Items[0]).From
                    : appendNode({});
}

void writePartOfWord(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                     Label First) {
  uintptr_t Start = Address / WordBytes * WordBytes;
  ShadowWord *Word = Shadow::make(Start);
  if (!Word)
    return;
  size_t Before = Address - Start, End = Before + Size;
  // The rest of the word is on the same page, so it can be read.
  auto Whole = load<uint32_t>(bytesAt(Start));
  for (size_t At = Before; At < End; ++At)
    Whole = (Whole & ~(0xffU << At * 8)) | uint32_t{*Bytes++} << At * 8;
  uint32_t Differs = Whole ^ Word->Bytes;
  Label Old = Word->First;
  Spans Parts;
  if (Before)
    Parts.add(Differs << (WordBytes - Before) * 8 ? OutsideLabel : Old, Before);
  Parts.add(First, Size);
  if (End < WordBytes)
    Parts.add(Differs >> End * 8 ? OutsideLabel : advanced(Old, End),
              WordBytes - End);
  *Word = {Whole, Parts.join()};
}

void writeLabels(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 Label First) {
  size_t Done = 0;
  if (ShadowWord *Word = Shadow::findWords(Address, Size))
    for (; Done + WordBytes <= Size; Done += WordBytes)
      *Word++ = {load<uint32_t>(Bytes + Done), advanced(First, Done)};
  for (size_t Part; Done < Size; Done += Part) {
    Part = inFirstWord(Address + Done, Size - Done);
    if (Part < WordBytes)
      writePartOfWord(Address + Done, Part, Bytes + Done,
                      advanced(First, Done));
    else if (ShadowWord *Word = Shadow::make(Address + Done))
      *Word = {load<uint32_t>(Bytes + Done), advanced(First, Done)};
  }
}

void voidPairIfOverwritten(uintptr_t Address, size_t Size,
                           const uint8_t *Bytes) {
  const ShadowWord *Word = Shadow::find(Address);
  if (!Word || holds(*Word, Address, Size, Bytes))
    return;
  if (ShadowWord *Other = Shadow::find(Address ^ WordBytes);
      nodeOf(Other->First) == nodeOf(Word->First))
    Other->First = OutsideLabel;
}

/// For bytes that end up in one word.
static void copyIntoWord(uintptr_t To, uintptr_t From, size_t Size) {
  if (Size < WordBytes || From % WordBytes) {
    Spans Parts;
    Parts.read(From, Size, bytesAt(To));
    return writeLabels(To, Size, bytesAt(To), Parts.join());
  }
  // If its bytes are not the ones that were copied, it is as void as it was.
  const ShadowWord *Source = Shadow::find(From);
  if (!Source || !Source->First)
    return Shadow::clear(To, To + WordBytes);
  if (ShadowWord *Word = Shadow::make(To))
    *Word = *Source;
}

void copyLabels(uintptr_t To, uintptr_t From, size_t Size) {
  ShadowWord *Target = Shadow::findWords(To, Size);
  const ShadowWord *Source = Shadow::findWords(From, Size);
  if (Target && Source && To - From >= Size)
    for (; Size >= WordBytes; ++Target, ++Source) {
      // Two with no label would take memory for nothing.
      if (Source->First || Target->First)
        *Target = *Source;
      To += WordBytes;
      From += WordBytes;
      Size -= WordBytes;
    }
  for (size_t Part; Size; Size -= Part) {
    if (To - From < Size) {
      Part = min(Size, (To + Size - 1) % WordBytes + 1);
      copyIntoWord(To + Size - Part, From + Size - Part, Part);
    } else {
      Part = inFirstWord(To, Size);
      copyIntoWord(To, From, Part);
      To += Part;
      From += Part;
    }
  }
}

} // namespace lstrace::runtime
