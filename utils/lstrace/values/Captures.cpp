#include "values/Captures.h"

#include "values/Types.h"

#include <algorithm>
#include <utility>

using namespace llvm;

namespace lstrace {

using format::Builtin;

const Unpacked *Capture::unpacked() const {
  if (Packed.empty())
    return nullptr;
  if (!std::exchange(IsUnpacked, true)) {
    Whole.clear();
    for (ArrayRef Rest = Packed; !Rest.empty();) {
      size_t Size = Rest.front() * sizeof(uint32_t);
      if (!Whole.add(Rest.slice(1, Size)))
        break;
      Rest = Rest.drop_front(1 + Size);
    }
  }
  return &Whole;
}

Memory Capture::object() const {
  return unpacked() ? Whole.object() : memoryOf(Parts.front());
}

std::optional<Memory> Capture::contentsAt(uint64_t Address) const {
  std::optional<Memory> Longest;
  for (const Part &Each : Parts)
    if (Each.Kind == Builtin::Contents && Each.Where == Address &&
        (!Longest || Each.Length > Longest->Bytes.size()))
      Longest = memoryOf(Each);
  return Longest;
}

std::optional<Difference> Capture::difference() const {
  if (unpacked())
    return Whole.difference();
  for (const Part &Each : Parts)
    if (Each.Kind == Builtin::Difference)
      return Difference{Each.Where, memoryOf(Each).Bytes};
  return std::nullopt;
}

void CaptureStack::push() {
  // A handler that jumps away strands the capture that it interrupted. Those
  // gather at the bottom.
  constexpr size_t MaxDepth = 4096;
  if (Depth == MaxDepth) {
    Depth /= 2;
    std::rotate(Captures.begin(), Captures.begin() + MaxDepth / 2,
                Captures.end());
  }
  if (Depth == Captures.size())
    Captures.emplace_back();
  Capture &New = Captures[Depth++];
  New.Parts.clear();
  New.Bytes.clear();
  New.Packed.clear();
}

bool CaptureStack::add(Builtin Kind, ArrayRef<uint8_t> Record) {
  bool IsPlaced = Kind == Builtin::Contents || Kind == Builtin::Difference;
  size_t HeaderSize =
      IsPlaced ? sizeof(format::PlacedPiece) : sizeof(format::Piece);
  if (Record.size() < HeaderSize)
    return false;
  auto Piece = loadUnaligned<format::Piece>(Record.data());
  bool IsPacked = !IsPlaced && Piece.Length >> format::TagShift;
  if (!IsPacked && Piece.Length > Record.size() - HeaderSize)
    return false;

  if (Kind == Builtin::Value)
    push();
  else if (Depth == 0)
    return true; // Its start was lost in a gap.
  Capture &Top = Captures[Depth - 1];
  if (IsPacked) {
    ArrayRef Tokens = Record.drop_front(sizeof Piece.Header);
    Top.Packed.push_back(Tokens.size() / sizeof(uint32_t));
    Top.Packed.insert(Top.Packed.end(), Tokens.begin(), Tokens.end());
    Top.IsUnpacked = false;
    return true;
  }
  if (Kind == Builtin::More && Top.Parts.empty())
    return false;
  if (Kind != Builtin::More) {
    uint64_t Where =
        IsPlaced ? loadUnaligned<format::PlacedPiece>(Record.data()).Where : 0;
    Top.Parts.push_back({Kind, false, Where, Top.Bytes.size(), 0});
  }
  ArrayRef Bytes = Record.slice(HeaderSize, Piece.Length);
  Top.Bytes.insert(Top.Bytes.end(), Bytes.begin(), Bytes.end());
  Top.Parts.back().Length += Piece.Length;
  Top.Parts.back().EndsUnreadable = Piece.EndsUnreadable != 0;
  return true;
}

} // namespace lstrace
