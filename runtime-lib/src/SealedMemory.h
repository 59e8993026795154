// What the program has made unreadable. It depends on no other part of the
// runtime, so a static program that traces nothing links none.
#ifndef LSTRACE_RUNTIME_SEALEDMEMORY_H
#define LSTRACE_RUNTIME_SEALEDMEMORY_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

/// Takes mprotect's arguments.
void noteProtection(void *Address, size_t Size, int Access);

bool mayBeSealed(uintptr_t Address, size_t Size);

} // namespace lstrace::runtime

#endif
