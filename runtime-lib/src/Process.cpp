#include "Process.h"

#include "ForkProof.h"
#include "Modules.h"
#include "Warnings.h"

#include <errno.h>
#include <limits.h>
#include <pthread.h>

using namespace lstrace::format;

namespace lstrace::runtime {

constinit Process TheProcess = {};
constinit ForkProofPage WipedOnFork = {};
constinit bool LstraceTimesCalls = true;

/// What each file starts with. A child's has its parent's first warnings.
static FileHeader FirstHeader;

void *PoolHost::mapGroup(size_t Size) {
  return TheProcess.Ring.mapGroup(TheProcess.File, Size);
}

bool PoolHost::reserve(void *Chunk, size_t Size) {
  return TheProcess.Ring.reserve(TheProcess.File, Chunk, Size);
}

bool PoolHost::isAlive(uint32_t Thread) {
  return systemCall(SYS_tgkill, TheProcess.Id, Thread, 0) != -ESRCH;
}

bool PoolHost::retire(ChunkHeader &Chunk) {
  if (TheProcess.Settings.Mode == Mode::Ring || !Chunk.Base)
    return true;
  uint32_t Size = sealAt(Chunk, Chunk.Used);
  ChunkHeader Copy = Chunk;
  Copy.Block = {BlockKind::Spilled, TraceFile::blockSize(Size)};
  if (!TheProcess.File.writeBlock(&Copy, sizeof Copy, &Chunk + 1,
                                  Size - sizeof Chunk))
    return false;
  storeRelease(Chunk.Base, 0);
  TheProcess.Spills.advance(TheProcess.File);
  return true;
}

bool PoolHost::settle(ChunkHeader &Chunk) {
  return TheProcess.LastValues.settle(Chunk);
}

bool PoolHost::pause() {
  // What could not be mapped or copied out never comes free.
  if (TheProcess.File.isFull())
    return false;
  sleepFor(/*Nanoseconds=*/100'000);
  return true;
}

void Process::readSettings() {
  systemCall(SYS_madvise, &WipedOnFork, sizeof WipedOnFork, MADV_WIPEONFORK);
  storeRelease(WipedOnFork.IsClaimed, true);
  storeRelease(Id, systemCall(SYS_getpid));
  Clock.start();
  noteStandardError();
  keepWarningsIn(&FirstHeader);
  Settings = optionsFromEnvironment();
  storeRelease(LstraceTimesCalls, Settings.Clock == format::Clock::Calls);
  if (!Settings.Output.startsWith("/"))
    appendWorkingDirectory(Directory);
}

bool Process::createFile() {
  File.Name.clear();
  File.Name << Directory.text();
  expandPattern(Settings.Output, Id, ForkedFrom, File.Name);

  keepWarningsIn(nullptr);
  FileHeader &Header = FirstHeader;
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
  Text Host = hostName();
  static_assert(sizeof Header.Host > HOST_NAME_MAX);
  copyBytes(Header.Host, Host.Data, Host.Size + 1);
  if (!File.create(Header))
    return false;
  keepWarningsIn(File.header());
  Clock.describe(*File.header());
  Ring.start(Settings.Size);
  if (Chunks.start(Settings.Size) && LastValues.start(Settings.Size) &&
      rewriteTablesAfterFork())
    return true;
  File.noteLoss(Loss::NoSpace);
  return false;
}

bool Process::start() {
  noticeFork();
  if (loadAcquire(Reached) == Stage::Unborn) {
    Locked Starting(Lock::Starting);
    if (!Id)
      readSettings();
    if (Reached == Stage::Unborn)
      storeRelease(Reached, createFile() ? Stage::Recording : Stage::Failed);
  }
  return loadAcquire(Reached) == Stage::Recording;
}

void Process::noticeFork() {
  if (!loadAcquire(Id) || loadAcquire(WipedOnFork.IsClaimed))
    return;
  Locked Starting(Lock::Starting);
  if (WipedOnFork.IsClaimed)
    return;
  keepWarningsIn(nullptr);
  Chunks.stop();
  Ring.stop();
  Spills = {};
  File.abandon();
  ForkedFrom = Id;
  Id = systemCall(SYS_getpid);
  ++Generation;
  // A parent with no file has given the one warning.
  if (Reached != Stage::Failed)
    Reached = Stage::Unborn;
  storeRelease(WipedOnFork.IsClaimed, true);
}

bool Process::isBorrowed() {
  noticeFork();
  return systemCall(SYS_getpid) != Id;
}

uint32_t Process::threadId() const {
  if (systemCall(SYS_getpid) == Id)
    return systemCall(SYS_gettid);
  // glibc makes this from its own copy of the id, as the kernel defines it.
  clockid_t Clock = 0;
  pthread_getcpuclockid(pthread_self(), &Clock);
  return ~(Clock >> 3);
}

} // namespace lstrace::runtime
