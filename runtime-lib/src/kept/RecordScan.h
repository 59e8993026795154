// Finds the records of a full chunk that say which call ran, or what it wrote.
#ifndef LSTRACE_RUNTIME_KEPT_RECORDSCAN_H
#define LSTRACE_RUNTIME_KEPT_RECORDSCAN_H

#include "ChunkPool.h"
#include "format/Hooks.h"

namespace lstrace::runtime {

/// The roles of builtin records, beside format::RunRole.
enum BuiltinRole : uint8_t {
  RecordDeparts = 64,
  /// What was written before it may have changed unrecorded.
  RecordBreaks = 128,
};

/// Call it before the runs get their ids.
void noteRoles(uint32_t FirstRun, const uint8_t *Roles, uint32_t Count);

/// By id. Only the pages of ids that are in use take memory.
extern constinit uint8_t RoleTable[format::RunIdLimit];

inline uint8_t roleOf(uint32_t Header) {
  return RoleTable[format::recordId(Header) % format::RunIdLimit];
}

template <typename T>
const T &partOf(const format::ChunkHeader &Chunk, uint32_t Offset) {
  return *reinterpret_cast<const T *>(reinterpret_cast<const char *>(&Chunk) +
                                      Offset);
}

/// Offsets in a chunk.
struct FoundRecord {
  uint32_t FirstPiece;
  uint32_t Record;
};

/// Where in a list of records each open call's own begin.
using CallStarts = FoundRecord * [MaxGroupSize / sizeof(uint32_t) + 2];

/// Lists the chunk's records that have a role, in order, at `Out`, and returns
/// the list's end. It leaves out what lies between a call's entry and its end.
/// `FirstPiece` is where the first record's pieces start, and becomes where
/// those after the last record do. Null if the chunk is damaged.
FoundRecord *findRecords(const format::ChunkHeader &Chunk, uint32_t &FirstPiece,
                         FoundRecord *Out, CallStarts &Scratch);

} // namespace lstrace::runtime

#endif
