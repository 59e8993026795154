#include "flow/Labels.h"

#include "Append.h"
#include "Words.h"

using namespace lstrace::format;

namespace lstrace::runtime {

static constexpr size_t PairBytes = 2 * WordBytes;

/// How much of a range lies in its first word.
static size_t inFirstWord(uintptr_t Address, size_t Size) {
  return min(Size, WordBytes - Address % WordBytes);
}

/// For bytes in one word that is not split.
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

/// A program may make such memory writable, and then its labels count.
static bool isReadOnly(uintptr_t Address) {
  if (!Shadow::isReadOnly(Address))
    return false;
  const ShadowWord *Word = Shadow::find(Address);
  return !Word || !Word->First;
}

/// The labels that name no node are the same for each byte.
static Label labelAfter(Label First, size_t Bytes) {
  return serialOf(First) ? advanced(First, Bytes) : nodeOf(First);
}

Label appendNode(FlowTag Tag, const void *Body, size_t Size) {
  FlowNode Head = {recordHeader(uint32_t(Builtin::Flow), sizeof Head + Size),
                   Tag};
  return labelAt(lstraceAppend(__builtin_bit_cast(uint64_t, Head), 0,
                               sizeof Head, Body, Size));
}

/// Takes the state of a Spans apart, so that a loop can keep it in registers.
[[gnu::always_inline]] static inline void
addSpan(uint64_t *Items, size_t &Count, Label &Next, Label First, size_t Size) {
  First = labelAfter(First, 0);
  if (First == Next)
    Items[Count - 1] += dataSource(OutsideLabel, Size);
  else
    Items[Count++] = dataSource(First, Size);
  Next = labelAfter(First, Size);
}

void Spans::add(Label First, size_t Size) {
  addSpan(Items, Count, Next, First, Size);
}

void Spans::addOther(uint64_t Source) {
  if (serialOf(decodeSource(Source).From))
    Items[Count++] = Source;
}

size_t Spans::readPairs(uintptr_t Address, size_t Size, const uint8_t *Bytes) {
  const ShadowWord *Word =
      Address % PairBytes ? nullptr : Shadow::find(Address);
  Size = min(Size, Shadow::restOfRegion(Address));
  size_t Done = 0, Added = Count;
  Label Following = Next;
  for (; Word && Done + PairBytes <= Size; Done += PairBytes, Word += 2) {
    Label Low = Word[0].First, High = Word[1].First;
    if (Low == SplitLabel || High == SplitLabel ||
        ((Low | High) && (Word[0].Bytes | uint64_t{Word[1].Bytes} << 32) !=
                             load<uint64_t>(Bytes + Done)))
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

void Spans::readInPair(uintptr_t Address, size_t Size, const uint8_t *Bytes) {
  const ShadowWord *Words = Shadow::find(Address);
  if (!Words)
    return add(OutsideLabel, Size);
  const size_t Sizes[2] = {inFirstWord(Address, Size),
                           Size - inFirstWord(Address, Size)};
  bool Holds[2] = {holds(Words[0], Address, Sizes[0], Bytes), true};
  if (Sizes[1]) {
    Holds[1] = holds(Words[1], 0, Sizes[1], Bytes + Sizes[0]);
    // Half of a wide number may have been overwritten with what it held. So the
    // two words stand or fall together, if one step wrote both.
    if (nodeOf(Words[0].First) == nodeOf(Words[1].First))
      Holds[0] = Holds[1] = Holds[0] && Holds[1];
  }
  for (size_t Half = 0; Half < 2 && Sizes[Half]; ++Half) {
    if (Label First = Words[Half].First; First != SplitLabel) {
      add(Holds[Half] ? advanced(First, Address % WordBytes) : OutsideLabel,
          Sizes[Half]);
    } else {
      const ShadowByte *Each = Shadow::findByte(Address);
      for (size_t Index = 0; Index < Sizes[Half]; ++Index, ++Each)
        add(Each->Value == Bytes[Index] ? Each->Named : OutsideLabel, 1);
    }
    Address += Sizes[Half];
    Bytes += Sizes[Half];
  }
}

void Spans::read(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 Label IfReadOnly) {
  if (Size && isReadOnly(Address))
    return add(IfReadOnly, Size);
  for (size_t Done; Size; Address += Done, Bytes += Done, Size -= Done) {
    Done = readPairs(Address, Size, Bytes);
    if (!Done) {
      Done = min(Size, PairBytes - Address % PairBytes);
      readInPair(Address, Done, Bytes);
    }
  }
}

Label Spans::appendNode(FlowTag Tag) const {
  Tag.IsCopy = true;
  return runtime::appendNode(Tag, Items, Count * sizeof *Items);
}

Label Spans::join() const {
  return Count == 1 ? decodeSource(Items[0]).From : appendNode({});
}

void Join::addSource(uint64_t Source) {
  if (nodeOf(decodeSource(Source).From) == ConstantLabel ||
      (Count && Items[Count - 1] == Source))
    return;
  if (Count == sizeof Items / sizeof *Items) {
    Items[0] = dataSource(appendNode({}, Items, sizeof Items), 1);
    Count = 1;
  }
  Items[Count++] = Source;
}

void Join::addMemory(const void *Start, size_t Size, Label Pointer) {
  uintptr_t Address = addressOf(Start);
  if (Size && isReadOnly(Address))
    return add(Pointer, sizeof(void *));
  for (size_t Done = 0; Done < Size; Done += NodeBytes) {
    Spans Parts;
    Parts.read(Address + Done, min<size_t>(Size - Done, NodeBytes),
               bytesAt(Address + Done));
    Parts.forEach([this](size_t, size_t Length, Label First) {
      add(First, serialOf(First) ? Length : 1);
    });
  }
}

Label Join::finish() {
  if (!Count)
    return ConstantLabel;
  if (Label Only = decodeSource(Items[0]).From; Count == 1 && !serialOf(Only))
    return nodeOf(Only);
  return appendNode({}, Items, Count * sizeof *Items);
}

Label readOnlyBehind(Label Pointer) {
  if (!serialOf(Pointer))
    return ReadOnlyLabel;
  const uint64_t Sources[] = {dataSource(ReadOnlyLabel, 1),
                              dataSource(Pointer, sizeof(void *))};
  return appendNode({}, Sources, sizeof Sources);
}

/// Where a word cannot be split, a node lays its bytes' labels end to end.
[[gnu::noinline]] static void joinIntoWord(ShadowWord &Word, size_t Offset,
                                           size_t Size, Label First) {
  Spans Parts;
  if (Offset)
    Parts.add(Word.First, Offset);
  Parts.add(First, Size);
  if (size_t End = Offset + Size; End < WordBytes)
    Parts.add(advanced(Word.First, End), WordBytes - End);
  Word.First = Parts.join();
}

void writePartOfWord(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                     Label First) {
  ShadowWord *Word =
      nodeOf(First) ? Shadow::make(Address) : Shadow::find(Address);
  if (!Word || (!Word->First && !nodeOf(First)))
    return;
  size_t Offset = Address % WordBytes;
  bool FollowsOn = labelAfter(Word->First, Offset) == labelAfter(First, 0);
  if (Word->isSplit() || (!FollowsOn && Shadow::split(*Word, Address))) {
    ShadowByte *Each = Shadow::findByte(Address);
    for (size_t Index = 0; Index < Size; ++Index)
      Each[Index] = {advanced(First, Index), Bytes[Index]};
    return;
  }
  if (!FollowsOn)
    joinIntoWord(*Word, Offset, Size, First);
  for (size_t Index = 0; Index < Size; ++Index)
    reinterpret_cast<uint8_t *>(Word)[Offset + Index] = Bytes[Index];
}

void writeLabels(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 Label First) {
  if (!nodeOf(First))
    return forgetLabels(Address, Size);
  for (size_t Done = 0; Done < Size;) {
    uintptr_t Next = Address + Done;
    if (size_t Part = inFirstWord(Next, Size - Done); Part < WordBytes) {
      writePartOfWord(Next, Part, Bytes + Done, advanced(First, Done));
      Done += Part;
      continue;
    }
    size_t End = Done + min(Size - Done, Shadow::restOfRegion(Next)) /
                            WordBytes * WordBytes;
    if (ShadowWord *Word = Shadow::make(Next))
      for (; Done < End; Done += WordBytes)
        *Word++ = {load<uint32_t>(Bytes + Done), advanced(First, Done)};
    Done = End;
  }
}

void forgetLabels(uintptr_t Address, size_t Size) {
  static constexpr uint8_t AnyBytes[WordBytes] = {};
  uintptr_t End = Address + Size;
  uintptr_t WordsStart = min(alignUp(Address, WordBytes), End);
  uintptr_t WordsEnd = max(End / WordBytes * WordBytes, WordsStart);
  Shadow::clear(WordsStart, WordsEnd);
  if (Address < WordsStart)
    writePartOfWord(Address, WordsStart - Address, AnyBytes, OutsideLabel);
  if (WordsEnd < End)
    writePartOfWord(WordsEnd, End - WordsEnd, AnyBytes, OutsideLabel);
}

/// Copies the ShadowWords themselves, up to one that is split. A word whose
/// bytes are not those that were copied stays as void as it was. Returns how
/// many bytes it has dealt with.
static size_t copyShadowWords(uintptr_t To, uintptr_t From, size_t Size) {
  Size = min(Size, min(Shadow::restOfRegion(To), Shadow::restOfRegion(From)));
  const ShadowWord *Source = Shadow::find(From);
  if (!Source) {
    forgetLabels(To, Size);
    return Size;
  }
  ShadowWord *Target = (To | From) % WordBytes ? nullptr : Shadow::make(To);
  size_t Done = 0;
  for (; Target && Done + WordBytes <= Size && !Source->isSplit();
       Done += WordBytes, ++Target, ++Source)
    // Two with no label would take memory for nothing.
    if (Source->First || Target->First)
      *Target = *Source;
  return Done;
}

/// For up to NodeBytes, which are all read before any is written.
[[gnu::noinline]] static void copySpans(uintptr_t To, uintptr_t From,
                                        size_t Size) {
  Spans Parts;
  Parts.read(From, Size, bytesAt(To));
  Parts.forEach([To](size_t Offset, size_t Length, Label First) {
    writeLabels(To + Offset, Length, bytesAt(To + Offset), First);
  });
}

void copyLabels(uintptr_t To, uintptr_t From, size_t Size, Label Pointer) {
  if (!Size || To == From)
    return;
  if (isReadOnly(From))
    return writeLabels(To, Size, bytesAt(To), readOnlyBehind(Pointer));
  bool IsBackwards = To - From < Size;
  for (size_t Done; Size; Size -= Done) {
    if (IsBackwards) {
      Done = min<size_t>(Size, (To + Size - 1) % NodeBytes + 1);
      copySpans(To + Size - Done, From + Size - Done, Done);
      continue;
    }
    Done = copyShadowWords(To, From, Size);
    if (!Done) {
      Done = min<size_t>(Size, NodeBytes - To % WordBytes);
      copySpans(To, From, Done);
    }
    To += Done;
    From += Done;
  }
}

} // namespace lstrace::runtime
