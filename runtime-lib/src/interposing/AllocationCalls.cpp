// A block that malloc hands out still holds what its last owner left there. If
// the program records the new object before it has written all of it, an old
// secret comes back in the unwritten part. So in a program that has secrets,
// every new block is zeroed. Other programs keep libc's functions as they are.
#include "Words.h"
#include "interposing/Libc.h"

/// Each file that marks something as skipped defines this. See LinkNotes.h.
// NOLINTBEGIN(bugprone-reserved-identifier)
extern "C"
    [[gnu::weak, gnu::visibility("default")]] const char __lstrace_has_secrets;
// NOLINTEND(bugprone-reserved-identifier)

namespace lstrace::runtime {
namespace {

size_t usableSize(void *Block) {
  return original<"malloc_usable_size", size_t(void *)>()(Block);
}

/// glibc flags a block that is a mapping of its own, in the word before it.
/// Such a block is fresh from the kernel, and writing it would only take
/// memory.
bool isOwnMapping(const void *Block) {
  constexpr size_t IsMapped = 2;
  return static_cast<const size_t *>(Block)[-1] & IsMapped;
}

/// `Block` may be null.
void *zeroedFrom(size_t Offset, void *Block) {
  if (!Block || isOwnMapping(Block))
    return Block;
  if (size_t Size = usableSize(Block); Size > Offset)
    zeroWords(static_cast<uint8_t *>(Block) + Offset, Size - Offset);
  return Block;
}

template <SymbolName Name, typename... Sizes>
void *allocate(Sizes... Arguments) {
  return zeroedFrom(0, original<Name, void *(Sizes...)>()(Arguments...));
}

void *reallocate(void *Block, size_t Size) {
  size_t Kept = usableSize(Block);
  return zeroedFrom(Kept,
                    original<"realloc", decltype(reallocate)>()(Block, Size));
}

int allocateAligned(void **Block, size_t Alignment, size_t Size) {
  int Error = original<"posix_memalign", decltype(allocateAligned)>()(
      Block, Alignment, Size);
  if (!Error)
    zeroedFrom(0, *Block);
  return Error;
}

} // namespace

void replaceAllocationCalls(Interposer &Calls) {
  if (!&__lstrace_has_secrets)
    return;
  Calls.find<"malloc_usable_size">();
  Calls.replace<"malloc">(allocate<"malloc", size_t>);
  Calls.replace<"aligned_alloc">(allocate<"aligned_alloc", size_t, size_t>);
  Calls.replace<"memalign">(allocate<"memalign", size_t, size_t>);
  Calls.replace<"posix_memalign">(allocateAligned);
  Calls.replace<"realloc">(reallocate);
}

} // namespace lstrace::runtime
