// A sanitizer keeps blocks of one size together, and never unmaps the pages of
// the small sizes. Nor does a program make a guard page there, since that takes
// a block which is sure to hold a whole page. So a page that has held a block
// smaller than itself stays readable for good.
//
// A hash table remembers those pages. A slot holds the number of a group of 16
// pages, and a bit for each of them. A slot is written in one store, so a race
// or a collision can only forget a page, which the kernel then reads.
#include "SanitizerHeap.h"

#include "System.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::weak]] int __sanitizer_install_malloc_and_free_hooks(
    void (*OnMalloc)(const volatile void *, size_t),
    void (*OnFree)(const volatile void *));
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace lstrace::runtime {
namespace {

constexpr unsigned PagesInGroup = 16, SlotBits = 16;
uint64_t Slots[1 << SlotBits];

uint64_t &slotOf(uint64_t Group) {
  return Slots[Group * 0x9e3779b97f4a7c15 >> (64 - SlotBits)];
}

/// A bit for each page of the group that is known to stay.
uint16_t knownPagesOf(uint64_t Group) {
  uint64_t Slot = loadAcquire(slotOf(Group));
  return Slot >> PagesInGroup == Group ? uint16_t(Slot) : 0;
}

uint16_t bitOf(uint64_t Page) { return 1U << Page % PagesInGroup; }

bool isKnown(uint64_t Page) {
  return knownPagesOf(Page / PagesInGroup) & bitOf(Page);
}

void remember(uint64_t Page) {
  uint64_t Group = Page / PagesInGroup;
  if (uint16_t Known = knownPagesOf(Group); !(Known & bitOf(Page)))
    storeRelease(slotOf(Group), Group << PagesInGroup | Known | bitOf(Page));
}

void noteBlock(const volatile void *Block, size_t Size) {
  uintptr_t Start = untagged(reinterpret_cast<uintptr_t>(Block));
  // A block that asked for a large alignment is kept with the large ones.
  if (Size == 0 || Size >= SmallestPage || Start % SmallestPage == 0)
    return;
  remember(Start / SmallestPage);
  remember((Start + Size - 1) / SmallestPage);
}

} // namespace

void watchSanitizerHeap() {
  if (__sanitizer_install_malloc_and_free_hooks)
    __sanitizer_install_malloc_and_free_hooks(noteBlock,
                                              [](const volatile void *) {});
}

bool isInSanitizerHeap(uintptr_t Address, size_t Size) {
  if (!__sanitizer_install_malloc_and_free_hooks)
    return false;
  for (uint64_t Page = Address / SmallestPage;
       Page * SmallestPage < Address + Size; ++Page)
    if (!isKnown(Page))
      return false;
  return true;
}

} // namespace lstrace::runtime
