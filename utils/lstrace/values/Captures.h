// The values that a thread records ahead of their events.
#ifndef LSTRACE_VALUES_CAPTURES_H
#define LSTRACE_VALUES_CAPTURES_H

#include "format/Records.h"
#include "values/Unpacked.h"

namespace lstrace {

class Capture {
public:
  Memory object() const;
  /// The longest copy that was made from this address.
  std::optional<Memory> contentsAt(uint64_t Address) const;
  std::optional<Difference> difference() const;
  /// A call may have changed what the object owns, and no change could be seen.
  bool isPerhaps() const { return unpacked() && Whole.isPerhaps(); }
  /// Null unless it is packed. It is unpacked on the first call, so two threads
  /// may not share a capture.
  const Unpacked *unpacked() const;

private:
  friend class CaptureStack;

  struct Part {
    format::Builtin Kind;
    bool EndsUnreadable;
    uint64_t Where;
    size_t Start;
    size_t Length;
  };

  Memory memoryOf(const Part &Each) const {
    return {llvm::ArrayRef(Bytes).slice(Each.Start, Each.Length),
            Each.EndsUnreadable};
  }

  std::vector<Part> Parts;
  std::vector<uint8_t> Bytes;
  /// Each record's size as one byte, in words, and then its tokens.
  std::vector<uint8_t> Packed;
  mutable bool IsUnpacked = false;
  mutable Unpacked Whole;
};

class CaptureStack {
public:
  /// Takes a Value, More, Contents or Difference record. False if it is
  /// malformed.
  bool add(format::Builtin Kind, llvm::ArrayRef<uint8_t> Record);

  /// Removes up to `Count` from the top. They last until the next `add`.
  llvm::ArrayRef<Capture> take(size_t Count) {
    Count = std::min(Count, Depth);
    Depth -= Count;
    return {Captures.data() + Depth, Count};
  }

  void clear() { Depth = 0; }

private:
  void push();

  /// Those from `Depth` on are spare, and keep their memory.
  std::vector<Capture> Captures;
  size_t Depth = 0;
};

} // namespace lstrace

#endif
