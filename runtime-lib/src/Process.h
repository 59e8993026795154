// The state that all threads share.
#ifndef LSTRACE_RUNTIME_PROCESS_H
#define LSTRACE_RUNTIME_PROCESS_H

#include "ChunkPool.h"
#include "Clock.h"
#include "Options.h"
#include "RingMemory.h"
#include "TraceFile.h"
#include "WriteBehind.h"
#include "kept/Carrier.h"

namespace lstrace::runtime {

struct PoolHost {
  static void *mapGroup(size_t Size);
  static bool reserve(void *Chunk, size_t Size);
  static bool isAlive(uint32_t Thread);
  /// With `mode=all`, copies the chunk to the file's end, and empties it.
  static bool retire(format::ChunkHeader &Chunk);
  static bool settle(format::ChunkHeader &Chunk);
  static bool pause();
};
using Pool = ChunkPool<PoolHost>;

class Process {
public:
  /// Reads the options and creates the file, the first time. Returns whether
  /// there is a file. Call it with signals blocked.
  bool start();
  /// Lets go of the parent's trace, if this has become a forked child. Its own
  /// file is created when it first records. Call it with signals blocked.
  void noticeFork();
  /// Whether a vfork child is running in this process's memory. Likewise.
  bool isBorrowed();
  /// The calling thread's id; in a vfork child, that of the one it borrows.
  uint32_t threadId() const;

  Options Settings;
  TraceFile File;
  WriteBehind Spills;
  RingMemory Ring;
  Pool Chunks;
  Carrier LastValues;
  ClockCalibration Clock;
  uint32_t Id = 0;
  /// How many forks lie behind this process. A child may have its parent's id.
  uint32_t Generation = 0;
  /// These go on counting in a forked child, so that its tokens stay unique.
  uint32_t ChunkSerials = 0;
  uint32_t ThreadSerials = 0;

private:
  enum class Stage : uint8_t { Unborn, Recording, Failed };

  void readSettings();
  bool createFile();

  Stage Reached = Stage::Unborn;
  uint32_t ForkedFrom = 0;
  /// Where the process started, which relative paths are from.
  Path Directory;
};

/// Constant-initialized, so that it works before any constructor has run.
extern constinit Process TheProcess;

/// For the run hooks: the `clock` option is `calls`.
extern "C" constinit bool LstraceTimesCalls;

} // namespace lstrace::runtime

#endif
