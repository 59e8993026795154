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
  // The labels that name no node are the same for each byte.
  bool HasNode = serialOf(First);
  First = HasNode ? First : nodeOf(First);
  if (First == Next)
    Items[Count - 1] += dataSource(OutsideLabel, Size);
  else
    Items[Count++] = dataSource(First, Size);
  Next = HasNode ? advanced(First, Size) : First;
}

void Spans::add(Label First, size_t Size) {
  addSpan(Items, Count, Next, First, Size);
}

void Spans::addOther(uint64_t Source) {
  if (serialOf(decodeSource(Source).From))
    Items[Count++] = Source;
}

/// Half of a wide number may have been overwritten with what it held. So the
/// two words of an aligned pair stand or fall together, if one step wrote both
/// and both are read. `Word` is that of `Address`, which is `Done` bytes into a
/// read of `Size`.
[[gnu::always_inline]] static inline bool
holdsWithPair(const ShadowWord *Word, uintptr_t Address, const uint8_t *Bytes,
              size_t Done, size_t Size) {
  size_t Own = inFirstWord(Address, Size - Done);
  if (!holds(*Word, Address, Own, Bytes + Done))
    return false;
  bool IsLow = Address % PairBytes < WordBytes;
  size_t Other = min(IsLow ? Size - Done - Own : Done, WordBytes);
  const ShadowWord &Partner = Word[IsLow ? 1 : -1];
  ptrdiff_t Distance = IsLow ? ptrdiff_t(Own) : -ptrdiff_t(Other);
  return !Other || nodeOf(Partner.First) != nodeOf(Word->First) ||
         holds(Partner, Address + Distance, Other, Bytes + Done + Distance);
}

void Spans::readInRegion(uintptr_t Start, size_t Size, const uint8_t *Bytes) {
  const ShadowWord *Word = Shadow::find(Start);
  if (!Word)
    return add(OutsideLabel, Size);
  size_t Added = Count;
  Label Following = Next;
  for (size_t Done = 0; Done < Size;) {
    uintptr_t Address = Start + Done;
    Label First = Word->First;
    if (Address % PairBytes == 0 && Size - Done >= PairBytes &&
        Word[1].First == advanced(First, WordBytes) &&
        (Word[0].Bytes | uint64_t{Word[1].Bytes} << 32) ==
            load<uint64_t>(Bytes + Done)) {
      addSpan(Items, Added, Following, First, PairBytes);
      Done += PairBytes;
      Word += 2;
      continue;
    }
    size_t Part = inFirstWord(Address, Size - Done);
    if (First == SplitLabel) {
      const ShadowByte *Split = Shadow::findByte(Address);
      for (size_t Index = 0; Index < Part; ++Index) {
        ShadowByte Each = Split[Index];
        addSpan(Items, Added, Following,
                Each.Value == Bytes[Done + Index] ? Each.Named : OutsideLabel,
                1);
      }
    } else {
      addSpan(Items, Added, Following,
              First && holdsWithPair(Word, Address, Bytes, Done, Size)
                  ? advanced(First, Address % WordBytes)
                  : OutsideLabel,
              Part);
    }
    Done += Part;
    ++Word;
  }
  Count = Added;
  Next = Following;
}

void Spans::read(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 Label IfReadOnly) {
  if (!Size)
    return;
  if (isReadOnly(Address))
    return add(IfReadOnly, Size);
  size_t Near = min(Size, Shadow::restOfRegion(Address));
  readInRegion(Address, Near, Bytes);
  if (Near < Size) [[unlikely]]
    readInRegion(Address + Near, Size - Near, Bytes + Near);
}

Label Spans::appendNode(FlowTag Tag) const {
  assert(Count <= sizeof Items / sizeof *Items);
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
  assert(Offset + Size <= WordBytes);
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
