// Finds changes from elsewhere, by comparing a variable with the bytes that
// were last recorded for it.
#include "Append.h"
#include "HeapBlocks.h"
#include "SafeRead.h"
#include "Words.h"
#include "flow/Changes.h"
#include "format/WatchHooks.h"
#include "values/Changes.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

void fillUnset(uint8_t *Variable, uint8_t *Shadow, size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T Word) {
    __builtin_memset(&Word, UnsetByte, sizeof Word);
    store(Variable + Offset, Word);
    store(Shadow + Offset, Word);
  });
}

uint8_t *shadowOf(Watch &Entry) {
  return reinterpret_cast<uint8_t *>(&Entry + 1);
}

/// Otherwise the value is the same for as long as its own bytes are.
bool hasParts(const Watch &Entry) {
  return Entry.Layout && Entry.Layout->PartCount;
}

/// For a snapshot.
bool comparesParts(const Watch &Entry) {
  return hasParts(Entry) && Entry.Compares != Comparison::OwnBytes;
}

[[gnu::always_inline]] inline bool mayHaveChanged(Watch &Entry, size_t Offset,
                                                  size_t Size) {
  if (hasParts(Entry))
    return true;
  const uint8_t *Now = Entry.Address + Offset;
  const uint8_t *Before = shadowOf(Entry) + Offset;
  size_t Equal = equalStart(Now, Before, Size);
  return differ(Now + Equal, Before + Equal, min(Size - Equal, Stride));
}

ObjectBytes bytesOf(const Watch &Entry, const uint8_t *Data) {
  return {Data, Entry.ComparedSize, reinterpret_cast<uintptr_t>(Entry.Address)};
}

const TypeLayout &layoutOf(const Watch &Entry) {
  return Entry.Layout ? *Entry.Layout : PlainLayout;
}

/// The variable's bytes are at `Data`. Unless it has parts, they must differ
/// from the shadow's.
Change captureAnyChange(Watch &Entry, const uint8_t *Data,
                        const Outline *Shape = nullptr) {
  // With no layout every bit is shown, and flow goes by the old bytes.
  if (!Entry.Layout)
    noteChangeForFlow(Entry.Address, shadowOf(Entry), Entry.ComparedSize);
  Change Seen = captureChange(bytesOf(Entry, Data), layoutOf(Entry),
                              shadowOf(Entry), Shape);
  if (Entry.Layout && Seen == Change::Found)
    noteChangeForFlow(Entry.Address, nullptr, Entry.ComparedSize, Entry.Layout);
  return Seen;
}

/// `Now` is a copy of the object that a snapshot was taken of.
Change captureHandedChange(Watch &Entry, const uint8_t *Now) {
  uint8_t *Shadow = shadowOf(Entry);
  size_t Size = Entry.ComparedSize;
  if (!comparesParts(Entry) && !differ(Now, Shadow, Size))
    return Change::None;
  // A container whose size has changed is shown whole. So is an iterator, say,
  // which has no smaller part to narrow the change to.
  const Outline *Shape = Entry.Shape;
  if (Entry.Layout
          ? Entry.Compares != Comparison::OwnBytes
          : !Shape || Shape->Is != Outline::Whole || Shape->Bits != 8 * Size)
    return captureAnyChange(Entry, Now, Shape);
  noteChangeForFlow(Entry.Address, Shadow, Size, Entry.Layout);
  LSTRACE_HOOK(capture_unsure)(Entry.Layout ? Entry.Address : Now, Size,
                               Entry.Layout);
  return Change::Found;
}

[[gnu::noinline]] void recordAnyChange(Cell *Site, Watch &Entry) {
  if (captureAnyChange(Entry, Entry.Address) == Change::Found)
    LSTRACE_HOOK(record_1_1)(Entry.Size, Entry.Variable, Site);
}

void begin(Watch &Entry, const void *Address, uint64_t Size,
           const TypeLayout *Layout) {
  Entry.Address = static_cast<const uint8_t *>(Address);
  Entry.Size = Size;
  Entry.Layout = Layout;
  Entry.ComparedSize = min<uint64_t>(Size, MaxValueSize);
  Entry.IsStale = false;
}

} // namespace

