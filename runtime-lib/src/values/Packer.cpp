#include "values/Packer.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// A byte that holds the fill for unset memory stays whole if any of its bits
/// is shown, so that the reader still knows the fill.
static void copyShown(uint8_t *To, const uint8_t *From, const uint8_t *Shown,
                      size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    using Lanes [[gnu::vector_size(sizeof(T))]] = uint8_t;
    auto Value = load<Lanes>(From + Offset), Mask = load<Lanes>(Shown + Offset);
    store<Lanes>(To + Offset,
                 Value & (Mask | Lanes((Value == UnsetByte) & (Mask != 0))));
  });
}

Cursor Packer::copy(Cursor At, Tag Kind, const uint8_t *From, size_t Size,
                    const uint8_t *Shown) {
  for (size_t Done = 0, Run; Done < Size; Done += Run) {
    Run = min(Size - Done, MaxRun);
    At = reserve(At, Run);
    if (Shown)
      copyShown(At + TokenSize, From + Done, Shown + Done, Run);
    else
      copyWords(At + TokenSize, From + Done, Run);
    At = commit(At, Kind, Run, Run);
  }
  return At;
}

[[clang::preserve_most]] Cursor Packer::flush(Cursor End) {
  assert(End >= Buffer && End <= Buffer + MaxPieceSize);
  if (IsComparing) {
    Hash = hash(End);
  } else if (!IsDiscarded) {
    // After a later fault, the routine could not take this record back.
    if (ReadsDirectly)
      lstraceAbandonTry();
    appendRecord(record(), seal(End));
    HasAppended = true;
  }
  IsRecordable = false;
  ++Flushes;
  return Buffer;
}

} // namespace lstrace::runtime
