// Copies a value from memory, ahead of its event.
#include "Append.h"
#include "Process.h"
#include "values/Contents.h"

using namespace lstrace::format;

namespace lstrace::runtime {

[[gnu::noinline]] static void
captureThroughKernel(const void *Object, size_t Size,
                     const ValuePart *Containers) {
  uint8_t Copy[MaxValueSize];
  size_t Read =
      copyThroughKernel(reinterpret_cast<uintptr_t>(Object), Size, Copy);
  appendBytes(Builtin::Value, 0, Copy, Read);
  if (Read < Size)
    appendPiece(Builtin::More, 0, Copy, 0, /*EndsUnreadable=*/true);
  if (Containers && TheProcess.Settings.Contents)
    captureContents({{Copy, Read}, {}}, Containers);
}

[[gnu::noinline]] static void captureInPieces(Bytes Value,
                                              const ValuePart *Containers) {
  appendBytes(Builtin::Value, 0, Value.Data, Value.Size);
  if (Containers && TheProcess.Settings.Contents)
    captureContents({Value, Value}, Containers);
}

extern "C" {

void LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                           const ValuePart *Containers) {
  // The usual value is one piece, and needs no frame here.
  if (Size <= MaxPieceSize && !(Containers && TheProcess.Settings.Contents))
    appendPiece(Builtin::Value, 0, Object, Size);
  else
    captureInPieces(
        {static_cast<const uint8_t *>(Object), min<size_t>(Size, MaxValueSize)},
        Containers);
}

void LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                  const ValuePart *Containers) {
  Size = min<size_t>(Size, MaxValueSize);
  if (isSurelyReadable(reinterpret_cast<uintptr_t>(Object), Size))
    LSTRACE_HOOK(capture)(Object, Size, Containers);
  else
    captureThroughKernel(Object, Size, Containers);
}

// For a foreign exception, such as a cancellation, the pointer is garbage.
void LSTRACE_HOOK(capture_type_name)(const void *TypeInfo) {
  uint8_t Buffer[sizeof(uintptr_t)];
  uintptr_t Name = 0;
  Bytes Field =
      readSafely(reinterpret_cast<uintptr_t>(TypeInfo) + sizeof(void *),
                 sizeof Name, Buffer);
  if (Field.Size == sizeof Name)
    __builtin_memcpy(&Name, Field.Data, sizeof Name);
  captureText(Builtin::Value, Name, MaxValueSize, /*WithNul=*/false);
}
}

} // namespace lstrace::runtime
