#include "Process.h"

#include "Modules.h"

#include <errno.h>
#include <time.h>

using namespace lstrace::format;

namespace lstrace::runtime {

constinit Process TheProcess = {};

void *PoolHost::mapGroup(size_t Size) {
  return TheProcess.Ring.mapGroup(TheProcess.File, Size);
}

bool PoolHost::isAlive(uint32_t Thread) {
  return systemCall(SYS_tgkill, TheProcess.Id, Thread, 0) != -ESRCH;
}

bool PoolHost::retire(ChunkHeader &Chunk) {
  if (TheProcess.Settings.Mode == Mode::Ring || !Chunk.Base)
    return true;
  ChunkHeader Copy = Chunk;
  Copy.Block = {BlockKind::Spilled, TraceFile::blockSize(Chunk.Used)};
  if (!TheProcess.File.writeBlock(&Copy, sizeof Copy, &Chunk + 1,
                                  Chunk.Used - sizeof Chunk))
    return false;
  storeRelease(Chunk.Base, 0);
  TheProcess.Spills.advance(TheProcess.File);
  return true;
}

bool PoolHost::pause() {
  // What could not be mapped or copied out never comes free.
  if (TheProcess.File.isFull())
    return false;
  timespec Briefly = {0, 100'000};
  systemCall(SYS_nanosleep, &Briefly, 0);
  return true;
}

bool Process::createFile() {
  Id = systemCall(SYS_getpid);
  if (!ForkedFrom) {
    Clock.start();
    Settings = optionsFromEnvironment();
    if (!Settings.Output.startsWith("/"))
      appendWorkingDirectory(Directory);
  }
  File.Name.clear();
  File.Name << Directory.text();
  expandPattern(Settings.Output, Id, ForkedFrom, File.Name);

  static FileHeader Header;
  copyBytes(Header.Magic, FileMagic, sizeof FileMagic);
  Header.Version = FormatVersion;
  Header.Process = Id;
  Header.ForkedFrom = ForkedFrom;
  Header.Mode = Settings.Mode;
  Header.Clock = Settings.Clock;
  Header.ContentsLimit = Settings.Contents;
  Header.End = HeaderSize;
  Text Program = programName();
  copyBytes(Header.Program, Program.Data,
            min(Program.Size, sizeof Header.Program - 1));
  if (!File.create(Header))
    return false;
  Clock.describe(*File.header());
  Ring.start(Settings.Size);
  if (Chunks.start(Settings.Size) && rewriteTablesAfterFork())
    return true;
  File.noteLoss(Loss::NoSpace);
  return false;
}

bool Process::start() {
  Stage Now = loadAcquire(Reached);
  if (Now == Stage::Unborn && compareExchange(Reached, Now, Stage::Starting))
    storeRelease(Reached, createFile() ? Stage::Recording : Stage::Failed);
  // Another thread may be creating the file.
  while ((Now = loadAcquire(Reached)) == Stage::Starting)
    systemCall(SYS_sched_yield);
  return Now == Stage::Recording;
}

void Process::restartAfterFork() {
  Chunks.stop();
  Ring.stop();
  Spills = {};
  File.abandon();
  ForkedFrom = Id;
  Id = systemCall(SYS_getpid);
  // A parent with no file has given the one warning.
  if (Reached != Stage::Failed)
    Reached = Stage::Unborn;
}

} // namespace lstrace::runtime
