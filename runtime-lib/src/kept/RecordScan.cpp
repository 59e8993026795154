#include "kept/RecordScan.h"

using namespace lstrace::format;

namespace lstrace::runtime {

constinit uint8_t RoleTable[RunIdLimit] = {};

namespace {

constexpr uint8_t builtinRole(Builtin Id) {
  switch (Id) {
  case Builtin::Value:
  case Builtin::More:
  case Builtin::Contents:
  case Builtin::Repeat:
  case Builtin::Flow:
    return RunIsPiece;
  case Builtin::Switch:
  case Builtin::Land:
    return RecordDeparts;
  case Builtin::Mark:
  case Builtin::Output:
  case Builtin::Evidence:
    return 0;
  default:
    return RecordBreaks;
  }
}

} // namespace

void noteRoles(uint32_t FirstRun, const uint8_t *Roles, uint32_t Count) {
  if (FirstRun == FirstRunId)
    for (uint32_t Id = 0; Id < FirstRunId; ++Id)
      RoleTable[Id] = builtinRole(Builtin(Id));
  copyBytes(RoleTable + FirstRun, Roles, Count);
}

FoundRecord *findRecords(const ChunkHeader &Chunk, uint32_t &FirstPiece,
                         FoundRecord *Out, CallStarts &Scratch) {
  // One record may end several calls. The extra calls stay on this stack, so a
  // later end drops fewer records than it could, but never too many.
  FoundRecord **Innermost = Scratch;
  *Innermost = Out;
  size_t Offset = Chunk.Start, Pieces = FirstPiece, End = Chunk.Used;
  while (Offset < End) {
    // The chunk was written a whole ring ago, and has left the cache.
    constexpr size_t ReadAhead = 2048;
    __builtin_prefetch(&partOf<char>(Chunk, Offset + ReadAhead));
    uint8_t Role = roleOf(partOf<uint32_t>(Chunk, Offset));
    // Each step waits for this size, and a load of its own gives it soonest.
    size_t Words = partOf<volatile uint8_t>(Chunk, Offset);
    // The program has written over its trace.
    if (!Words) [[unlikely]]
      return nullptr;
    if (Role & RunLeaves) {
      Out = *Innermost;
      Innermost -= Innermost != Scratch;
    }
    *Out = {uint32_t(Pieces), uint32_t(Offset)};
    Out += (Role & ~RunIsPiece) != 0;
    if (Role & RunEnters)
      *++Innermost = Out;
    if (Role & (RecordDeparts | RecordBreaks)) [[unlikely]]
      *(Innermost = Scratch) = Out;
    Offset += 4 * Words;
    Pieces = Role & RunIsPiece ? Pieces : Offset;
  }
  FirstPiece = Pieces;
  return Offset == End ? Out : nullptr;
}

} // namespace lstrace::runtime
