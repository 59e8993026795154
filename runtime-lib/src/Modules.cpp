#include "Modules.h"

#include "ForkProof.h"
#include "Process.h"
#include "kept/RecordScan.h"

#include <dlfcn.h>
#include <sys/auxv.h>
#include <sys/rseq.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// A table in the file. It stays mapped for forked children, since its library
/// may be unloaded.
struct WrittenTable {
  uint64_t Checksum;
  uint32_t FirstRun;
  const TableHeader *Block;
};

constexpr uint32_t MaxTables = 1 << 15;
WrittenTable Tables[MaxTables];
uint32_t TableCount = 0;
uint64_t RunCount = 0;

template <typename Visitor> void forEachTable(Visitor Visit) {
  for (uint32_t Index = 0; Index < min(loadAcquire(TableCount), MaxTables);
       ++Index)
    if (loadAcquire(Tables[Index].Block))
      Visit(Tables[Index]);
}

/// Returns the id of the module's first run, or 0.
uint32_t writeTable(const Module &Unit) {
  // Threads that start together would each write a copy of the same table.
  Locked Writing(Lock::Tables);
  uint64_t Checksum;
  __builtin_memcpy(&Checksum, Unit.Table, sizeof Checksum);
  // A library that is loaded again gets the ids that it had.
  uint32_t Known = 0;
  forEachTable([&](const WrittenTable &Table) {
    if (Table.Checksum == Checksum)
      Known = Table.FirstRun;
  });
  TraceFile &File = TheProcess.File;
  if (Known || !File.header())
    return Known;

  uint64_t FirstRun = FirstRunId + fetchAdd(RunCount, Unit.RunCount);
  uint32_t Slot = fetchAdd(TableCount, 1);
  if (FirstRun + Unit.RunCount > RunIdLimit || Slot >= MaxTables) {
    File.noteLoss(Loss::TooManyRuns);
    return 0;
  }
  TableHeader Header = {
      {BlockKind::Table, TraceFile::blockSize(sizeof Header + Unit.TableSize)},
      uint32_t(FirstRun),
      Unit.RunCount,
      Unit.TableSize};
  uint64_t Offset =
      File.writeBlock(&Header, sizeof Header, Unit.Table, Unit.TableSize);
  void *Block = Offset ? mapMemory(Header.Block.Size, MAP_SHARED,
                                   File.descriptor(), Offset)
                       : nullptr;
  if (!Block) {
    File.noteLoss(Loss::NoSpace);
    return 0;
  }
  const Cell *Cells = reinterpret_cast<const Cell *>(&Unit + 1);
  noteRoles(FirstRun, reinterpret_cast<const uint8_t *>(Cells + Unit.RunCount),
            Unit.RunCount);
  Tables[Slot].Checksum = Checksum;
  Tables[Slot].FirstRun = FirstRun;
  storeRelease(Tables[Slot].Block, static_cast<const TableHeader *>(Block));
  return FirstRun;
}

bool isInExecutable(void *Address) {
  dl_find_object Holder, Program;
  return !_dl_find_object(Address, &Holder) &&
         !_dl_find_object(reinterpret_cast<void *>(getauxval(AT_ENTRY)),
                          &Program) &&
         Holder.dlfo_link_map == Program.dlfo_link_map;
}

} // namespace

extern "C" {
/// As Module::RseqOffset, for the run hooks.
int64_t LstraceRseqOffset;
}

uint32_t headerOf(Cell *Run) {
  Cell Found = loadAcquire(*Run);
  if (!(Found & CellIsNew))
    return Found & ~CellNeedsHook;
  Cell *Cells = Run - recordId(Found);
  Module &Unit = reinterpret_cast<Module *>(Cells)[-1];
  storeRelease(Unit.RseqOffset, __rseq_offset);
  storeRelease(LstraceRseqOffset, __rseq_offset);
  uint32_t FirstRun = writeTable(Unit);
  Cell Flags = Unit.StaysArmed && !isInExecutable(&Unit) ? CellNeedsHook : 0;
  for (uint32_t Index = 0; Index < Unit.RunCount; ++Index) {
    Cell New = loadAcquire(Cells[Index]);
    if (!(New & CellIsNew))
      continue;
    uint32_t Ticks =
        LstraceTimesCalls && New & CellIsTimed ? sizeof(uint64_t) : 0;
    uint32_t Id = FirstRun ? FirstRun + Index : uint32_t(Builtin::Unnamed);
    storeRelease(Cells[Index],
                 recordHeader(Id, recordSize(New & (CellIsTimed - 1)) + Ticks) |
                     Flags);
  }
  return loadAcquire(*Run) & ~CellNeedsHook;
}

bool rewriteTablesAfterFork() {
  bool Written = true;
  forEachTable([&](const WrittenTable &Table) {
    Written &= TheProcess.File.writeBlock(Table.Block, sizeof *Table.Block,
                                          Table.Block + 1,
                                          Table.Block->TableSize) != 0;
  });
  return Written;
}

} // namespace lstrace::runtime
