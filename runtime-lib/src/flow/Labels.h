// Reads and writes the labels of memory at any alignment.
#ifndef LSTRACE_RUNTIME_FLOW_LABELS_H
#define LSTRACE_RUNTIME_FLOW_LABELS_H

#include "flow/Shadow.h"

namespace lstrace::runtime {

/// The sources of a copy of up to NodeBytes, in order.
class Spans {
public:
  /// Adds the labels of the memory at `Address`, which should hold `Bytes`.
  void read(uintptr_t Address, size_t Size, const uint8_t *Bytes);
  void add(format::Label First, size_t Size);
  /// A FlowSource of another role than Data, or 0. It goes after those.
  void addOther(uint64_t Source);

  /// One label for them all, which takes a node unless they follow on.
  format::Label join() const;
  format::Label appendNode(format::FlowTag Tag) const;

private:
  /// For whole aligned pairs of words that hold their bytes. Returns how much
  /// it has added.
  size_t readPairs(uintptr_t Address, size_t Size, const uint8_t *Bytes);

  size_t Count = 0;
  /// The label that would make the last span longer. No label has these bits.
  format::Label Next = ~format::Label{0};
  /// FlowSources: a span for each word that is touched, and the other roles.
  uint64_t Items[format::NodeBytes / WordBytes + 3];
};

/// Labels memory that holds `Bytes`, and has just been written.
void writeLabels(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 format::Label First);
/// The same for some of a word, whose other bytes keep their labels.
void writePartOfWord(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                     format::Label First);
/// Before a word that may have been overwritten with no hook gets a new label:
/// its pair's other word would no longer fall with it.
void voidPairIfOverwritten(uintptr_t Address, size_t Size,
                           const uint8_t *Bytes);
/// After the memory itself has been copied. The two may overlap.
void copyLabels(uintptr_t To, uintptr_t From, size_t Size);

} // namespace lstrace::runtime

#endif
