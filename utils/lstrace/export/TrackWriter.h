// Writes Perfetto's track descriptors and track events, a packet at a time.
#ifndef LSTRACE_EXPORT_TRACKWRITER_H
#define LSTRACE_EXPORT_TRACKWRITER_H

#include "values/Value.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace lstrace {

class TrackWriter {
public:
  using TrackId = uint64_t;
  using Annotation = std::pair<llvm::StringRef, Value>;

  /// The values are Perfetto's.
  enum class Phase : uint8_t { Begin = 1, End, Instant, Counter };

  struct TrackEvent {
    Phase Does;
    TrackId Track;
    uint64_t Time;
    llvm::StringRef Name = "";
    llvm::ArrayRef<Annotation> Annotations = {};
    /// Arrows join the events of one flow, in order. 0 for none.
    uint64_t Flow = 0;
    double Amount = 0;
  };

  explicit TrackWriter(llvm::raw_ostream &OS);

  TrackId addProcess(uint32_t Process, llvm::StringRef Name);
  TrackId addThread(uint32_t Process, uint32_t Thread, llvm::StringRef Name);
  TrackId addCounter(TrackId Process, llvm::StringRef Name);
  void write(const TrackEvent &Happened);

private:
  llvm::raw_ostream &OS;
  TrackId LastTrack = 0;
};

} // namespace lstrace

#endif
