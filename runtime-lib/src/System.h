// System calls made without libc, whose wrappers set errno, are cancellation
// points, and may have been replaced by traced code.
#ifndef LSTRACE_RUNTIME_SYSTEM_H
#define LSTRACE_RUNTIME_SYSTEM_H

#include "Machine.h"

#include <assert.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/syscall.h>

namespace lstrace::runtime {

/// Returns the result, or an errno value negated.
template <typename... Types> long systemCall(long Number, Types... Arguments) {
  return rawSystemCall(Number, (long)Arguments...);
}

template <typename T> T loadAcquire(const T &Place) {
  T Value;
  __atomic_load(&Place, &Value, __ATOMIC_ACQUIRE);
  return Value;
}
/// Keeps the loads before it ahead of those after it.
inline void fenceLoads() { __atomic_thread_fence(__ATOMIC_ACQUIRE); }
template <typename T, typename U> void storeRelease(T &Place, U Value) {
  T Converted = Value;
  __atomic_store(&Place, &Converted, __ATOMIC_RELEASE);
}
template <typename T, typename U> T fetchAdd(T &Place, U Amount) {
  return __atomic_fetch_add(&Place, Amount, __ATOMIC_ACQ_REL);
}
/// On failure, `Expected` becomes the value that was found.
template <typename T, typename U>
bool compareExchange(T &Place, T &Expected, U Value) {
  T Converted = Value;
  return __atomic_compare_exchange(&Place, &Expected, &Converted, false,
                                   __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}
template <typename T> void raiseTo(T &Place, T Value) {
  for (T Old = loadAcquire(Place);
       Old < Value && !compareExchange(Place, Old, Value);) {
  }
}

template <typename T> constexpr T min(T A, T B) { return B < A ? B : A; }
template <typename T> constexpr T max(T A, T B) { return A < B ? B : A; }
constexpr uint64_t alignUp(uint64_t Value, uint64_t Alignment) {
  return (Value + Alignment - 1) & ~(Alignment - 1);
}

/// Returns null on failure. An emulator shares only whole pages.
inline void *mapMemory(size_t Size, int Flags = MAP_PRIVATE | MAP_ANONYMOUS,
                       int Descriptor = -1, uint64_t Offset = 0) {
  long Result = systemCall(SYS_mmap, 0, alignUp(Size, pageSize()),
                           PROT_READ | PROT_WRITE, Flags, Descriptor, Offset);
  return Result < 0 ? nullptr : reinterpret_cast<void *>(Result);
}

inline void unmapMemory(const void *Start, size_t Size) {
  systemCall(SYS_munmap, Start, alignUp(Size, pageSize()));
}

inline void sleepFor(long Nanoseconds) {
  timespec Span = {0, Nanoseconds};
  systemCall(SYS_nanosleep, &Span, 0);
}

/// Returns how much was read.
inline size_t readFile(const char *Path, char *Buffer, size_t Size) {
  long File = systemCall(SYS_openat, AT_FDCWD, Path, O_RDONLY | O_CLOEXEC);
  if (File < 0)
    return 0;
  long Read = systemCall(SYS_read, File, Buffer, Size);
  systemCall(SYS_close, File);
  return max(Read, 0L);
}

inline void removeFile(const char *Path) {
  systemCall(SYS_unlinkat, AT_FDCWD, Path, 0);
}

/// Tells one file from every other. All is 0 for none.
struct FileIdentity {
  uint64_t Device = 0;
  uint64_t Inode = 0;

  /// Of the open file, or of what is at `Path` from there.
  static FileIdentity of(int Descriptor, const char *Path = "") {
    struct stat Found;
    if (systemCall(SYS_newfstatat, Descriptor, Path, &Found,
                   AT_EMPTY_PATH | AT_SYMLINK_NOFOLLOW))
      return {};
    return {Found.st_dev, Found.st_ino};
  }
  bool operator==(const FileIdentity &) const = default;
};

/// A set of signals, as the kernel takes it.
using SignalSet = uint64_t;
constexpr SignalSet signalSetOf(int Signal) {
  return SignalSet(1) << (Signal - 1);
}

/// Returns the thread's mask as it was.
inline SignalSet changeSignalMask(int How, SignalSet Signals) {
  SignalSet Before = 0;
  systemCall(SYS_rt_sigprocmask, How, &Signals, &Before, sizeof Signals);
  return Before;
}

/// A stack that would overflow in a slow path does so here, while the program's
/// handler can still run.
[[gnu::noinline]] inline void probeStack() {
  char Deepest[1024];
  touch(Deepest[0]);
}

/// The runtime changes its state only while one of these exists, so a signal
/// handler never finds it half changed, and cannot jump out of it.
class SignalsBlocked {
public:
  SignalsBlocked() {
    probeStack();
    Restored = changeSignalMask(SIG_BLOCK, UINT64_MAX);
  }
  ~SignalsBlocked() { changeSignalMask(SIG_SETMASK, Restored); }
  SignalsBlocked(const SignalsBlocked &) = delete;
  SignalsBlocked &operator=(const SignalsBlocked &) = delete;

  SignalSet Restored;
};

} // namespace lstrace::runtime

#endif
