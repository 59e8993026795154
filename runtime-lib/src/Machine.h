// All that the runtime knows of the processor. For each one, machine/ has a
// header that defines the inline functions and constants, and the assembly: the
// hooks of format/Hooks.h that keep registers, and the routines below.
#ifndef LSTRACE_RUNTIME_MACHINE_H
#define LSTRACE_RUNTIME_MACHINE_H

#include <elf.h>
#include <stddef.h>
#include <stdint.h>
#include <ucontext.h>

namespace lstrace::runtime {

/// Each processor also has a LargestPage.
inline constexpr uintptr_t SmallestPage = 4096;
inline constexpr uintptr_t HugePageSize = 2 << 20;
inline uintptr_t pageSize();

/// No user memory lies below this, nor past the processor's AddressLimit.
inline constexpr uintptr_t LowestAddress = SmallestPage;
/// Without the bits that the processor ignores.
inline uintptr_t untagged(uintptr_t Address);

inline uint64_t readTicks();
inline char *threadPointer();
inline long rawSystemCall(long Number, long A = 0, long B = 0, long C = 0,
                          long D = 0, long E = 0, long F = 0);

/// libc's memcpy clears the upper halves of the vector registers, and the
/// program may have replaced it with a traced one.
inline void copyBytes(void *To, const void *From, size_t Size);

/// Reads the byte, though nothing uses it.
inline void touch(const char &Byte);

/// Once it has read another thread's `Used`, a thread needs this to see the
/// records before that.
inline void awaitOtherThreadsStores();

/// What the loader has added to PROT_READ for the code of an object that has
/// that PT_GNU_PROPERTY, which may be null.
inline int protectionOfCode(const Elf64_Nhdr *Properties);

/// Where a context that a signal interrupted will go on.
inline uintptr_t &resumeAddress(ucontext_t &Context);
inline uintptr_t &stackPointer(ucontext_t &Context);

// prepareAndJump<Prepare, Target> calls `Prepare` with its first two arguments,
// then jumps to `Target` with the caller's own arguments and stack. So that may
// be variadic, or return twice.

extern "C" {

/// Appends a head of 8 or 16 bytes and a body as one record, in a restartable
/// sequence. If that fails, it goes on in lstraceAppendSlowly. Returns the
/// record's position, whose serial is 0 if it was discarded.
uint64_t lstraceAppend(uint64_t HeadLow, uint64_t HeadHigh, size_t HeadSize,
                       const void *Body, size_t BodySize);

/// Appends a record of 8 bytes, but only to the chunk that has that `Base`, and
/// only by the fast path. Returns whether it has.
bool lstraceAppendIn(uint64_t Base, uint64_t Record);

/// Copies and returns `Size` if faults are handled and the thread reads
/// directly; else it goes on in lstraceCopyCarefully. Up to lstraceCopyEnd it
/// leaves its arguments and the stack alone, so a handler can restart it.
[[clang::preserve_most]] size_t lstraceCopy(uintptr_t Address, size_t Size,
                                            uint8_t *Buffer);
[[gnu::visibility("hidden")]] extern const char lstraceCopyEnd[]; // NOLINT

/// Returns `Work(A, B, C, D)`, and sets FaultMask::TryFrame meanwhile. A
/// handler that resumes at lstraceTryFailed, with that stack pointer, makes it
/// return null. So `Work` may hold nothing that needs releasing.
void *lstraceTry(void *A, void *B, const void *C, const void *D, void *Work);
[[gnu::visibility("hidden")]] extern const char lstraceTryFailed[]; // NOLINT
/// Called under lstraceTry, it makes that return null.
[[noreturn]] void lstraceAbandonTry();
}

} // namespace lstrace::runtime

#ifdef __x86_64__
#include "machine/x86_64.h"
#else
#include "machine/aarch64.h"
#endif

#endif
