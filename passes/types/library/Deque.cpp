// A deque keeps its elements in blocks of one size, and has an array of
// pointers to those blocks.
#include "types/library/Describers.h"

namespace lstrace::library {

static constexpr uint64_t Word = sizeof(uint64_t);

/// `Skipped` elements of the blocks come before the first.
static Result inBlocks(const llvm::DIType *Element, Found Anchor,
                       const Formula &Blocks, const Formula &PerBlock,
                       const Formula &Skipped, const Formula &Count) {
  Formula Place = Skipped + Formula::slot();
  return slots(TypeKind::Sequence, Element, Anchor, Count, Count,
               (Blocks + Place / PerBlock * Word).load(Word) +
                   Place % PerBlock * sizeOf(Element),
               PerBlock - Place % PerBlock);
}

/// It has an iterator for each end.
static Result libstdcxxDeque(Record Type, const llvm::DIType *Element) {
  struct Iterator {
    Formula Element, BlockStart, BlockEnd, Block;
  };
  auto IteratorAt = [](Found Member) {
    auto At = [&](uint64_t Index) {
      return Formula::member(Member.Offset + Index * Word, Word);
    };
    return Iterator{At(0), At(1), At(2), At(3)};
  };
  Found First = member(member(Type, {"_M_start"}), {"_M_cur"}, pointsToData);
  Found Finish = member(Type, {"_M_finish"});
  if (!Finish)
    return std::nullopt;
  Iterator Start = IteratorAt(First), End = IteratorAt(Finish);
  uint64_t Size = sizeOf(Element);
  Formula PerBlock = (Start.BlockEnd - Start.BlockStart) / Size;
  Formula Skipped = Start.BlockStart.elementsUpTo(Start.Element, Size);
  Formula InLast = End.BlockStart.elementsUpTo(End.Element, Size);
  Formula Blocks = Start.Block.elementsUpTo(End.Block, Word);
  Formula IsSound = (PerBlock < UINT16_MAX) & (Skipped < PerBlock) &
                    (InLast < PerBlock) & (Blocks < 1ULL << 47);
  Formula Count = (Blocks * PerBlock + InLast - Skipped).unless(IsSound < 1);
  return inBlocks(Element, First, Start.Block, PerBlock, Skipped,
                  Formula::choose(End.Element - Start.Element, Count, 0));
}

Result deque(Record Type) {
  const llvm::DIType *Element = typeArgumentOf(Type, 0);
  Found Start = member(Type, {"__start_"});
  if (!Start)
    return libstdcxxDeque(Type, Element);
  Found Length = member(Type, {"__size_"});
  Found Blocks = member(member(Type, {"__map_"}), {"__begin_"}, pointsToData);
  uint64_t Size = sizeOf(Element);
  if (!Length || !Size)
    return std::nullopt;
  return inBlocks(Element, Blocks, valueOf(Blocks),
                  Size < 256 ? 4096 / Size : 16, valueOf(Start),
                  wordOf(Length));
}

} // namespace lstrace::library
