// Temporary memory that has no labels at first, taken without malloc.
#ifndef LSTRACE_RUNTIME_FLOW_SCRATCH_H
#define LSTRACE_RUNTIME_FLOW_SCRATCH_H

#include "flow/Labels.h"

namespace lstrace::runtime {

class Scratch {
public:
  /// Returns null on failure.
  static uint8_t *take(size_t Size) {
    void *Memory = Size <= SpareSize
                       ? __atomic_exchange_n(&Spare, nullptr, __ATOMIC_ACQUIRE)
                       : nullptr;
    return static_cast<uint8_t *>(Memory ?: mapMemory(max(Size, SpareSize)));
  }
  static void giveBack(const void *Memory, size_t Size) {
    forgetLabels(addressOf(Memory), alignUp(Size, WordBytes));
    if (void *None = nullptr;
        Size > SpareSize ||
        !compareExchange(Spare, None, const_cast<void *>(Memory)))
      unmapMemory(Memory, max(Size, SpareSize));
  }

private:
  /// One mapping of this size is kept, so that most uses make no system call.
  static constexpr size_t SpareSize = 64 << 10;
  static inline void *Spare = nullptr;
};

} // namespace lstrace::runtime

#endif
