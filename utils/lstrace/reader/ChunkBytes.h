// The buffer that a chunk is read into. It starts on a cache line, as the chunk
// does in its file: on some processors the kernel's copy is else four times
// slower.
#ifndef LSTRACE_READER_CHUNKBYTES_H
#define LSTRACE_READER_CHUNKBYTES_H

#include "llvm/Support/MemAlloc.h"

#include <cstdint>
#include <vector>

namespace lstrace {

template <typename T> struct CacheLineAllocator {
  using value_type = T;
  static constexpr size_t CacheLine = 64;

  T *allocate(size_t Count) {
    return static_cast<T *>(
        llvm::allocate_buffer(Count * sizeof(T), CacheLine));
  }
  void deallocate(T *Buffer, size_t Count) {
    llvm::deallocate_buffer(Buffer, Count * sizeof(T), CacheLine);
  }
  bool operator==(const CacheLineAllocator &) const = default;
};

using ChunkBytes = std::vector<uint8_t, CacheLineAllocator<uint8_t>>;

} // namespace lstrace

#endif
