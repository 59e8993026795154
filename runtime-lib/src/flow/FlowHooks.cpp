#include "format/FlowHooks.h"

#include "Append.h"
#include "SafeRead.h"
#include "Words.h"
#include "flow/Changes.h"
#include "flow/Labels.h"

using namespace lstrace::format;

namespace lstrace::runtime {

extern "C" {
[[gnu::visibility("default"), gnu::tls_model("initial-exec")]]
constinit thread_local PassedLabels LSTRACE_HOOK(flow_passed) = {};
}

namespace {

/// The step of `hits++` is made after the library's function has returned, when
/// another thread may have written `hits` again.
struct AtomicWrite {
  const void *Address;
  Label Written;
};
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local AtomicWrite LastAtomic = {};

bool &lockOf(const void *Address) {
  constexpr size_t CacheLine = 64, Stripes = 256;
  alignas(CacheLine) static bool Locks[Stripes * CacheLine];
  return Locks[reinterpret_cast<uintptr_t>(Address) / 16 % Stripes * CacheLine];
}

const uint8_t *bytesOf(const void *Address) {
  return static_cast<const uint8_t *>(Address);
}

[[gnu::noinline]] Label loadAnyLabel(const void *Address, size_t Size) {
  Spans Parts;
  Parts.read(reinterpret_cast<uintptr_t>(Address), Size, bytesOf(Address));
  return Parts.join();
}

[[gnu::always_inline]] inline Label loadLabel(const void *Address,
                                              uint64_t Size) {
  auto Start = reinterpret_cast<uintptr_t>(Address);
  if (Size > 2 * WordBytes || Size & (Size - 1) || Start & (Size - 1))
    return loadAnyLabel(Address, Size);
  const ShadowWord *Word = Shadow::find(Start);
  if (!Word)
    return OutsideLabel;
  Label First = Word->First;
  if (Size <= WordBytes) {
    size_t Offset = Start % WordBytes;
    uint32_t Differs = Word->Bytes ^ load<uint32_t>(bytesOf(Address) - Offset);
    return Differs >> Offset * 8 << (WordBytes - Size) * 8
               ? OutsideLabel
               : advanced(First, Offset);
  }
  bool Holds = (Word[0].Bytes | uint64_t{Word[1].Bytes} << 32) ==
               load<uint64_t>(bytesOf(Address));
  return Holds && Word[1].First == advanced(First, WordBytes)
             ? First
             : loadAnyLabel(Address, Size);
}

[[gnu::always_inline]] inline void storeLabel(const void *Address,
                                              uint64_t Size, Label First) {
  auto Start = reinterpret_cast<uintptr_t>(Address);
  if (Start % WordBytes + Size <= WordBytes && Size < WordBytes)
    return writePartOfWord(Start, Size, bytesOf(Address), First);
  ShadowWord *Word = Shadow::find(Start);
  if (!Word || (Size != WordBytes && Size != 2 * WordBytes) ||
      Start & (Size - 1))
    return writeLabels(Start, Size, bytesOf(Address), First);
  Word[0] = {load<uint32_t>(bytesOf(Address)), First};
  if (Size != WordBytes)
    Word[1] = {load<uint32_t>(bytesOf(Address) + WordBytes),
               advanced(First, WordBytes)};
}

/// Calls `Visit(Offset, Bytes, Size, Node)` for each slice of a step, once its
/// node is in the trace.
template <typename Visitor>
void appendStep(const void *Object, size_t Size, FlowTag Tag, uint64_t Located,
                uint64_t Chosen, Visitor Visit) {
  auto Address = reinterpret_cast<uintptr_t>(Object);
  Size = min<size_t>(Size, FlowTag::Slices * NodeBytes);
  size_t Done = 0;
  do {
    uint8_t Bytes[NodeBytes];
    size_t Read =
        copySafely(Address + Done, min<size_t>(Size - Done, NodeBytes), Bytes);
    Spans Parts;
    Parts.read(Address + Done, Read, Bytes);
    Parts.addOther(Located);
    Parts.addOther(Chosen);
    Tag.Slice = Done / NodeBytes;
    Visit(Done, Bytes, Read, Parts.appendNode(Tag));
  } while ((Done += NodeBytes) < Size);
}

void appendAtomicStep(const void *Address, size_t Size, FlowTag Tag,
                      uint64_t Located, uint64_t Chosen) {
  Spans Parts;
  Parts.add(LastAtomic.Written, Size);
  Parts.addOther(Located);
  Parts.addOther(Chosen);
  Label Step = Parts.appendNode(Tag);
  uint8_t Bytes[NodeBytes];
  auto Start = reinterpret_cast<uintptr_t>(Address);
  LSTRACE_HOOK(flow_lock)(Address);
  // Whoever it was released to may have freed it by now.
  if (copySafely(Start, Size, Bytes) == Size) {
    Spans Now;
    Now.read(Start, Size, Bytes);
    if (Now.join() == LastAtomic.Written)
      writeLabels(Start, Size, Bytes, Step);
  }
  LSTRACE_HOOK(flow_unlock)(Address, /*Writes=*/false, OutsideLabel);
}

} // namespace

void appendChangeStep(const void *Address, const uint8_t *Before, size_t Size) {
  auto Start = reinterpret_cast<uintptr_t>(Address);
  auto Relabel = [&](size_t Offset, const uint8_t *Bytes, size_t Read,
                     Label Node) {
    for (size_t At = 0, Part; Before && At < Read; At += Part) {
      Part = min(Read - At, WordBytes - (Start + Offset + At) % WordBytes);
      if (!differ(Bytes + At, Before + Offset + At, Part))
        continue;
      voidPairIfOverwritten(Start + Offset + At, Part, Bytes + At);
      writeLabels(Start + Offset + At, Part, Bytes + At, advanced(Node, At));
    }
  };
  appendStep(Address, Size, {FlowTag::AnyChange}, 0, 0, Relabel);
}

extern "C" {

Label LSTRACE_HOOK(flow_load)(const void *Address, uint64_t Size) {
  return loadLabel(Address, Size);
}
Label LSTRACE_HOOK(flow_load_1)(const void *Address) {
  return loadLabel(Address, 1);
}
Label LSTRACE_HOOK(flow_load_4)(const void *Address) {
  return loadLabel(Address, 4);
}
Label LSTRACE_HOOK(flow_load_8)(const void *Address) {
  return loadLabel(Address, 8);
}

void LSTRACE_HOOK(flow_store)(const void *Address, uint64_t Size, Label First) {
  storeLabel(Address, Size, First);
}
void LSTRACE_HOOK(flow_store_4)(const void *Address, Label First) {
  storeLabel(Address, 4, First);
}
void LSTRACE_HOOK(flow_store_8)(const void *Address, Label First) {
  storeLabel(Address, 8, First);
}

void LSTRACE_HOOK(flow_copy)(const void *To, const void *From, uint64_t Size) {
  if (!From)
    return LSTRACE_HOOK(flow_forget)(To, Size);
  copyLabels(reinterpret_cast<uintptr_t>(To), reinterpret_cast<uintptr_t>(From),
             Size);
}

void LSTRACE_HOOK(flow_forget)(const void *Address, uint64_t Size) {
  auto Start = reinterpret_cast<uintptr_t>(Address);
  // A failed call gives no memory, or a size of -1.
  if (!Start || !Size || Size > INT64_MAX || Start > INT64_MAX)
    return;
  constexpr uint64_t SmallSize = 256;
  if (ShadowWord *Word = Size <= SmallSize && Size % WordBytes == 0
                             ? Shadow::findWords(Start, Size)
                             : nullptr)
    return Shadow::clear(Word, Word + Size / WordBytes);
  uintptr_t End = Start + Size;
  if ((Start | Size) % WordBytes == 0)
    return Shadow::clear(Start, End);
  uintptr_t WordsStart = min(alignUp(Start, WordBytes), End);
  uintptr_t WordsEnd = max(End / WordBytes * WordBytes, WordsStart);
  Shadow::clear(WordsStart, WordsEnd);
  auto ForgetPartOfWord = [](uintptr_t From, uintptr_t To) {
    uint8_t Bytes[WordBytes];
    ShadowWord *Word = From < To ? Shadow::find(From) : nullptr;
    if (!Word || !Word->First)
      return;
    if (copySafely(From, To - From, Bytes) == To - From)
      writeLabels(From, To - From, Bytes, OutsideLabel);
    else
      Word->First = OutsideLabel;
  };
  ForgetPartOfWord(Start, WordsStart);
  ForgetPartOfWord(WordsEnd, End);
}

void LSTRACE_HOOK(flow_define)(const void *Address, uint64_t Size) {
  // Another library may share the global, and may have written it by now.
  const ShadowWord *Word = Shadow::find(reinterpret_cast<uintptr_t>(Address));
  if (!Word || !Word->First || reinterpret_cast<uintptr_t>(Address) % WordBytes)
    LSTRACE_HOOK(flow_store)(Address, Size, ConstantLabel);
}

void LSTRACE_HOOK(flow_step)(const void *Address, uint64_t Size, uint32_t Site,
                             uint32_t Writes, uint64_t Located,
                             uint64_t Chosen) {
  if (Writes && Address == LastAtomic.Address && Size <= NodeBytes) {
    LastAtomic.Address = nullptr;
    return appendAtomicStep(Address, Size, {Site}, Located, Chosen);
  }
  auto Start = reinterpret_cast<uintptr_t>(Address);
  appendStep(Address, Size, {Site}, Located, Chosen,
             [&](size_t Offset, const uint8_t *Bytes, size_t Read, Label Node) {
               if (Writes)
                 writeLabels(Start + Offset, Read, Bytes, Node);
             });
}

void LSTRACE_HOOK(flow_lock)(const void *Address) {
  // Its holder may be the code that this signal handler has interrupted, or a
  // thread that a fork has left behind. Then it is taken anyway.
  constexpr unsigned MostTries = 2000, TriesBeforeYielding = 100;
  for (unsigned Try = 0;
       Try < MostTries &&
       __atomic_exchange_n(&lockOf(Address), true, __ATOMIC_ACQUIRE);
       ++Try)
    if (Try >= TriesBeforeYielding)
      systemCall(SYS_sched_yield);
}

void LSTRACE_HOOK(flow_unlock)(const void *Address, uint32_t Writes,
                               Label Written) {
  if (Writes)
    LastAtomic = {Address, Written};
  storeRelease(lockOf(Address), false);
}
}

} // namespace lstrace::runtime
