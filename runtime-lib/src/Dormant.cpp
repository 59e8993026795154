#pragma GCC visibility push(default)
#include "lstrace/lstrace.h"
#pragma GCC visibility pop

#include "Dormant.h"

#include "ForkProof.h"
#include "Switching.h"
#include "Thread.h"
#include "Warnings.h"

#include <errno.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

struct Unit {
  /// What the program's checks read. Null once its library is unloaded.
  void *Memory;
  const SwitchesHeader *Image;
  /// A second mapping, which outlives the library. Null if there was no room.
  SwitchesHeader *Block;
  uint64_t FileOffset;
};

constexpr uint32_t MaxUnits = 1 << 14;
/// Lock::Switches guards these three. No traced code runs under it.
Unit Units[MaxUnits];
uint32_t UnitCount = 0;
RulesBlock *Rules = nullptr;

/// The rules as of this thread's fork(), since the parent goes on changing
/// them.
struct SavedRules {
  RulesBlock *Copy;
  uint32_t Generation;
};
[[gnu::tls_model(
    "initial-exec")]] constinit thread_local SavedRules AtFork = {};

constexpr size_t RulesSize = alignUp(sizeof(RulesBlock), SmallestPage);

template <typename Visitor> void forEachUnit(Visitor Visit) {
  for (uint32_t Index = 0; Index < UnitCount; ++Index)
    Visit(Units[Index]);
}

void addActiveOption() {
  for (Text Rest = TheProcess.Settings.Active; Rest.Size;) {
    Text Glob = Rest.afterLast(',');
    Rest.Size -= min(Glob.Size + 1, Rest.Size);
    if (int Error = addRule(*Rules, Glob, true))
      warn("cannot switch on '", Glob,
           "': ", Error == ENOSPC ? "too many globs" : "the glob is too long");
  }
}

/// Returns whether there are rules.
bool createRules(const RulesBlock *Inherited = nullptr) {
  if (Rules || !TheProcess.start())
    return Rules;
  Rules = static_cast<RulesBlock *>(TheProcess.File.mapBlock(RulesSize));
  if (!Rules)
    return false;
  Rules->Header.Block.Size = RulesSize;
  storeRelease(Rules->Header.Block.Kind, BlockKind::Rules);
  if (Inherited)
    copyRules(*Rules, *Inherited);
  else
    addActiveOption();
  return true;
}

void createBlock(Unit &Loaded) {
  const SwitchesHeader &Image = *Loaded.Image;
  auto *Block = static_cast<SwitchesHeader *>(
      TheProcess.File.mapBlock(Image.Block.Size, &Loaded.FileOffset));
  if (!Block)
    return;
  Block->Block.Size = Image.Block.Size;
  storeRelease(Block->Block.Kind, Image.Block.Kind);
  Block->Used = Image.Used;
  Block->Checksum = Image.Checksum;
  copyBytes(Block + 1, &Image + 1, Image.Used - sizeof Image);
  __atomic_store_n(&Block->Count, Image.Count, __ATOMIC_SEQ_CST);
  applyRules(*Rules, *Block);
  Loaded.Block = Block;
}

bool mapOver(const Unit &Loaded, int Flags, int Descriptor, uint64_t Offset) {
  size_t Size = sizeof(SwitchesHeader) + Loaded.Image->Count * sizeof(Switch);
  return systemCall(SYS_mmap, Loaded.Memory, alignUp(Size, pageSize()),
                    PROT_READ | PROT_WRITE, Flags | MAP_FIXED, Descriptor,
                    Offset) >= 0;
}

/// Makes the unit's memory one more view of its block.
void connect(Unit &Loaded) {
  if (Rules && !Loaded.Block)
    createBlock(Loaded);
  if (!Loaded.Block ||
      !mapOver(Loaded, MAP_SHARED, TheProcess.File.descriptor(),
               Loaded.FileOffset))
    TheProcess.File.noteLoss(Loss::NoSpace);
}

void leaveParent(Unit &Inherited) {
  if (Inherited.Block)
    unmapMemory(Inherited.Block, Inherited.Block->Block.Size);
  Inherited.Block = nullptr;
  if (Inherited.Memory)
    mapOver(Inherited, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
}

/// A library that is loaded again gets the block that it had.
Unit *unitFor(const SwitchesHeader &Image) {
  Unit *Found = nullptr;
  forEachUnit([&](Unit &Old) {
    if (!Old.Memory &&
        (Old.Block ? Old.Block->Checksum == Image.Checksum : !Found))
      Found = &Old;
  });
  return Found || UnitCount == MaxUnits ? Found : &Units[UnitCount++];
}

int request(const char *Glob, bool On) {
  if (!Glob)
    return -EINVAL;
  SignalsBlocked Blocked;
  Locked Switching(Lock::Switches);
  if (!createRules())
    return -ENOENT;
  if (int Error = addRule(*Rules, Glob, On))
    return -Error;
  int Matched = 0;
  forEachUnit([&](Unit &Known) {
    int Here = Known.Block ? switchMatching(*Known.Block, Glob, On) : 0;
    Matched += Known.Memory ? Here : 0;
  });
  return Matched;
}

void renewInChild() {
  if (!Rules)
    return;
  forEachUnit(leaveParent);
  unmapMemory(Rules, RulesSize);
  Rules = nullptr;
  // The child's file is made now, or nobody could switch anything on in it.
  createRules(AtFork.Copy);
  forEachUnit([](Unit &Inherited) {
    if (Inherited.Memory)
      connect(Inherited);
  });
}

} // namespace

void saveSwitchesBeforeFork() {
  AtFork.Generation = TheProcess.Generation;
  Locked Switching(Lock::Switches);
  if (!Rules)
    return;
  AtFork.Copy = static_cast<RulesBlock *>(mapMemory(RulesSize));
  if (AtFork.Copy)
    copyRules(*AtFork.Copy, *Rules);
}

void renewSwitchesAfterFork() {
  if (AtFork.Generation != TheProcess.Generation)
    renewInChild();
  if (AtFork.Copy)
    unmapMemory(AtFork.Copy, RulesSize);
  AtFork = {nullptr, TheProcess.Generation};
}

extern "C" void LSTRACE_HOOK(load_switches)(void *Memory,
                                            const SwitchesHeader *Image) {
  SignalsBlocked Blocked;
  Locked Switching(Lock::Switches);
  createRules();
  Unit *Loaded = unitFor(*Image);
  if (!Loaded)
    return warn("too many dormant files; one cannot be switched on");
  Loaded->Image = Image;
  Loaded->Memory = Memory;
  connect(*Loaded);
}

extern "C" void LSTRACE_HOOK(unload_switches)(void *Memory) {
  SignalsBlocked Blocked;
  Locked Switching(Lock::Switches);
  forEachUnit([Memory](Unit &Known) {
    if (Known.Memory == Memory)
      Known.Memory = nullptr;
  });
}

} // namespace lstrace::runtime

int lstrace_on(const char *Glob) {
  return lstrace::runtime::request(Glob, true);
}

int lstrace_off(const char *Glob) {
  return lstrace::runtime::request(Glob, false);
}
