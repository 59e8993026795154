// Follows a list of parts through an object and its containers, and packs what
// it finds. It reads nothing outside the object but by copySafely, and every
// loop in it has a bound that the program's memory cannot raise.
#ifndef LSTRACE_RUNTIME_VALUES_WALKER_H
#define LSTRACE_RUNTIME_VALUES_WALKER_H

#include "Process.h"
#include "values/Changes.h"
#include "values/Packer.h"

namespace lstrace::runtime {

class Walker {
public:
  explicit Walker(Packer &Out)
      : Out(Out), Limit(TheProcess.Settings.Contents) {}

  /// `Parts` may be null.
  void packObject(const ObjectBytes &Object, const format::ValuePart *Parts);
  /// A part that has a hash, and that lies within the object.
  void packHashedPart(const ObjectBytes &Object, const format::ValuePart &Part);

  /// False while it still holds the fill.
  static bool isConstructed(const ObjectBytes &Object,
                            const format::ValuePart &Part);
  static bool isBaseInPlace(const ObjectBytes &Object,
                            const format::ValuePart &Base);

private:
  /// All that one outermost container holds, at any depth, is at most this many
  /// times `contents`.
  static constexpr size_t BudgetFactor = 16;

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
  void addElement(const Container &From, uintptr_t Address,
                  const uint8_t *Copy);
  bool addChain(const Container &From, uint64_t &Count);
  bool addTree(const Container &From, uint64_t Count);
  bool addLastNode(const Container &From, uintptr_t Node);

  Packer &Out;
  size_t Limit;
  size_t Budget = 0;
  unsigned Depth = 0;
};

} // namespace lstrace::runtime

#endif
