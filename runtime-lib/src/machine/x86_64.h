// Machine.h for x86-64 Linux.
#ifndef LSTRACE_RUNTIME_MACHINE_X86_64_H
#define LSTRACE_RUNTIME_MACHINE_X86_64_H

#include <sys/mman.h>

namespace lstrace::runtime {

inline constexpr uintptr_t LargestPage = SmallestPage;
inline constexpr uintptr_t AddressLimit = uintptr_t(1) << 56;

inline uintptr_t pageSize() { return SmallestPage; }

inline uintptr_t untagged(uintptr_t Address) { return Address; }

// Without the fence, the counter could be read before the load that made
// another thread's event come first.
inline uint64_t readTicks() {
  __builtin_ia32_lfence();
  return __builtin_ia32_rdtsc();
}

inline char *threadPointer() {
  char *Pointer;
  asm volatile("mov %%fs:0, %0" : "=r"(Pointer));
  return Pointer;
}

inline long rawSystemCall(long Number, long A, long B, long C, long D, long E,
                          long F) {
  register long R10 asm("r10") = D;
  register long R8 asm("r8") = E;
  register long R9 asm("r9") = F;
  asm volatile("syscall"
               : "+a"(Number)
               : "D"(A), "S"(B), "d"(C), "r"(R10), "r"(R8), "r"(R9)
               : "rcx", "r11", "memory");
  return Number;
}

inline void copyBytes(void *To, const void *From, size_t Size) {
  asm volatile("rep movsb" : "+D"(To), "+S"(From), "+c"(Size) : : "memory");
}

inline void touch(const char &Byte) {
  asm volatile("cmpb $0, %0" : : "m"(Byte) : "cc");
}

// Stores become visible in program order.
inline void awaitOtherThreadsStores() {}

inline int protectionOfCode(const Elf64_Nhdr *) { return PROT_EXEC; }

inline uintptr_t &resumeAddress(ucontext_t &Context) {
  return reinterpret_cast<uintptr_t &>(Context.uc_mcontext.gregs[REG_RIP]);
}

inline uintptr_t &stackPointer(ucontext_t &Context) {
  return reinterpret_cast<uintptr_t &>(Context.uc_mcontext.gregs[REG_RSP]);
}

template <void (&Prepare)(uintptr_t, uintptr_t), void *&Target>
long prepareAndJump(long A, long B, long C, long D, long E, long F) {
  Prepare(A, B);
  using Function = long(long, long, long, long, long, long);
  [[clang::musttail]] return reinterpret_cast<Function *>(Target)(A, B, C, D, E,
                                                                  F);
}

} // namespace lstrace::runtime

#endif
