// What is particular to x86-64 Linux, beside the hooks in Hooks-x86_64.S.
#ifndef LSTRACE_RUNTIME_MACHINE_H
#define LSTRACE_RUNTIME_MACHINE_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

inline constexpr uintptr_t PageSize = 4096;
inline constexpr uintptr_t HugePageSize = 2 << 20;
/// No user memory lies outside these.
inline constexpr uintptr_t LowestAddress = PageSize;
inline constexpr uintptr_t AddressLimit = uintptr_t(1) << 56;

inline uint64_t readTicks() { return __builtin_ia32_rdtsc(); }

inline char *threadPointer() {
  char *Pointer;
  asm volatile("mov %%fs:0, %0" : "=r"(Pointer));
  return Pointer;
}

inline long rawSystemCall(long Number, long A = 0, long B = 0, long C = 0,
                          long D = 0, long E = 0, long F = 0) {
  register long R10 asm("r10") = D;
  register long R8 asm("r8") = E;
  register long R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

/// libc's memcpy and memset clear the upper halves of the vector registers,
/// and the program may have replaced them with traced ones.
inline void copyBytes(void *To, const void *From, size_t Size) {
  asm volatile("rep movsb" : "+D"(To), "+S"(From), "+c"(Size) : : "memory");
}

inline void fillBytes(void *To, uint8_t Byte, size_t Size) {
  asm volatile("rep stosb" : "+D"(To), "+c"(Size) : "a"(Byte) : "memory");
}

/// Appends a head of 8 or 16 bytes and a body as one record, in a restartable
/// sequence. If that fails, it goes on in lstraceAppendSlowly.
extern "C" void lstraceAppend(uint64_t HeadLow, uint64_t HeadHigh,
                              size_t HeadSize, const void *Body,
                              size_t BodySize);

} // namespace lstrace::runtime

#endif
