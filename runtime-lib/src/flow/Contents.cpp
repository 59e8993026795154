#include "flow/Contents.h"

#include "SafeRead.h"

using namespace lstrace::format;

namespace lstrace::runtime {

bool ContentsWriter::open(Container &New) {
  if (Containers == ContentsPlace::MostContainers)
    return false;
  New.Place.Container = ++Containers;
  begin(New, 0);
  return true;
}

void ContentsWriter::begin(const Container &Holder, uint64_t Offset) {
  flush();
  IsOpen = true;
  Of = Holder;
  Of.Place.Offset = Offset;
  Filled = 0;
  Sources.clear();
}

bool ContentsWriter::add(const Container &Holder, uint64_t Offset,
                         uintptr_t Address, size_t Size) {
  for (size_t Part; Size; Offset += Part, Address += Part, Size -= Part) {
    if (Offset > UINT32_MAX)
      return false;
    uint64_t At = Offset - Of.Place.Offset;
    if (Of.Place.Container != Holder.Place.Container || At >= NodeBytes ||
        (Filled && Address != Start + At)) {
      begin(Holder, Offset);
      At = 0;
    }
    Part = min<size_t>(Size, NodeBytes - At);
    if (copySafely(Address, Part, Bytes + At) < Part)
      return false;
    Start = Address - At;
    if (At > Filled)
      Sources.add(NoLabel, At - Filled);
    Sources.read(Address, Part, Bytes + At, Holder.IfReadOnly);
    Filled = At + Part;
  }
  return true;
}

void ContentsWriter::flush() {
  if (!IsOpen)
    return;
  IsOpen = false;
  Sources.addOther(Other.Context);
  Sources.addOther(Other.Chosen);
  Sources.addOther(Of.Place.elementSource());
  Sources.addOther(Of.Place.holderSource());
  Label Node = Sources.appendNode({Site, true, FlowTag::Slices - 1});
  if (Of.Claims == Claim::Nothing)
    return;
  size_t Kept = Of.ClaimsFrom - min<uint64_t>(Of.ClaimsFrom, Of.Place.Offset);
  Sources.forEach([&](size_t At, size_t Length, Label First) {
    size_t End = At + Length;
    At = max(At, Kept);
    if (At < End && First != NoLabel &&
        (Of.Claims == Claim::All || isFromLastCall(First, Node)))
      writeLabels(Start + At, End - At, Bytes + At, advanced(Node, At));
  });
}

} // namespace lstrace::runtime
