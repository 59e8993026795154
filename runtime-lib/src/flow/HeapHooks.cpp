// Keeps the labels of the heap and of mappings in step with their memory. The
// sizes of blocks are kept in the shadow, since a program's own allocator need
// not be able to tell them.
#include "flow/Labels.h"
#include "format/LibraryHooks.h"

using namespace lstrace::format;

namespace lstrace::runtime {

extern "C" {

void LSTRACE_HOOK(flow_allocated)(const void *Block, uint64_t Size) {
  if (!Block)
    return;
  LSTRACE_HOOK(flow_forget)(Block, Size);
  Shadow::setBlockSize(addressOf(Block), Size);
}

// Code without the flag may be the next to take the block, and to write the
// same bytes in it.
void LSTRACE_HOOK(flow_freeing)(const void *Block) {
  if (size_t Size = Shadow::blockSize(addressOf(Block))) {
    Shadow::setBlockSize(addressOf(Block), 0);
    LSTRACE_HOOK(flow_forget)(Block, alignUp(Size, WordBytes));
  }
}

void LSTRACE_HOOK(flow_reallocated)(const void *Block, const void *Old,
                                    uint64_t Size) {
  if (!Block)
    return;
  uintptr_t To = addressOf(Block), From = addressOf(Old);
  size_t OldSize = Shadow::blockSize(From);
  // Of a block that other code has allocated, the labels count as far as their
  // bytes match.
  size_t Kept = Old ? min<size_t>(OldSize ?: Size, Size) : 0;
  if (OldSize)
    Shadow::setBlockSize(From, 0);
  copyLabels(To, From, Kept);
  forgetLabels(To + Kept, Size - Kept);
  if (To >= From + OldSize || From >= To + Size)
    forgetLabels(From, OldSize);
  Shadow::setBlockSize(To, Size);
}

void LSTRACE_HOOK(flow_remapped)(const void *New, uint64_t Size,
                                 const void *Old, uint64_t OldSize) {
  if (New == MAP_FAILED)
    return;
  size_t Kept = min(Size, OldSize), Left = New == Old ? Kept : 0;
  copyLabels(addressOf(New), addressOf(Old), Kept);
  forgetLabels(addressOf(New) + Kept, Size - Kept);
  forgetLabels(addressOf(Old) + Left, OldSize - Left);
}

void LSTRACE_HOOK(flow_advised)(const void *Address, uint64_t Size,
                                int32_t Advice) {
  if (Advice == MADV_DONTNEED || Advice == MADV_FREE || Advice == MADV_REMOVE)
    LSTRACE_HOOK(flow_forget)(Address, Size);
}
}

} // namespace lstrace::runtime
