// Follows a list of parts through an object and its containers, and packs what
// it finds. It reads nothing outside the object but by copySafely, and every
// loop in it has a bound that the program's memory cannot raise.
#ifndef LSTRACE_RUNTIME_VALUES_WALKER_H
#define LSTRACE_RUNTIME_VALUES_WALKER_H

#include "Process.h"
#include "SafeRead.h"
#include "values/Changes.h"
#include "values/Packer.h"

#include <sys/single_threaded.h>

namespace lstrace::runtime {

class Walker {
public:
  explicit Walker(Packer &Out)
      : Out(Out), Limit(TheProcess.Settings.Contents),
        Budget(BudgetFactor * Limit) {}

  /// `Parts` may be null.
  void packObject(const ObjectBytes &Object, const format::ValuePart *Parts);
  /// A part that has a hash, and that lies within the object.
  [[gnu::always_inline]] void packHashedPart(const ObjectBytes &Object,
                                             const format::ValuePart &Part) {
    const uint8_t *Data = Object.Data + Part.Offset;
    uintptr_t Address = Object.Address + Part.Offset;
    if (Part.Kind != format::PartKind::String ||
        !packIfShortString(Data, Address, Part))
      packAnyPart(Data, Address, Part);
  }

  /// False while it still holds the fill.
  static bool isConstructed(const uint8_t *Data, const format::ValuePart &Part);
  static bool isBaseInPlace(const ObjectBytes &Object,
                            const format::ValuePart &Base);

private:
  /// All that one outermost container holds, at any depth, is at most this many
  /// times `contents`.
  static constexpr size_t BudgetFactor = 16;

  static constexpr uint64_t UnsetWord =
      UINT64_MAX / UINT8_MAX * format::UnsetByte;

  /// A container's own bytes, and where its elements are.
  struct Container {
    const uint8_t *Data;
    uintptr_t Address;
    const format::ValuePart &Part;
    const format::Walk &How = Part.How;

    uint64_t word(size_t Offset) const { return load<uint64_t>(Data + Offset); }
    uint64_t length() const;
  };

  /// Elements that lie one after the other.
  struct Row {
    uintptr_t Address;
    uint64_t Count;
  };

  /// Elements that another thread has freed during the copy are not its value.
  /// The words that lead to them show that, as they change too.
  bool mayRace(const format::ValuePart &Part) const {
    return !Depth && !Part.IsView && !__libc_single_threaded;
  }

  // Nearly every container is a string or a plain vector that is sound and fits
  // one token. For any other, these write nothing and return false.
  bool packIfShortString(const uint8_t *Data, uintptr_t Address,
                         const format::ValuePart &Part);
  bool packIfShortRow(const Container &From);
  bool packIfShort(uintptr_t Address, const format::ValuePart &Part,
                   uintptr_t First, size_t Size);

  void packParts(ObjectBytes Object, const format::ValuePart *Part);
  void packAnyPart(const uint8_t *Data, uintptr_t Address,
                   const format::ValuePart &Part);
  /// Takes and returns the offset up to which the object has been packed.
  size_t packRarePart(ObjectBytes Object, const format::ValuePart &Part,
                      size_t Done);
  void packChoice(const Container &Choice);
  void packContainer(const Container &From);
  void packText(format::PartKind Kind, uintptr_t Pointer);

  // Each of these writes a Flat, or an Open and its Close. It returns false if
  // the container is not sound, whatever it has written of the elements.
  bool packElements(const Container &From);
  bool packRow(const Container &From, Row Elements);
  bool packBits(Row Bits);
  bool packBlocks(const Container &From, uintptr_t Blocks, uint64_t PerBlock,
                  uint64_t Start, uint64_t Count);
  bool packChain(const Container &From);
  bool packTree(const Container &From);
  bool refuse();

  /// How many of the elements there is room for. It charges for them.
  uint64_t admit(uint64_t Count, size_t ElementSize);
  /// Returns how many bytes could be read.
  size_t addElements(const Container &From, Row Elements);
  /// `Copy` has the element's first bytes, up to MaxValueSize.
  [[gnu::always_inline]] void
  addElement(const Container &From, uintptr_t Address, const uint8_t *Copy) {
    size_t Size = min(From.How.ElementSize, format::MaxValueSize);
    if (From.Part.Nested)
      packParts({Copy, Size, Address}, From.Part.nestedList());
    else
      Out.copy(format::Tag::Bytes, Copy, Size);
    Out.hide(From.How.ElementSize - Size);
  }
  bool addChain(const Container &From, uint64_t &Count);
  bool addTree(const Container &From, uint64_t Count);
  bool addLastNode(const Container &From, uintptr_t Node);

  Packer &Out;
  size_t Limit;
  size_t LongestShort = min(Limit, Packer::MaxRun);
  size_t Budget;
  unsigned Depth = 0;
};

[[gnu::always_inline]] inline bool
Walker::packIfShort(uintptr_t Address, const format::ValuePart &Part,
                    uintptr_t First, size_t Size) {
  if (Size > LongestShort || Size > Budget ||
      copySafely(First, Size, Out.reserve(Size + sizeof(uint16_t))) < Size)
    return false;
  if (Depth)
    Budget -= Size;
  else if (uintptr_t Now;
           mayRace(Part) && Size &&
           (!loadSafely(Address + Part.How.First, Now) || Now != First))
    return false;
  Out.commitFlat(Size, Part.Size);
  return true;
}

[[gnu::always_inline]] inline bool
Walker::packIfShortString(const uint8_t *Data, uintptr_t Address,
                          const format::ValuePart &Part) {
  uint64_t First = load<uint64_t>(Data + Part.How.First);
  uint64_t Size = load<uint64_t>(Data + Part.How.Length);
  if (Part.IsView) {
    if (!Out.isComparing())
      return packIfShort(Address, Part, First, Size);
    Out.mixIn(Block{First, Size});
    return true;
  }
  // libstdc++ keeps a short one in the second half of its object.
  if (First - Address >= Part.Size)
    return packIfShort(Address, Part, First, Size);
  if (First - Address != sizeof(Block) || Part.Size != 2 * sizeof(Block) ||
      Size >= sizeof(Block) || Size > Limit)
    return false;
  store(Out.reserve(sizeof(Block) + sizeof(uint16_t)),
        load<Block>(Data + sizeof(Block)));
  Out.commitFlat(Size, Part.Size);
  return true;
}

[[gnu::always_inline]] inline void
Walker::packParts(ObjectBytes Object, const format::ValuePart *Part) {
  using format::PartKind, format::Tag;
  size_t Done = 0;
  for (; Part->Kind != PartKind::End; Part = Part->next()) {
    size_t Offset = Part->Offset, End = Offset + Part->Size;
    bool IsHidden = Part->Kind == PartKind::Hidden;
    if (Offset < Done || End > Object.Size ||
        !(IsHidden || isHashed(Part->Kind))) [[unlikely]] {
      Done = packRarePart(Object, *Part, Done);
      continue;
    }
    Out.copy(Tag::Bytes, Object.Data + Done, Offset - Done);
    if (IsHidden)
      Out.put(Tag::Hidden, End - Offset);
    else
      packHashedPart(Object, *Part);
    Done = End;
  }
  Out.copy(Tag::Bytes, Object.Data + Done, Object.Size - Done);
}

} // namespace lstrace::runtime

#endif
