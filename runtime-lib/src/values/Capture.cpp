// Copies a value from memory, ahead of its event.
#include "SafeRead.h"
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {

[[gnu::noinline]] static void capturePacked(const ObjectBytes &Object,
                                            const ValuePart *Parts,
                                            bool EndsUnreadable) {
  Packer Out(Packer::Purpose::Record);
  Walker(Out).packObject(Object, Parts);
  if (EndsUnreadable)
    Out.put(Tag::Unreadable);
  Out.finish();
}

extern "C" {

void LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                           const ValuePart *Parts) {
  // The usual value is one piece, and needs no frame here.
  if (Size <= MaxPieceSize && !Parts)
    return appendPiece(Builtin::Value, 0, Object, Size);
  capturePacked({static_cast<const uint8_t *>(Object),
                 min<size_t>(Size, MaxValueSize),
                 reinterpret_cast<uintptr_t>(Object)},
                Parts, /*EndsUnreadable=*/false);
}

void LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                  const ValuePart *Parts) {
  Size = min<size_t>(Size, MaxValueSize);
  auto Address = reinterpret_cast<uintptr_t>(Object);
  auto *Copy = static_cast<uint8_t *>(__builtin_alloca(Size));
  size_t Read = copySafely(Address, Size, Copy);
  if (Size <= MaxPieceSize && !Parts)
    return appendPiece(Builtin::Value, 0, Copy, Read, Read < Size);
  capturePacked({Copy, Read, Address}, Parts, Read < Size);
}
}

} // namespace lstrace::runtime
