// Finds changes from elsewhere, by comparing a variable with the bytes that
// were last recorded for it.
#include "Append.h"
#include "Process.h"
#include "Words.h"
#include "format/WatchHooks.h"
#include "values/Contents.h"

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

ObjectView viewOf(const Watch &Entry) {
  Bytes Object = {Entry.Address, Entry.ComparedSize};
  return {Object, Object};
}

/// Calls `Visit(Container, RecordedHash)`.
template <typename Visitor> void forEachContainer(Watch &Entry, Visitor Visit) {
  auto *Hash = reinterpret_cast<uint64_t *>(shadowOf(Entry) +
                                            alignUp(Entry.ComparedSize, 8));
  for (const Follow *Container = Entry.Containers; Container && Container->Size;
       Container = nextContainer(Container))
    Visit(*Container, *Hash++);
}

[[gnu::noinline]] bool contentsDiffer(Watch &Entry) {
  bool Differ = false;
  forEachContainer(Entry, [&](const Follow &Container, uint64_t Hash) {
    Differ = Differ || Hash != hashContents(viewOf(Entry), Container);
  });
  return Differ;
}

bool followsContents(const Watch &Entry) {
  return Entry.Containers && TheProcess.Settings.Contents;
}

/// For a variable that owns nothing. The shadow is what gets recorded, as
/// another thread may be writing.
[[gnu::noinline]] void recordPlainChange(Cell *Site, Watch &Entry) {
  const uint8_t *Address = Entry.Address;
  uint8_t *Shadow = shadowOf(Entry);
  size_t End = Entry.ComparedSize;
  size_t First = equalStart(Address, Shadow, End);
  while (End - First > Stride &&
         !differ(Address + End - Stride, Shadow + End - Stride, Stride))
    End -= Stride;

  size_t Size = End - First;
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(2 * Size));
  uint8_t *Difference = Now + Size;
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    T Word = load<T>(Address + First + Offset);
    store(Now + Offset, Word);
    store<T>(Difference + Offset, Word ^ load<T>(Shadow + First + Offset));
  });
  copyWords(Shadow + First, Now, Size);
  appendBytes(Builtin::Value, 0, Shadow, Entry.ComparedSize);
  appendBytes(Builtin::Difference, First, Difference, Size);
  LSTRACE_HOOK(record_1_1)(Entry.Size, Entry.Variable, Site);
}

[[gnu::noinline]] void recordOwnerChange(Cell *Site, Watch &Entry) {
  // One copy is compared, recorded and kept, as another thread may be writing.
  size_t Size = Entry.ComparedSize;
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(Size));
  copyWords(Now, Entry.Address, Size);
  ObjectView Object = {{Now, Size}, {Entry.Address, Size}};

  uint8_t *Difference = shadowOf(Entry);
  size_t Done = 0;
  for (; Done + sizeof(uint64_t) <= Size; Done += sizeof(uint64_t))
    store(Difference + Done,
          load<uint64_t>(Difference + Done) ^ load<uint64_t>(Now + Done));
  for (; Done < Size; ++Done)
    Difference[Done] ^= Now[Done];
  forEachContainer(Entry, [&](const Follow &Container, uint64_t &Hash) {
    uint64_t NewHash = hashContents(Object, Container);
    forEachWord(Container.Size, [&](size_t Offset, auto Zero) {
      store(Difference + Container.Offset + Offset, Zero);
    });
    Difference[Container.Offset] = NewHash != Hash;
    Hash = NewHash;
  });

  size_t First = 0;
  size_t End = Size;
  while (End - First > 8 && !load<uint64_t>(Difference + First))
    First += 8;
  while (End - First > 8 && !load<uint64_t>(Difference + End - 8))
    End -= 8;
  while (End > First && !Difference[End - 1])
    --End;
  if (First < End) {
    appendBytes(Builtin::Value, 0, Now, Size);
    appendBytes(Builtin::Difference, First, Difference + First, End - First);
    if (followsContents(Entry))
      captureContents(Object, Entry.Containers);
    LSTRACE_HOOK(record_1_1)(Entry.Size, Entry.Variable, Site);
  }
  copyWords(shadowOf(Entry), Now, Size);
}

