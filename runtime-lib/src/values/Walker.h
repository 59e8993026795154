// Follows a list of parts through an object and its containers, and packs what
// it finds. It reads nothing outside the object but by copySafely, and every
// loop in it has a bound that the program's memory cannot raise.
#ifndef LSTRACE_RUNTIME_VALUES_WALKER_H
#define LSTRACE_RUNTIME_VALUES_WALKER_H

#include "values/QuickWalker.h"

#include <sys/single_threaded.h>

namespace lstrace::runtime {

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-member-init): `begin` does that.
class Walker : public Packer {
public:
  // Each of these starts anew, and returns the end of its tokens.

  /// `Parts` may be null. With no `Data`, the object's own address may be wild.
  Cursor packObject(Purpose Use, const ObjectBytes &Object,
                    const format::ValuePart *Parts) {
    Cursor End =
        Parts ? tryQuickly(Use, walkObjectQuickly, Object, *Parts) : nullptr;
    return End ? End : packAnyObject(begin(Use), Object, Parts);
  }
  /// A part that has a hash, and that lies within the object.
  Cursor packHashedPart(Purpose Use, const ObjectBytes &Object,
                        const format::ValuePart &Part) {
    Cursor End = tryQuickly(Use, walkPartQuickly, Object, Part);
    return End ? End : packOnePart(Use, Object, Part);
  }

  /// False while it still holds the fill.
  static bool isConstructed(const uint8_t *Data, const format::ValuePart &Part);
  static bool isBaseInPlace(const ObjectBytes &Object,
                            const format::ValuePart &Base);

private:
  static constexpr uint64_t UnsetWord =
      UINT64_MAX / UINT8_MAX * format::UnsetByte;

  /// A container's own bytes, and where its elements are.
  struct Container {
    const uint8_t *Data;
    uintptr_t Address;
    const format::ValuePart &Part;

    const format::Walk &how() const { return Part.How; }
    uint64_t word(size_t Offset) const { return load<uint64_t>(Data + Offset); }
    uint64_t length() const;
  };

  /// Elements that lie one after the other.
  struct Row {
    uintptr_t Address;
    uint64_t Count;
  };

  [[gnu::always_inline]] Cursor tryQuickly(Purpose Use,
                                           decltype(walkPartQuickly) &Walk,
                                           const ObjectBytes &Object,
                                           const format::ValuePart &Parts) {
    if (!mayReadDirectly() || !mayBeMapped(Object.Address))
      return nullptr;
    return static_cast<Cursor>(lstraceTry(static_cast<Packer *>(this),
                                          start(Use), &Object, &Parts,
                                          reinterpret_cast<void *>(Walk)));
  }

  Cursor begin(Purpose Use) {
    Limit = TheProcess.Settings.Contents;
    Budget = BudgetFactor * Limit;
    Depth = 0;
    return start(Use);
  }

  Cursor packAnyObject(Cursor At, const ObjectBytes &Object,
                       const format::ValuePart *Parts);
  Cursor packOnePart(Purpose Use, const ObjectBytes &Object,
                     const format::ValuePart &Part);

  /// Elements that another thread has freed during the copy are not its value.
  /// The words that lead to them show that, as they change too.
  bool mayRace(const format::ValuePart &Part) const {
    return !Depth && !Part.IsView && !__libc_single_threaded;
  }

  // A string or a plain vector that is sound and fits takes one token. For any
  // other, these write no token and return false.
  bool packIfShortString(Cursor &At, Container From);
  bool packIfShortRow(Cursor &At, Container From);
  bool packIfShort(Cursor &At, Container From, uintptr_t First, size_t Size);

  Cursor packParts(Cursor At, const ObjectBytes &Object,
                   const format::ValuePart *Part);
  Cursor packPart(Cursor At, Container From);
  Cursor packAnyPart(Cursor At, const uint8_t *Data, uintptr_t Address,
                     const format::ValuePart &Part);
  Cursor packChoice(Cursor At, const Container &Choice);
  Cursor packContainer(Cursor At, const Container &From);
  bool walksAlike(Cursor Start, Cursor End, const Container &From);
  static bool isStillThere(uintptr_t Address, size_t Size, const uint8_t *Copy);

