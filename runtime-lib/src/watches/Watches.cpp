// Finds changes from elsewhere, by comparing a variable with the bytes that
// were last recorded for it.
#include "Append.h"
#include "HeapBlocks.h"
#include "SafeRead.h"
#include "Words.h"
#include "flow/Changes.h"
#include "format/Packing.h"
#include "format/WatchHooks.h"
#include "values/Changes.h"
#include "values/Repeats.h"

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

[[gnu::always_inline]] inline bool hasChanged(Watch &Entry, size_t Offset,
                                              size_t Size) {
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

/// Its value and its difference share one record.
void captureSmallChange(const uint8_t *Data, uint8_t *Shadow, size_t Size) {
  constexpr size_t Word = sizeof(uint16_t);
  uint8_t Record[sizeof(uint32_t) + 2 * Stride + 5 * Word];
  uint8_t *Now = Record + sizeof(uint32_t) + Word,
          *Bits = Now + Size + 2 * Word;
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    T Fresh = load<T>(Data + Offset);
    store(Now + Offset, Fresh);
    store<T>(Bits + Offset, Fresh ^ load<T>(Shadow + Offset));
  });
  copyWords(Shadow, Now, Size);
  size_t Whole = alignUp(Bits + Size - Record, sizeof(uint32_t));
  store(Now - Word, token(Tag::Bytes, Size));
  // The difference starts at offset 0.
  store<uint32_t>(Now + Size, token(Tag::Difference, Size));
  store(Bits + Size, uint32_t());
  store(Record, recordHeader(uint32_t(Builtin::Value), Whole));
  appendRecord(Record, Whole);
}

/// For a value that has no layout, and whose bytes are at `Data`. The shadow is
/// what gets recorded, as another thread may be writing.
[[gnu::noinline]] void capturePlainChange(Watch &Entry, const uint8_t *Data) {
  uint8_t *Shadow = shadowOf(Entry);
  size_t End = Entry.ComparedSize;
  noteChangeForFlow(Entry.Address, Shadow, End);
  if (End <= Stride)
    return captureSmallChange(Data, Shadow, End);
  size_t First = equalStart(Data, Shadow, End);
  while (End - First > Stride &&
         !differ(Data + End - Stride, Shadow + End - Stride, Stride))
    End -= Stride;

  size_t Size = End - First;
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(2 * Size));
  uint8_t *Difference = Now + Size;
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    T Word = load<T>(Data + First + Offset);
    store(Now + Offset, Word);
    store<T>(Difference + Offset, Word ^ load<T>(Shadow + First + Offset));
  });
  copyWords(Shadow + First, Now, Size);
  appendBytes(Builtin::Value, 0, Shadow, Entry.ComparedSize);
  appendBytes(Builtin::Difference, First, Difference, Size);
}

/// For a value that has a layout.
Change captureAnyChange(Watch &Entry, const uint8_t *Data,
                        const Outline *Shape = nullptr) {
  Change Seen = captureChange(bytesOf(Entry, Data), *Entry.Layout,
                              shadowOf(Entry), Shape);
  if (Seen == Change::Found)
    noteChangeForFlow(Entry.Address, nullptr, Entry.ComparedSize, Entry.Layout);
  return Seen;
}

/// `Now` is a copy of the object that a snapshot was taken of.
Change captureHandedChange(Watch &Entry, const uint8_t *Now) {
  uint8_t *Shadow = shadowOf(Entry);
  size_t Size = Entry.ComparedSize;
  if (Entry.Layout && Entry.Compares != Comparison::OwnBytes)
    return captureAnyChange(Entry, Now, Entry.Shape);
  if (!differ(Now, Shadow, Size))
    return Change::None;
  if (Entry.Layout) {
    noteChangeForFlow(Entry.Address, Shadow, Size, Entry.Layout);
    LSTRACE_HOOK(capture_unsure)(Entry.Address, Size, Entry.Layout);
  } else if (const Outline *Shape = Entry.Shape) {
    noteChangeForFlow(Entry.Address, Shadow, Size);
    // An iterator, say, has no smaller part to narrow the change to.
    if (Shape->Is == Outline::Whole && Shape->Bits == 8 * Size)
      LSTRACE_HOOK(capture)(Now, Size, nullptr);
    else
      captureChange(bytesOf(Entry, Now), PlainLayout, Shadow, Shape);
  } else {
    capturePlainChange(Entry, Now);
  }
  return Change::Found;
}

/// A variable that has no layout must be known to have changed.
[[gnu::noinline]] void recordAnyChange(Cell *Site, Watch &Entry) {
  if (!Entry.Layout)
    capturePlainChange(Entry, Entry.Address);
  else if (captureAnyChange(Entry, Entry.Address) != Change::Found)
    return;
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
    if (Layout)
      forgetParts(Entry->ComparedSize, *Layout, Shadow);
  } else {
    copyWords(Shadow, Entry->Address, Entry->ComparedSize);
    if (Layout)
      rememberParts(bytesOf(*Entry, Entry->Address), *Layout, Shadow);
  }
}

void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size) {
  size_t Offset = static_cast<const uint8_t *>(Written) - Entry->Address;
  if (Offset >= Entry->ComparedSize)
    return;
  Size = min<uint64_t>(Size, Entry->ComparedSize - Offset);
  copyWords(shadowOf(*Entry) + Offset, Entry->Address + Offset, Size);
  if (Entry->Layout)
    rememberParts(bytesOf(*Entry, Entry->Address), *Entry->Layout,
                  shadowOf(*Entry), Offset, Size);
}

void LSTRACE_HOOK(settle)(Watch *Entry) {
  if (!Entry->IsStale || !Entry->Layout)
    return;
  Entry->IsStale = false;
  rememberParts(bytesOf(*Entry, Entry->Address), *Entry->Layout,
                shadowOf(*Entry));
}

void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size) {
  // Tail calls alone, so that the usual case saves no register.
  if (Entry->Layout ||
      hasChanged(*Entry, Offset, min(Size, Entry->ComparedSize - Offset)))
    recordAnyChange(Site, *Entry);
}

void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped) {
  // Changes are recorded in the order of the declarations.
  Watch *Changed = nullptr;
  for (Watch *Entry = Innermost; Entry; Entry = Entry->Outer, Skipped >>= 1) {
    if (Skipped & 1 ||
        !(Entry->Layout || hasChanged(*Entry, 0, Entry->ComparedSize)))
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
  else if (Layout && Entry->Compares != Comparison::OwnBytes)
    rememberParts(bytesOf(*Entry, Shadow), *Layout, Shadow);
}

uint32_t LSTRACE_HOOK(capture_change)(Watch *Entry) {
  size_t Size = Entry->ComparedSize;
  auto Address = reinterpret_cast<uintptr_t>(Entry->Address);
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(Size));
  if (!Size || copySafely(Address, Size, Now) < Size)
    return false;
  uint8_t *Shadow = shadowOf(*Entry);
  if (differ(Now, Shadow, min(Size, sizeof Address)) && isFreedBlock(Address))
    return false;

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
