// Reads and writes the labels of memory at any alignment.
#ifndef LSTRACE_RUNTIME_FLOW_LABELS_H
#define LSTRACE_RUNTIME_FLOW_LABELS_H

#include "flow/Shadow.h"

namespace lstrace::runtime {

inline uintptr_t addressOf(const void *Pointer) {
  return reinterpret_cast<uintptr_t>(Pointer);
}
inline const uint8_t *bytesAt(uintptr_t Address) {
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return reinterpret_cast<const uint8_t *>(Address);
}

/// A FlowSource of whole bytes, as the hooks pass it.
inline uint64_t dataSource(format::Label First, size_t Size) {
  return First |
         __builtin_bit_cast(
             uint64_t, format::FlowSource{format::OutsideLabel, 0, Size * 8,
                                          format::SourceRole::Data});
}
inline format::FlowSource decodeSource(uint64_t Source) {
  return __builtin_bit_cast(format::FlowSource, Source);
}

/// Appends a node whose sources, or name, are the `Size` bytes at `Body`.
format::Label appendNode(format::FlowTag Tag, const void *Body, size_t Size);

/// The sources of a copy of up to NodeBytes, in order.
class Spans {
public:
  /// Adds the labels of the memory at `Address`, which should hold `Bytes`.
  /// Read-only memory has none, and takes `IfReadOnly`.
  void read(uintptr_t Address, size_t Size, const uint8_t *Bytes,
            format::Label IfReadOnly = format::ReadOnlyLabel);
  void add(format::Label First, size_t Size);
  /// Adds a FlowSource of another role than Data, unless it names no node.
  /// These go after the data.
  void addOther(uint64_t Source);
  void addOther(format::FlowSource Source) {
    Items[Count++] = __builtin_bit_cast(uint64_t, Source);
  }

  /// Calls `Visit(Offset, Size, First)` for each stretch of bytes whose labels
  /// follow on from `First`.
  template <typename Visitor> void forEach(Visitor Visit) const {
    for (size_t Index = 0, Offset = 0; Index < Count; ++Index) {
      format::FlowSource Span = decodeSource(Items[Index]);
      if (Span.Role != format::SourceRole::Data)
        return;
      Visit(Offset, size_t(Span.Bits / 8), format::Label{Span.From});
      Offset += Span.Bits / 8;
    }
  }

  /// One label for them all, which takes a node unless they follow on.
  format::Label join() const;
  format::Label appendNode(format::FlowTag Tag) const;
  void clear() {
    Count = 0;
    Next = NoSpan;
  }

private:
  static constexpr format::Label NoSpan = ~format::Label{0};
  static constexpr size_t MostOthers = 4;

  void readInRegion(uintptr_t Start, size_t Size, const uint8_t *Bytes);

  size_t Count = 0;
  /// The label that would make the last span longer.
  format::Label Next = NoSpan;
  uint64_t Items[format::NodeBytes + MostOthers];
};

/// Gathers the sources of a computed value. Each of its bits depends on all of
/// them.
class Join {
public:
  void add(format::Label First, size_t Size) {
    addSource(dataSource(First, Size));
  }
  void addSource(uint64_t Source);
  /// Adds readable memory. A literal stands for itself by the pointer to it,
  /// whose label is `Pointer`.
  void addMemory(const void *Start, size_t Size, format::Label Pointer);
  /// The label of the value. It may label memory of any length.
  format::Label finish();

private:
  size_t Count = 0;
  uint64_t Items[format::NodeBytes / 2];
};

/// The label for bytes of read-only memory that are read through a pointer with
/// that label.
format::Label readOnlyBehind(format::Label Pointer);

/// Labels memory that holds `Bytes`, and has just been written.
void writeLabels(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                 format::Label First);
inline void writeLabels(const void *Start, size_t Size, format::Label First) {
  writeLabels(addressOf(Start), Size, bytesAt(addressOf(Start)), First);
}
/// The same for some of a word, whose other bytes keep their labels.
void writePartOfWord(uintptr_t Address, size_t Size, const uint8_t *Bytes,
                     format::Label First);
/// Takes the labels away. It reads none of the memory.
void forgetLabels(uintptr_t Address, size_t Size);
/// Call it after the memory itself has been copied. The two may overlap.
/// `Pointer` is the label of `From`.
void copyLabels(uintptr_t To, uintptr_t From, size_t Size,
                format::Label Pointer = format::ConstantLabel);

} // namespace lstrace::runtime

#endif