  // In Texts.cpp. `Data` is at the part's pointer.
  Cursor packText(Cursor At, const format::ValuePart &Part,
                  const uint8_t *Data);
  Cursor packTarget(Cursor At, const format::ValuePart &Part,
                    const uint8_t *Data);
  Cursor packExpiry(Cursor At, const format::ValuePart &Part,
                    const uint8_t *Data);
  Cursor packCString(Cursor At, const format::Walk &How, uintptr_t Address,
                     size_t Bound);

  // Each of these writes a Flat, or an Open and its Close. It clears `IsSound`
  // if the container is not, whatever it has written of the elements.
  Cursor packElements(Cursor At, const Container &From);
  Cursor packRow(Cursor At, const Container &From, Row Elements);
  Cursor packBits(Cursor At, Row Bits);
  Cursor packBlocks(Cursor At, const Container &From, uintptr_t Blocks,
                    uint64_t PerBlock, uint64_t Start, uint64_t Count);
  Cursor packChain(Cursor At, const Container &From);
  Cursor packTree(Cursor At, const Container &From);
  Cursor packComputed(Cursor At, const Container &From);
  Cursor packSlots(Cursor At, const Container &From, uint64_t Count,
                   uint64_t Slots, const format::ValuePart &AddressOf);
  /// A load that fails clears `IsSound`.
  uint64_t evaluate(const format::ValuePart &Formula, const Container &From,
                    uint64_t Slot);
  Cursor refuse(Cursor At) {
    return put(soundIf(false, At), format::Tag::Flat);
  }
  Cursor soundIf(bool Holds, Cursor At) {
    IsSound &= Holds;
    return At;
  }

  /// How many of the elements there is room for. It charges for them.
  uint64_t admit(uint64_t Count, size_t ElementSize) {
    size_t Room = min(Limit, Budget);
    if (Count > Room || Count * ElementSize > Room) {
      // The length of some lists is not known, and they may well fit.
      if (Count != format::UnknownCount)
        noteCut();
      Count = uint32_t(Room) / uint32_t(ElementSize);
    }
    Budget -= Count * ElementSize;
    return Count;
  }
  /// Sets `Read` to how many bytes could be read.
  Cursor addElements(Cursor At, const format::ValuePart &Of, Row Elements,
                     size_t &Read);
  /// `Data` has the element's first bytes, up to MaxValueSize.
  [[gnu::always_inline]] Cursor addElement(Cursor At,
                                           const format::ValuePart &Of,
                                           uintptr_t Address,
                                           const uint8_t *Data) {
    size_t Size = min(Of.How.ElementSize, format::MaxValueSize);
    At = Of.Nested ? packParts(At, {Data, Size, Address}, &Of + 1)
                   : copy(At, format::Tag::Bytes, Data, Size);
    if (Size < Of.How.ElementSize) [[unlikely]]
      return hide(At, Of.How.ElementSize - Size);
    return At;
  }
  Cursor addChain(Cursor At, const Container &From, uint64_t &Count);
  Cursor addTree(Cursor At, const Container &From, uint64_t Count);
  Cursor addLastNode(Cursor At, const Container &From, uintptr_t Node);

  size_t Limit;
  size_t Budget;
  unsigned Depth;
  /// Of the innermost open container.
  bool IsSound;
};

inline bool Walker::isConstructed(const uint8_t *Data,
                                  const format::ValuePart &Part) {
  using enum format::PartKind;
  auto IsWritten = [=](size_t Start, size_t Size) {
    while (Size && Data[Start + Size - 1] == format::UnsetByte)
      --Size;
    return Size != 0;
  };
  if (Part.Kind == Opaque) [[unlikely]]
    return IsWritten(0, Part.Size);
  if (Part.Kind == Choice)
    return IsWritten(Part.How.Length, Part.How.LengthSize);
  // A short string of libc++ leaves its other words as they were.
  return load<uint64_t>(Data +
                        (Part.Kind == LibcxxString ? 0 : Part.How.First)) !=
         UnsetWord;
}

} // namespace lstrace::runtime

#endif