extern "C" {

// The fill is made here, where MemorySanitizer does not take it for a write.
void LSTRACE_HOOK(watch)(Watch *Entry, Watch *Outer, void *Address,
                         uint64_t Size, uint32_t Options,
                         const TypeLayout *Layout) {
  begin(*Entry, Address, Size, Layout);
  Entry->Outer = Outer;
  Entry->Variable = Options & ((1U << WatchStartShift) - 1);
  uint8_t *Shadow = shadowOf(*Entry);
  if (WatchStart(Options >> WatchStartShift) == WatchStart::Unset) {
    fillUnset(static_cast<uint8_t *>(Address), Shadow, Entry->ComparedSize);
    if (hasParts(*Entry))
      forgetParts(Entry->ComparedSize, *Layout, Shadow);
  } else {
    copyWords(Shadow, Entry->Address, Entry->ComparedSize);
    if (hasParts(*Entry))
      rememberParts(bytesOf(*Entry, Entry->Address), *Layout, Shadow);
  }
}

void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size) {
  size_t Offset = static_cast<const uint8_t *>(Written) - Entry->Address;
  if (Offset >= Entry->ComparedSize)
    return;
  Size = min<uint64_t>(Size, Entry->ComparedSize - Offset);
  copyWords(shadowOf(*Entry) + Offset, Entry->Address + Offset, Size);
  if (hasParts(*Entry))
    rememberParts(bytesOf(*Entry, Entry->Address), *Entry->Layout,
                  shadowOf(*Entry), Offset, Size);
}

void LSTRACE_HOOK(settle)(Watch *Entry) {
  if (!Entry->IsStale || !hasParts(*Entry))
    return;
  Entry->IsStale = false;
  rememberParts(bytesOf(*Entry, Entry->Address), *Entry->Layout,
                shadowOf(*Entry));
}

void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size) {
  // Tail calls alone, so that the usual case saves no register.
  if (mayHaveChanged(*Entry, Offset, min(Size, Entry->ComparedSize - Offset)))
    recordAnyChange(Site, *Entry);
}

void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped) {
  // Changes are recorded in the order of the declarations.
  Watch *Changed = nullptr;
  for (Watch *Entry = Innermost; Entry; Entry = Entry->Outer, Skipped >>= 1) {
    if (Skipped & 1 || !mayHaveChanged(*Entry, 0, Entry->ComparedSize))
      continue;
    Entry->NextChanged = Changed;
    Changed = Entry;
  }
  for (; Changed; Changed = Changed->NextChanged)
    recordAnyChange(Site, *Changed);
}

void LSTRACE_HOOK(alias)(Cell *Site, const Watch *Innermost,
                         const void *Target) {
  for (const Watch *Entry = Innermost; Entry; Entry = Entry->Outer) {
    uint64_t Offset = static_cast<const uint8_t *>(Target) - Entry->Address;
    if (Offset < Entry->Size)
      return LSTRACE_HOOK(record_1_1)(Offset, Entry->Variable, Site);
  }
}

void LSTRACE_HOOK(snapshot)(Watch *Entry, const void *Address, uint64_t Size,
                            uint32_t How, const TypeLayout *Layout,
                            const Outline *Shape) {
  begin(*Entry, Address, Size, Layout);
  Entry->Shape = Shape;
  Entry->Compares = Comparison(How);
  uint8_t *Shadow = shadowOf(*Entry);
  if (!Size || copySafely(reinterpret_cast<uintptr_t>(Address),
                          Entry->ComparedSize, Shadow) < Entry->ComparedSize)
    Entry->ComparedSize = 0;
  else if (comparesParts(*Entry))
    rememberParts(bytesOf(*Entry, Shadow), *Layout, Shadow);
}

uint32_t LSTRACE_HOOK(capture_change)(Watch *Entry) {
  size_t Size = Entry->ComparedSize;
  auto Address = reinterpret_cast<uintptr_t>(Entry->Address);
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(Size));
  if (!Size || copySafely(Address, Size, Now) < Size)
    return false;
  uint8_t *Shadow = shadowOf(*Entry);
  if (size_t Link = min(Size, sizeof Address); differ(Now, Shadow, Link))
    if (FreeSigns Signs = findFreeSigns(Address); Signs != FreeSigns::None) {
      // A write to a small first member can complete an old link by chance.
      constexpr size_t Small = 2;
      if (Signs == FreeSigns::Sure ||
          (Link > Small && differ(Now + Small, Shadow + Small, Link - Small)))
        return false;
      noteChangeForFlow(Entry->Address, Now, Size);
      appendPiece(Builtin::Value, Now, 0, /*EndsUnreadable=*/true);
      return true;
    }

  Comparison How = Entry->Compares;
  ObjectBytes Object = bytesOf(*Entry, Now);
  bool IsLocal = How == Comparison::OnlyCut || How == Comparison::OnlyUnseen;
  Change Seen = IsLocal ? findChange(Object, layoutOf(*Entry), Shadow)
                        : captureHandedChange(*Entry, Now);
  if (Seen == Change::Found)
    return !IsLocal;
  // The members of a large struct have snapshots of their own; an array's
  // elements have none.
  bool IsCut =
      Seen == Change::NoneSeen || (Entry->Size > Size && Entry->Shape &&
                                   Entry->Shape->Is != Outline::Struct);
  if (!IsCut && How != Comparison::ValueOrUnseen &&
      How != Comparison::OnlyUnseen)
    return false;
  noteChangeForFlow(Entry->Address, Now, Size);
  captureDoubt(Object, layoutOf(*Entry));
  return true;
}
}

} // namespace lstrace::runtime
