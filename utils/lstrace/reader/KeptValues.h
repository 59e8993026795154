// The records that a chunk repeats for the calls that are open at its start, so
// that their variables' last values outlive the ring.
#ifndef LSTRACE_READER_KEPTVALUES_H
#define LSTRACE_READER_KEPTVALUES_H

#include "reader/ChunkView.h"
#include "values/Captures.h"

#include <deque>

namespace lstrace {

class KeptValues {
public:
  /// One event of an open call.
  struct Item {
    format::Token Call;
    const RunEvent *Source;
    const uint8_t *Record;
    const Capture *Captured;
    /// Earlier events of its site were dropped.
    bool IsRepeat;
  };

  /// Copies the bytes, and reads up to the first entry that is damaged.
  void read(llvm::ArrayRef<uint8_t> Kept, const TraceFile &File);

  /// Each call's are oldest first. They last until the next `read`.
  llvm::ArrayRef<Item> items() const { return Items; }

private:
  void add(format::KeptRecord Entry, llvm::ArrayRef<uint8_t> Records,
           const TraceFile &File);

  std::vector<uint8_t> Bytes;
  std::deque<CaptureStack> Captures;
  std::vector<Item> Items;
};

} // namespace lstrace

#endif
