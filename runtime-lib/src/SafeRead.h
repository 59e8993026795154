// Reads memory that the program itself has not read, and never faults.
#ifndef LSTRACE_RUNTIME_SAFEREAD_H
#define LSTRACE_RUNTIME_SAFEREAD_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

struct Bytes {
  const uint8_t *Data = nullptr;
  size_t Size = 0;

  bool holds(uintptr_t Address, size_t Length) const {
    uintptr_t Offset = Address - reinterpret_cast<uintptr_t>(Data);
    return Offset < Size && Length <= Size - Offset;
  }
};

/// Copies as much of the range's start as can be read, and returns how much
/// that was. A small copy takes a few nanoseconds; an unreadable address takes
/// microseconds, unless it is null or made of the fill for unset bytes.
size_t copySafely(uintptr_t Address, size_t Size, uint8_t *Buffer);

/// Returns whether all of `Value` could be read.
template <typename T> bool loadSafely(uintptr_t Address, T &Value) {
  return copySafely(Address, sizeof Value,
                    reinterpret_cast<uint8_t *>(&Value)) == sizeof Value;
}

/// Whether the range is in memory that cannot go away during the read: the
/// thread's live stack, the executable, or the heap of a single thread.
bool isSurelyReadable(uintptr_t Address, size_t Size);

/// Has the kernel copy the range. Returns how much of its start was readable.
size_t copyThroughKernel(uintptr_t Address, size_t Size, uint8_t *Buffer);

/// The readable start of the range, in place or in `Buffer`.
inline Bytes readSafely(uintptr_t Address, size_t Size, uint8_t *Buffer) {
  if (isSurelyReadable(Address, Size))
    return {reinterpret_cast<const uint8_t *>(Address), Size};
  return {Buffer, copyThroughKernel(Address, Size, Buffer)};
}

} // namespace lstrace::runtime

#endif
