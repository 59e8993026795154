// For a large new buffer, whose page faults would take as long as filling it.
#ifndef LSTRACE_READER_HUGEPAGES_H
#define LSTRACE_READER_HUGEPAGES_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Alignment.h"

#include <sys/mman.h>

namespace lstrace {

inline void preferHugePages(llvm::MutableArrayRef<char> Buffer) {
  constexpr size_t HugePage = 2 << 20;
  size_t Skipped = offsetToAlignedAddr(Buffer.data(), llvm::Align(HugePage));
  if (Skipped < Buffer.size())
    madvise(&Buffer[Skipped],
            llvm::alignDown(Buffer.size() - Skipped, HugePage), MADV_HUGEPAGE);
}

} // namespace lstrace

#endif
