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

void Spans::add(Label First, size_t Size) {
  if (!serialOf(First))
    First = nodeOf(First);
  if (Count) {
    FlowSource &Last = Items[Count - 1];
    if (First ==
        (serialOf(First) ? advanced(Last.From, Last.Bits / 8) : Last.From)) {
      Last.Bits += Size * 8;
      return;
    }
  }
  Items[Count++] = {First, 0, Size * 8, SourceRole::Data};
}

void Spans::addOther(uint64_t Source) {
  if (auto Other = __builtin_bit_cast(FlowSource, Source); serialOf(Other.From))
    Items[Count++] = Other;
}

void Spans::read(uintptr_t Address, size_t Size, const uint8_t *Bytes) {
  while (Size) {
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
  return Count == 1 ? Items[0].From : appendNode({});
}

/// Gives the bytes of `Written` to some of a word, whose others keep their
/// labels.
static void writePartOfWord(uintptr_t Address, size_t Size,
                            const uint8_t *Bytes, Label Written) {
  uintptr_t Start = Address / WordBytes * WordBytes;
  size_t Before = Address - Start, After = WordBytes - Before - Size;
  // The rest of the word is on the same page, so it can be read.
  auto Whole = load<uint32_t>(bytesAt(Start));
  auto *WholeBytes = reinterpret_cast<uint8_t *>(&Whole);
  copyWords(WholeBytes + Before, Bytes, Size);
  Spans Parts;
  Parts.read(Start, Before, WholeBytes);
  Parts.add(Written, Size);
  Parts.read(Address + Size, After, WholeBytes + Before + Size);
  if (ShadowWord *Word = Shadow::make(Start))
    *Word = {Whole, Parts.join()};
}

void writeLabels(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 Label First) {
  for (size_t Done = 0, Part; Done < Size; Done += Part) {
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
