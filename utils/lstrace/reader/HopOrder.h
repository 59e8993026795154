// Puts a coroutine's stretches in order by their hop numbers, not by a clock.
#ifndef LSTRACE_READER_HOPORDER_H
#define LSTRACE_READER_HOPORDER_H

#include "reader/CallTable.h"
#include "reader/TraceFile.h"

#include <optional>

namespace lstrace {

struct Hop {
  uint64_t Instance;
  uint64_t Number;

  /// `At` enters, resumes or destroys a coroutine.
  static Hop of(const RunEvent &At, const uint8_t *Record) {
    bool IsEntry = At.Where->Kind == EventKind::Enter;
    return {At.field(0, Record), IsEntry ? 0 : At.field(1, Record)};
  }

  /// Whether this is the next thing that the coroutine does.
  bool continues(const Call *Coroutine) const {
    return Coroutine && Coroutine->IsSuspended && !Coroutine->WasCutOff &&
           Coroutine->Hop + 1 == Number;
  }

  auto operator<=>(const Hop &) const = default;
};

class HopOrder {
public:
  HopOrder(const TraceFile &File, const CallTable &Calls)
      : File(File), Calls(Calls) {}

  /// Whether the file has an earlier stretch that is not over yet.
  bool mustWait(Hop Next);
  /// The file has grown.
  void refresh() { Recorded.reset(); }

private:
  std::vector<Hop> listHops() const;

  const TraceFile &File;
  const CallTable &Calls;
  /// Sorted. It tells a late hop from a lost one, so it is made only when hops
  /// are first seen out of order.
  std::optional<std::vector<Hop>> Recorded;
};

} // namespace lstrace

#endif
