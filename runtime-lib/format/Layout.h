// The trace file: a header, then blocks. docs/internals/format.md explains it.
#ifndef LSTRACE_FORMAT_LAYOUT_H
#define LSTRACE_FORMAT_LAYOUT_H

#include <stdint.h>

namespace lstrace::format {

inline constexpr char FileMagic[8] = {'\x89', 'L', 'S', 'T',
                                      'R',    'A', 'C', 'E'};
inline constexpr uint32_t FormatVersion = 3;

/// Where the first block starts.
inline constexpr uint32_t HeaderSize = 4096;
/// Every block's offset and size are multiples of this.
inline constexpr uint32_t BlockAlignment = 1024;
inline constexpr uint32_t MaxChunkSize = 1 << 20;

enum class Mode : uint8_t { Ring, All };
enum class Clock : uint8_t { Calls, Coarse };

/// Why the writer dropped events. Overwriting needs no mark: it shows as a
/// missing chunk index.
enum class Loss : uint8_t {
  None,
  NoSpace,    ///< The disk is full, or the file is at its size limit.
  NoChunk,    ///< Live threads own every chunk of the ring.
  TooManyRuns ///< The process has used up its run ids.
};

struct FileHeader {
  char Magic[8];
  uint32_t Version;
  uint32_t Process;
  /// The process that this one was forked from, or 0.
  uint32_t ForkedFrom;
  format::Mode Mode;
  format::Clock Clock;
  uint16_t Reserved;
  /// The `contents` option.
  uint32_t ContentsLimit;
  /// Threads that have published a chunk. If fewer are found, some are lost.
  uint32_t Threads;
  /// A file that is shorter than this has been cut. In a snapshot, HeaderSize.
  uint64_t End;
  /// One moment by the tick counter, CLOCK_MONOTONIC and CLOCK_REALTIME.
  uint64_t StartTicks;
  uint64_t StartNanos;
  uint64_t StartWallNanos;
  /// Fixed point, with 32 fraction bits. Refined as the process runs.
  uint64_t NanosPerTick;
  /// Bit `1 << Loss` is set for a loss that no chunk could be marked with.
  uint32_t Losses;
  /// How the process ended, if the runtime saw it.
  uint8_t HasExited;
  uint8_t ExitStatus;
  uint16_t FatalSignal;
  /// NUL-terminated.
  char Program[256];
  // The rest is 0 in format 1.
  /// How many ticks NanosPerTick was measured over.
  uint64_t MeasuredTicks;
  /// NUL-terminated.
  char Host[68];
  /// The bytes of `Warnings` that have been claimed. It may pass their size.
  uint32_t WarningsSize;
  /// The runtime's warnings, a line each.
  char Warnings[608];
};
static_assert(sizeof(FileHeader) == 1024);

enum class BlockKind : uint32_t {
  Chunk = 0x4b4e4843,    ///< "CHNK": mapped, and written in place.
  Spilled = 0x4c495053,  ///< "SPIL": a copy of a finished chunk.
  Table = 0x4c424154,    ///< "TABL"
  Switches = 0x48435753, ///< "SWCH": see Switches.h.
  Rules = 0x454c5552,    ///< "RULE"
};

struct BlockHeader {
  BlockKind Kind;
  /// With this header and any padding.
  uint32_t Size;
};

/// Followed by one translation unit's table (see Table.h).
struct TableHeader {
  BlockHeader Block;
  /// The table's runs have the ids from this one on.
  uint32_t FirstRun;
  uint32_t RunCount;
  uint64_t TableSize;
};

/// A token names a call: it is the position of its enter record, which is the
/// chunk's `Base` plus the record's offset. 0 is no call.
using Token = uint64_t;

/// These let a reader tell zeros that were written from pages that never were.
enum ChunkFlags : uint16_t {
  /// Unless the chunk is full, some byte of it past `Used` is not 0.
  ChunkIsSealed = 1,
  /// Its thread has begun another.
  ChunkHasSuccessor = 2,
};

///     | header | restated calls | kept records | records | free |
///     0        64               Kept           Start     Used   Block.Size
///
/// One thread writes a chunk. It commits a record by storing `Used`.
struct ChunkHeader {
  BlockHeader Block;
  uint32_t Used;
  uint32_t Start;
  /// A serial number << 32, plus the chunk's offset in the ring. While it is
  /// 0, the chunk holds nothing.
  Token Base;
  /// When the chunk was begun.
  uint64_t Ticks;
  /// The thread's innermost linked call at that time.
  Token Current;
  /// Counts the thread's chunks from 0.
  uint64_t Index;
  /// The operating system's id, which it may reuse.
  uint32_t Thread;
  /// Unique in the process.
  uint32_t ThreadSerial;
  /// Events that followed this chunk's last record were dropped.
  Loss LostAfter;
  /// Events that preceded this chunk's first record were dropped.
  Loss LostBefore;
  /// ChunkFlags. They mean nothing in a snapshot.
  uint16_t Flags;
  /// 0 if no records are kept.
  uint32_t Kept;
};
static_assert(sizeof(ChunkHeader) == 64);

} // namespace lstrace::format

#endif
