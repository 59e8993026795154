// What can be read with neither a fault handler nor the kernel's help.
#ifndef LSTRACE_RUNTIME_TRUSTEDMEMORY_H
#define LSTRACE_RUNTIME_TRUSTEDMEMORY_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

/// Guard pages get put in the heap and in static arrays, so those are trusted
/// only once the runtime knows that it sees each call of mprotect.
void trustProgramMemory();

/// Whether the range is in memory that cannot go away during the read: the
/// thread's live stack, the executable, the heap of a single thread, an arena
/// of glibc's malloc, or a sanitizer's small blocks.
bool isSurelyReadable(uintptr_t Address, size_t Size);

} // namespace lstrace::runtime

#endif
