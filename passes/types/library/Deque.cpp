#include "types/library/Describers.h"

namespace lstrace::library {

static Result libstdcxxDeque(Record Type, const llvm::DIType *Element) {
  Found Finish = member(Type, {"_M_finish"});
  Found Current = member(member(Type, {"_M_start"}), {"_M_cur"}, pointsToData);
  if (!Finish)
    return std::nullopt;
  return container(TypeKind::Sequence, PartKind::BoundedBlocks, Element,
                   Current, Finish);
}

Result deque(Record Type) {
  const llvm::DIType *Element = typeArgumentOf(Type, 0);
  Found Start = member(Type, {"__start_"});
  if (!Start)
    return libstdcxxDeque(Type, Element);
  Found Length = member(Type, {"__size_"});
  Result Blocks = container(
      TypeKind::Sequence, PartKind::CountedBlocks, Element,
      member(member(Type, {"__map_"}), {"__begin_"}, pointsToData), Length);
  if (!Blocks || !Length)
    return std::nullopt;
  uint32_t Size = Blocks->How.ElementSize;
  Blocks->How.Limit = Size < 256 ? 4096 / Size : 16;
  Blocks->How.Other = Start.Offset;
  return Blocks;
}

} // namespace lstrace::library
