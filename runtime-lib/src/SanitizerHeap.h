// The part of a sanitizer's heap that can be read with no fault handler.
#ifndef LSTRACE_RUNTIME_SANITIZERHEAP_H
#define LSTRACE_RUNTIME_SANITIZERHEAP_H

#include <stddef.h>
#include <stdint.h>

namespace lstrace::runtime {

/// Has the program's sanitizer, if it has one, report each allocation.
void watchSanitizerHeap();

/// Whether the range is in pages that have held a sanitizer's small blocks.
bool isInSanitizerHeap(uintptr_t Address, size_t Size);

} // namespace lstrace::runtime

#endif