void recordChange(Cell *Site, Watch &Entry) {
  if (Entry.Containers)
    recordOwnerChange(Site, Entry);
  else
    recordPlainChange(Site, Entry);
}

[[gnu::noinline]] void checkContents(Cell *Site, Watch &Entry) {
  if (contentsDiffer(Entry))
    recordChange(Site, Entry);
}

[[gnu::noinline]] void rehash(Watch &Entry) {
  forEachContainer(Entry, [&](const Follow &Container, uint64_t &Hash) {
    Hash = hashContents(viewOf(Entry), Container);
  });
}

} // namespace

extern "C" {

// The fill is made here, where MemorySanitizer does not take it for a write.
void LSTRACE_HOOK(watch)(Watch *Entry, Watch *Outer, void *Address,
                         uint64_t Size, uint32_t Options,
                         const Follow *Containers) {
  Entry->Outer = Outer;
  Entry->Address = static_cast<uint8_t *>(Address);
  Entry->Size = Size;
  Entry->Containers = Containers;
  Entry->Variable = Options & ((1U << WatchStartShift) - 1);
  Entry->ComparedSize = min<uint64_t>(Size, MaxValueSize);
  if (WatchStart(Options >> WatchStartShift) == WatchStart::Unset) {
    fillUnset(Entry->Address, shadowOf(*Entry), Entry->ComparedSize);
    forEachContainer(*Entry, [](const Follow &, uint64_t &Hash) { Hash = 0; });
  } else {
    copyWords(shadowOf(*Entry), Entry->Address, Entry->ComparedSize);
    if (Containers)
      rehash(*Entry);
  }
}

void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size) {
  size_t Offset = static_cast<const uint8_t *>(Written) - Entry->Address;
  if (Offset >= Entry->ComparedSize)
    return;
  Size = min<uint64_t>(Size, Entry->ComparedSize - Offset);
  copyWords(shadowOf(*Entry) + Offset, Entry->Address + Offset, Size);
  forEachContainer(*Entry, [&](const Follow &Container, uint64_t &Hash) {
    bool HoldsGuard = Container.Guard - Offset < Size;
    if (HoldsGuard || (Container.Offset < Offset + Size &&
                       Offset < Container.Offset + Container.Size))
      Hash = hashContents(viewOf(*Entry), Container);
  });
}

void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size) {
  // Tail calls alone, so that the usual case saves no register.
  if (hasChanged(*Entry, Offset, min(Size, Entry->ComparedSize - Offset)))
    recordChange(Site, *Entry);
  else if (followsContents(*Entry))
    checkContents(Site, *Entry);
}

void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped) {
  // Changes are recorded in the order of the declarations.
  Watch *Changed = nullptr;
  for (Watch *Entry = Innermost; Entry; Entry = Entry->Outer, Skipped >>= 1) {
    if (Skipped & 1 || !(hasChanged(*Entry, 0, Entry->ComparedSize) ||
                         (followsContents(*Entry) && contentsDiffer(*Entry))))
      continue;
    Entry->NextChanged = Changed;
    Changed = Entry;
  }
  for (; Changed; Changed = Changed->NextChanged)
    recordChange(Site, *Changed);
}

void LSTRACE_HOOK(alias)(Cell *Site, const Watch *Innermost,
                         const void *Target) {
  for (const Watch *Entry = Innermost; Entry; Entry = Entry->Outer) {
    uint64_t Offset = static_cast<const uint8_t *>(Target) - Entry->Address;
    if (Offset < Entry->Size)
      return LSTRACE_HOOK(record_1_1)(Offset, Entry->Variable, Site);
  }
}
}

} // namespace lstrace::runtime
