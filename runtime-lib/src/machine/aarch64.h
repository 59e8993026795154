// Machine.h for AArch64 Linux.
#ifndef LSTRACE_RUNTIME_MACHINE_AARCH64_H
#define LSTRACE_RUNTIME_MACHINE_AARCH64_H

#include <elf.h>
#include <linux/membarrier.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>

namespace lstrace::runtime {

inline constexpr uintptr_t LargestPage = 64 << 10;
inline constexpr uintptr_t AddressLimit = uintptr_t(1) << 52;

inline uintptr_t pageSize() { return getauxval(AT_PAGESZ); }

inline uintptr_t untagged(uintptr_t Address) { return Address << 8 >> 8; }

// Without the barrier, the counter could be read before the load that made
// another thread's event come first.
inline uint64_t readTicks() {
  uint64_t Ticks;
  asm volatile("isb; mrs %0, cntvct_el0" : "=r"(Ticks));
  return Ticks;
}

inline char *threadPointer() {
  char *Pointer;
  asm volatile("mrs %0, tpidr_el0" : "=r"(Pointer));
  return Pointer;
}

inline long rawSystemCall(long Number, long A, long B, long C, long D, long E,
                          long F) {
  register long X8 asm("x8") = Number;
  register long X0 asm("x0") = A;
  register long X1 asm("x1") = B;
  register long X2 asm("x2") = C;
  register long X3 asm("x3") = D;
  register long X4 asm("x4") = E;
  register long X5 asm("x5") = F;
  asm volatile("svc 0"
               : "+r"(X0)
               : "r"(X8), "r"(X1), "r"(X2), "r"(X3), "r"(X4), "r"(X5)
               : "memory");
  return X0;
}

inline void copyBytes(void *To, const void *From, size_t Size) {
  auto *Out = static_cast<char *>(To);
  const auto *In = static_cast<const char *>(From);
  constexpr size_t Step = 16;
  for (; Size >= Step; Size -= Step, Out += Step, In += Step)
    __builtin_memcpy_inline(Out, In, Step);
  while (Size--)
    *Out++ = *In++;
}

inline void touch(const char &Byte) {
  asm volatile("ldrb wzr, %0" : : "Q"(Byte));
}

inline void awaitOtherThreadsStores() {
  rawSystemCall(SYS_membarrier, MEMBARRIER_CMD_REGISTER_PRIVATE_EXPEDITED);
  rawSystemCall(SYS_membarrier, MEMBARRIER_CMD_PRIVATE_EXPEDITED);
}

inline int protectionOfCode(const Elf64_Nhdr *Properties) {
  struct FirstProperty {
    Elf64_Nhdr Note;
    char Owner[4];
    uint32_t Type, Size, Features;
  };
  const auto *Found = reinterpret_cast<const FirstProperty *>(Properties);
  bool IsGuarded = Found && getauxval(AT_HWCAP2) & HWCAP2_BTI &&
                   Found->Type == GNU_PROPERTY_AARCH64_FEATURE_1_AND &&
                   Found->Features & GNU_PROPERTY_AARCH64_FEATURE_1_BTI;
  return PROT_EXEC | (IsGuarded ? PROT_BTI : 0);
}

inline uintptr_t &resumeAddress(ucontext_t &Context) {
  return reinterpret_cast<uintptr_t &>(Context.uc_mcontext.pc);
}

inline uintptr_t &stackPointer(ucontext_t &Context) {
  return reinterpret_cast<uintptr_t &>(Context.uc_mcontext.sp);
}

template <void (&Prepare)(uintptr_t, uintptr_t), void *&Target>
long prepareAndJump(long A, long B, long C, long D, long E, long F, long G,
                    long H) {
  Prepare(A, B);
  using Function = long(long, long, long, long, long, long, long, long);
  [[clang::musttail]] return reinterpret_cast<Function *>(Target)(A, B, C, D, E,
                                                                  F, G, H);
}

} // namespace lstrace::runtime

#endif
