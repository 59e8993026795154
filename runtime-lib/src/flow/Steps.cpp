// Makes the steps of values that are in memory: a node for each NodeBytes of
// the value, which lists the labels of those bytes.
#include "flow/Steps.h"

#include "SafeRead.h"
#include "Words.h"
#include "flow/Atomics.h"
#include "flow/Changes.h"
#include "flow/Contents.h"

using namespace lstrace::format;

namespace lstrace::runtime {

extern "C" {
constinit thread_local PassedLabels LSTRACE_HOOK(flow_passed) = {};
}

namespace {

/// Up to NodeBytes of a step's value.
struct Slice {
  size_t Offset;
  uintptr_t Address;
  size_t Size;
  uint8_t Bytes[NodeBytes];
  Spans Sources;
  Label Node;

  void claim(size_t At, size_t Length) const {
    writeLabels(Address + At, Length, Bytes + At, advanced(Node, At));
  }
};

/// Calls `Visit(Slice)` for each slice of a step, once its node is in the
/// trace.
template <typename Visitor>
void appendStep(const void *Object, size_t Size, FlowTag Tag, uint64_t Located,
                uint64_t Chosen, Visitor Visit) {
  Size = min<size_t>(Size, FlowTag::Slices * NodeBytes);
  Slice Next;
  Next.Offset = 0;
  do {
    Next.Address = addressOf(Object) + Next.Offset;
    Next.Size = copySafely(
        Next.Address, min<size_t>(Size - Next.Offset, NodeBytes), Next.Bytes);
    Next.Sources.clear();
    Next.Sources.read(Next.Address, Next.Size, Next.Bytes);
    Next.Sources.addOther(Located);
    Next.Sources.addOther(Chosen);
    Tag.Slice = Next.Offset / NodeBytes;
    Next.Node = Next.Sources.appendNode(Tag);
    Visit(Next);
  } while ((Next.Offset += NodeBytes) < Size);
}

/// Claims each number that has a byte which differs from `Before`. The runtime
/// knows no types, so it takes the bytes of an aligned 8 whose labels follow on
/// for one number: a single write has made them.
void claimChanged(const Slice &Changed, const uint8_t *Before) {
  constexpr size_t Widest = sizeof(uint64_t);
  Changed.Sources.forEach([&](size_t At, size_t Length, Label) {
    for (size_t End = At + Length, Part; At < End; At += Part) {
      Part = min(End - At, Widest - (Changed.Address + At) % Widest);
      if (differ(Changed.Bytes + At, Before + Changed.Offset + At, Part))
        Changed.claim(At, Part);
    }
  });
}

void claimWritten(const Slice &Changed) {
  Changed.Sources.forEach([&](size_t At, size_t Length, Label First) {
    if (isFromLastCall(First, Changed.Node))
      Changed.claim(At, Length);
  });
}

uint64_t contextSource() {
  return __builtin_bit_cast(
      uint64_t,
      FlowSource{LSTRACE_HOOK(flow_passed).Context, 0, 1, SourceRole::Context});
}

} // namespace

void appendChangeStep(const void *Address, const uint8_t *Before, size_t Size,
                      const TypeLayout *Layout) {
  uint64_t Call = contextSource(), Chosen = LSTRACE_HOOK(flow_passed).Chosen;
  appendStep(Address, Size, {FlowTag::AnyChange}, Call, Chosen,
             [&](const Slice &Changed) {
               if (Before && !Layout)
                 claimChanged(Changed, Before);
               else
                 claimWritten(Changed);
             });
  if (Layout)
    appendContents(Address, Size, *Layout, FlowTag::AnyChange, Claim::Written,
                   {Call, Chosen});
}

extern "C" {

void LSTRACE_HOOK(flow_step)(const void *Address, uint64_t Size, uint32_t Site,
                             uint32_t Writes, uint64_t Located,
                             uint64_t Chosen) {
  if (Writes && appendAtomicStep(Address, Size, {Site}, Located, Chosen))
    return;
  appendStep(Address, Size, {Site}, Located, Chosen, [&](const Slice &Shown) {
    if (Writes)
      Shown.claim(0, Shown.Size);
  });
}

Label LSTRACE_HOOK(flow_empty_node)() { return appendNode({}, nullptr, 0); }

void LSTRACE_HOOK(flow_context)(const void *Address, int64_t Size) {
  if (Address && Size > 0 && serialOf(LSTRACE_HOOK(flow_passed).Context))
    appendStep(Address, Size, {}, 0, contextSource(),
               [](const Slice &Written) { Written.claim(0, Written.Size); });
}

void LSTRACE_HOOK(flow_contents)(const void *Object, uint64_t Size,
                                 const TypeLayout *Layout, uint32_t Site,
                                 uint32_t Writes, uint64_t Chosen) {
  appendContents(Object, Size, *Layout, Site,
                 Writes ? Claim::All : Claim::Nothing, {0, Chosen});
}
}

} // namespace lstrace::runtime
