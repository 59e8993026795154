// Turns a trace's ticks into nanoseconds.
#ifndef LSTRACE_READER_TICKCLOCK_H
#define LSTRACE_READER_TICKCLOCK_H

#include "format/Layout.h"

namespace lstrace {

class TickClock {
public:
  TickClock() = default;
  explicit TickClock(const format::FileHeader &Header)
      : StartTicks(Header.StartTicks), StartNanos(Header.StartNanos),
        StartWallNanos(Header.StartWallNanos),
        NanosPerTick(Header.NanosPerTick), MeasuredTicks(Header.MeasuredTicks) {
  }

  uint64_t timeAt(uint64_t Ticks) const {
    __int128 Elapsed = static_cast<int64_t>(Ticks - StartTicks);
    return StartNanos + uint64_t(Elapsed * NanosPerTick >> 32);
  }

  /// Processes on one machine count the same ticks, but each estimates their
  /// rate for itself, which would put their events out of order. Returns
  /// whether a process that started later counted these, and learns from it.
  bool absorb(const TickClock &Later) {
    constexpr __int128 SlackNanos = 1'000'000;
    uint64_t Ticks = Later.StartTicks - StartTicks;
    __int128 Nanos = Later.StartWallNanos - StartWallNanos;
    __int128 Error = Nanos - int64_t(timeAt(Later.StartTicks) - StartNanos);
    if (!MeasuredTicks || !Later.MeasuredTicks ||
        (Error < 0 ? -Error : Error) > Nanos / 50 + SlackNanos)
      return false;
    if (Later.MeasuredTicks > MeasuredTicks) {
      NanosPerTick = Later.NanosPerTick;
      MeasuredTicks = Later.MeasuredTicks;
    }
    if (int64_t(Ticks) > 0 && Ticks > MeasuredTicks) {
      NanosPerTick = (Nanos << 32) / Ticks;
      MeasuredTicks = Ticks;
    }
    return true;
  }

private:
  uint64_t StartTicks = 0;
  uint64_t StartNanos = 0;
  uint64_t StartWallNanos = 0;
  uint64_t NanosPerTick = 0;
  /// 0 in format 1, whose traces keep their own clocks.
  uint64_t MeasuredTicks = 0;
};

} // namespace lstrace

#endif
