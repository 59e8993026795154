// Finds changes from elsewhere, by comparing a variable with the bytes that
// were last recorded for it.
#include "Append.h"
#include "Contents.h"
#include "Process.h"

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

using Block = uint64_t __attribute__((vector_size(16)));

template <typename T> T load(const uint8_t *From) {
  T Value;
  __builtin_memcpy(&Value, From, sizeof Value);
  return Value;
}

template <typename T> void store(uint8_t *To, T Value) {
  __builtin_memcpy(To, &Value, sizeof Value);
}

/// Covers `Size` bytes with a few words, the last of which may overlap. Calls
/// `Visit(Offset, Word())`. Most variables are too small for `rep movsb`.
template <typename Visitor>
[[gnu::always_inline]] inline void forEachWord(size_t Size, Visitor Visit) {
  if (Size >= sizeof(Block)) {
    for (size_t Offset = 0; Offset + sizeof(Block) < Size;
         Offset += sizeof(Block))
      Visit(Offset, Block());
    Visit(Size - sizeof(Block), Block());
  } else if (Size >= sizeof(uint64_t)) {
    Visit(0, uint64_t());
    Visit(Size - sizeof(uint64_t), uint64_t());
  } else if (Size >= sizeof(uint32_t)) {
    Visit(0, uint32_t());
    Visit(Size - sizeof(uint32_t), uint32_t());
  } else if (Size) {
    Visit(0, uint8_t());
    Visit(Size / 2, uint8_t());
    Visit(Size - 1, uint8_t());
  }
}

void copyWords(uint8_t *To, const uint8_t *From, size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T) {
    store(To + Offset, load<T>(From + Offset));
  });
}

void fillUnset(uint8_t *To, size_t Size) {
  forEachWord(Size, [=]<typename T>(size_t Offset, T Word) {
    __builtin_memset(&Word, UnsetByte, sizeof Word);
    store(To + Offset, Word);
  });
}

[[gnu::always_inline]] inline bool differ(const uint8_t *A, const uint8_t *B,
                                          size_t Size) {
  Block Wide = {0, 0};
  uint64_t Narrow = 0;
  forEachWord(Size, [&]<typename T>(size_t Offset, T) {
    T Difference = load<T>(A + Offset) ^ load<T>(B + Offset);
    if constexpr (sizeof(T) == sizeof(Block))
      Wide |= Difference;
    else
      Narrow |= Difference;
  });
  return Narrow | Wide[0] | Wide[1];
}

uint8_t *shadowOf(Watch &Entry) {
  return reinterpret_cast<uint8_t *>(&Entry + 1);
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

/// Most variables that change from elsewhere are one int or one pointer.
template <typename Word> void recordScalarChange(Cell *Site, Watch &Entry) {
  Word Now = load<Word>(Entry.Address);
  Word Difference = Now ^ load<Word>(shadowOf(Entry));
  store(shadowOf(Entry), Now);
  appendPiece(Builtin::Value, 0, &Now, sizeof Now);
  appendPiece(Builtin::Difference, 0, &Difference, sizeof Difference);
  LSTRACE_HOOK(record_1_1)(Site, sizeof Now, Entry.Variable);
}

[[gnu::noinline]] void recordObjectChange(Cell *Site, Watch &Entry) {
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
    LSTRACE_HOOK(record_1_1)(Site, Entry.Size, Entry.Variable);
  }
  copyWords(shadowOf(Entry), Now, Size);
}

[[gnu::noinline]] void recordChange(Cell *Site, Watch &Entry) {
  if (Entry.Size == sizeof(uint32_t))
    recordScalarChange<uint32_t>(Site, Entry);
  else if (Entry.Size == sizeof(uint64_t) && !Entry.Containers)
    recordScalarChange<uint64_t>(Site, Entry);
  else
    recordObjectChange(Site, Entry);
}

[[gnu::noinline]] void checkContents(Cell *Site, Watch &Entry) {
  if (contentsDiffer(Entry))
    recordChange(Site, Entry);
}

void rehash(Watch &Entry) {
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
    fillUnset(Entry->Address, Entry->ComparedSize);
    fillUnset(shadowOf(*Entry), Entry->ComparedSize);
    forEachContainer(*Entry, [](const Follow &, uint64_t &Hash) { Hash = 0; });
  } else {
    copyWords(shadowOf(*Entry), Entry->Address, Entry->ComparedSize);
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
  if (differ(Entry->Address + Offset, shadowOf(*Entry) + Offset,
             min(Size, Entry->ComparedSize - Offset)))
    recordChange(Site, *Entry);
  else if (followsContents(*Entry))
    checkContents(Site, *Entry);
}

void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped) {
  // Changes are recorded in the order of the declarations.
  Watch *Changed = nullptr;
  for (Watch *Entry = Innermost; Entry; Entry = Entry->Outer, Skipped >>= 1) {
    if (Skipped & 1 ||
        !(differ(Entry->Address, shadowOf(*Entry), Entry->ComparedSize) ||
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
      return LSTRACE_HOOK(record_1_1)(Site, Offset, Entry->Variable);
  }
}
}

} // namespace lstrace::runtime
