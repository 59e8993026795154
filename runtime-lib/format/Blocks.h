// Finds the blocks of a trace file, which may still be growing.
#ifndef LSTRACE_FORMAT_BLOCKS_H
#define LSTRACE_FORMAT_BLOCKS_H

#include "format/Layout.h"

namespace lstrace::format {

/// The size that a block claims, or 0 if it is of no known kind.
constexpr uint32_t claimedSize(BlockHeader Block) {
  switch (Block.Kind) {
  case BlockKind::Chunk:
  case BlockKind::Spilled:
  case BlockKind::Table:
  case BlockKind::Switches:
  case BlockKind::Rules:
    return Block.Size;
  }
  return 0;
}

/// Between the blocks lies space that is reserved, is just being written, or is
/// damaged. `Alignment` is not 0. The functions take an offset:
///   IsEnd      whether to stop
///   SizeAt     what claimedSize() gives there
///   Take       with the size. Returns whether the block is sound.
///   PassOver   for any other place. Returns how much is known to be empty.
constexpr void scanBlocks(uint64_t Offset, uint64_t Alignment, auto IsEnd,
                          auto SizeAt, auto Take, auto PassOver) {
  while (!IsEnd(Offset)) {
    uint64_t Size = SizeAt(Offset);
    if (Size && Size % Alignment == 0 && Take(Offset, Size)) {
      Offset += Size;
    } else {
      uint64_t Empty = PassOver(Offset) / Alignment * Alignment;
      Offset += Empty ? Empty : Alignment;
    }
  }
}

constexpr void scanBlocks(uint64_t Offset, uint64_t Alignment, auto IsEnd,
                          auto SizeAt, auto Take) {
  scanBlocks(Offset, Alignment, IsEnd, SizeAt, Take,
             [](uint64_t) { return 0; });
}

} // namespace lstrace::format

#endif
