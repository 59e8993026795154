// Splits a chunk's bytes into records, and checks each against its table.
#ifndef LSTRACE_READER_CHUNKVIEW_H
#define LSTRACE_READER_CHUNKVIEW_H

#include "format/Flow.h"
#include "format/Records.h"
#include "reader/TraceFile.h"

namespace lstrace {

struct Record {
  uint32_t Id = 0;
  /// Empty if no whole record is here.
  llvm::ArrayRef<uint8_t> Bytes;
  /// Null unless it is a run of events that a table describes.
  const Run *Layout = nullptr;
  /// Likewise, for a run of flow nodes.
  const Run *OfNodes = nullptr;

  /// The first record of `Rest`.
  static Record at(llvm::ArrayRef<uint8_t> Rest, const TraceFile &File) {
    if (Rest.size() < sizeof(uint32_t))
      return {};
    auto Header = loadUnaligned<uint32_t>(Rest.data());
    uint32_t Size = format::recordSize(Header);
    if (Size > Rest.size())
      return {};
    const Run *Layout = File.run(format::recordId(Header));
    if (Layout && Size != Layout->Size &&
        Size != Layout->Size + sizeof(uint64_t))
      return {};
    if (Layout && !Layout->Nodes.empty())
      return {format::recordId(Header), Rest.take_front(Size), nullptr, Layout};
    return {format::recordId(Header), Rest.take_front(Size), Layout};
  }

  /// Whether it is part of a capture.
  bool isPiece() const {
    using enum format::Builtin;
    return llvm::is_contained({Value, More, Contents, Difference, Repeat},
                              format::Builtin(Id));
  }

  bool startsCapture() const {
    return Id == uint32_t(format::Builtin::Value) ||
           Id == uint32_t(format::Builtin::Repeat);
  }

  size_t flowNodeCount() const {
    return OfNodes ? OfNodes->Nodes.size()
                   : Id == uint32_t(format::Builtin::Flow) &&
                         Bytes.size() >= sizeof(format::FlowNode);
  }
  bool isFlow() const { return flowNodeCount(); }

  /// For a run.
  bool hasTicks() const { return Bytes.size() != Layout->Size; }
  uint64_t ticks() const {
    return loadUnaligned<uint64_t>(Bytes.data() + Layout->Size);
  }
  /// For a run that has a linked entry.
  format::Token callerToken() const {
    return loadUnaligned<format::Token>(Bytes.data() + sizeof(uint32_t));
  }
};

/// An open call, as the start of a chunk gives it.
struct RestatedEntry {
  format::Token Token;
  Record Entry;
  /// The event of `Entry` that entered or resumed the call.
  const RunEvent *Opening;
};

/// Reads up to the first entry that is damaged.
std::vector<RestatedEntry> readRestatedEntries(llvm::ArrayRef<uint8_t> Bytes,
                                               const TraceFile &File);

/// When the chunk begins. The record that found the one before it full may
/// have read the clock first.
uint64_t firstTicksIn(const format::ChunkHeader &Header,
                      llvm::ArrayRef<uint8_t> Bytes, const TraceFile &File);
uint64_t firstTicksOf(const ChunkEntry &Chunk, const TraceFile &File);

/// A chunk's parts. They are cut to the bytes that could be read.
struct ChunkView {
  ChunkView(const format::ChunkHeader &Header, llvm::ArrayRef<uint8_t> Bytes) {
    if (Bytes.size() < Header.Start) {
      Records = Bytes.take_back(0);
      return;
    }
    uint32_t KeptAt = Header.Kept ? Header.Kept : Header.Start;
    Restated = Bytes.take_front(KeptAt).drop_front(sizeof Header);
    Kept = Bytes.take_front(Header.Start).drop_front(KeptAt);
    Records = Bytes.drop_front(Header.Start);
  }

  llvm::ArrayRef<uint8_t> Restated, Kept, Records;
};

} // namespace lstrace

#endif
