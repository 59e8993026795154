// System calls made without libc, whose wrappers set errno, are cancellation
// points, and may have been replaced by traced code.
#ifndef LSTRACE_RUNTIME_SYSTEM_H
#define LSTRACE_RUNTIME_SYSTEM_H

#include "Machine.h"

#include <sys/mman.h>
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

/// Returns null on failure.
inline void *mapMemory(size_t Size, int Flags = MAP_PRIVATE | MAP_ANONYMOUS,
                       int Descriptor = -1, uint64_t Offset = 0) {
  long Result = systemCall(SYS_mmap, 0, Size, PROT_READ | PROT_WRITE, Flags,
                           Descriptor, Offset);
  return Result < 0 ? nullptr : reinterpret_cast<void *>(Result);
}

/// The runtime changes its state only while one of these exists, so a signal
/// handler never finds it half changed, and cannot jump out of it.
class SignalsBlocked {
public:
  SignalsBlocked() {
    uint64_t All = UINT64_MAX;
    systemCall(SYS_rt_sigprocmask, /*SIG_BLOCK*/ 0, &All, &Before, sizeof All);
  }
  ~SignalsBlocked() {
    systemCall(SYS_rt_sigprocmask, /*SIG_SETMASK*/ 2, &Before, 0,
               sizeof Before);
  }
  SignalsBlocked(const SignalsBlocked &) = delete;
  SignalsBlocked &operator=(const SignalsBlocked &) = delete;

private:
  uint64_t Before = 0;
};

} // namespace lstrace::runtime

#endif
