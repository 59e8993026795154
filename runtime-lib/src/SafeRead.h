// Reads memory that the program itself has not read, and never faults.
#ifndef LSTRACE_RUNTIME_SAFEREAD_H
#define LSTRACE_RUNTIME_SAFEREAD_H

#include "signals/Handlers.h"
#include "signals/Masks.h"

namespace lstrace::runtime {

struct Bytes {
  const uint8_t *Data = nullptr;
  size_t Size = 0;

  bool holds(uintptr_t Address, size_t Length) const {
    uintptr_t Offset = Address - reinterpret_cast<uintptr_t>(Data);
    return Offset < Size && Length <= Size - Offset;
  }
};

inline bool mayBeMapped(uintptr_t Address) {
  return untagged(Address) - LowestAddress < AddressLimit - LowestAddress;
}

/// Whether lstraceTry would survive a fault.
inline bool mayReadDirectly() {
  return loadAcquire(LstraceHandlesFaults) &&
         (LstraceFaultMask.ReadsDirectly || beginDirectReads());
}

/// Copies as much of the range's start as can be read, and returns how much
/// that was. A small copy takes a few nanoseconds; an unreadable address takes
/// microseconds, unless it is null or made of the fill for unset bytes.
inline size_t copySafely(uintptr_t Address, size_t Size, uint8_t *Buffer) {
  return mayBeMapped(Address) ? lstraceCopy(Address, Size, Buffer) : 0;
}

/// Returns whether all of `Value` could be read.
template <typename T> bool loadSafely(uintptr_t Address, T &Value) {
  return copySafely(Address, sizeof Value,
                    reinterpret_cast<uint8_t *>(&Value)) == sizeof Value;
}

/// As copySafely, but always by a system call.
size_t copyByKernel(uintptr_t Address, size_t Size, void *Buffer);

/// QEMU's user mode has neither rseq nor a system call that reads memory.
bool isEmulated();

/// Where the fault handler sends lstraceCopy.
[[clang::preserve_most]] size_t copyAfterFault(uintptr_t Address, size_t Size,
                                               uint8_t *Buffer);

} // namespace lstrace::runtime

#endif
