#include "values/Packer.h"

using namespace lstrace::format;

namespace lstrace::runtime {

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
