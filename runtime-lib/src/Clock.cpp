#include "Clock.h"

#include "System.h"

#include <time.h>

namespace lstrace::runtime {
namespace {

uint64_t nanosOf(clockid_t Clock) {
  timespec Now = {0, 0};
  systemCall(SYS_clock_gettime, Clock, &Now);
  return uint64_t(Now.tv_sec) * 1'000'000'000 + Now.tv_nsec;
}

struct Sample {
  uint64_t Ticks;
  uint64_t Nanos;
};

/// The tightest of a few tries, as any one may be preempted.
Sample takeSample() {
  Sample Best = {0, 0};
  uint64_t Tightest = UINT64_MAX;
  for (int Try = 0; Try < 4; ++Try) {
    uint64_t Before = readTicks();
    uint64_t Nanos = nanosOf(CLOCK_MONOTONIC);
    uint64_t Spread = readTicks() - Before;
    if (Spread < Tightest) {
      Tightest = Spread;
      Best = {Before + Spread / 2, Nanos};
    }
  }
  return Best;
}

} // namespace

void ClockCalibration::start() {
  Sample First = takeSample();
  StartTicks = First.Ticks;
  StartNanos = First.Nanos;
  StartWallNanos = nanosOf(CLOCK_REALTIME);
}

void ClockCalibration::describe(format::FileHeader &Header) {
  Header.StartTicks = StartTicks;
  Header.StartNanos = StartNanos;
  Header.StartWallNanos = StartWallNanos;
  MeasuredOver = 0;
  refine(Header);
}

void ClockCalibration::refine(format::FileHeader &Header) {
  if ((readTicks() - StartTicks) / 2 <= loadAcquire(MeasuredOver))
    return;
  Sample Now = takeSample();
  uint64_t Ticks = Now.Ticks - StartTicks;
  uint64_t Nanos = Now.Nanos - StartNanos;
  storeRelease(MeasuredOver, Ticks);
  // In integers, so that the program's floating-point flags stay as they are.
  while (Nanos >> 32) {
    Nanos /= 2;
    Ticks /= 2;
  }
  storeRelease(Header.NanosPerTick, (Nanos << 32) / max<uint64_t>(Ticks, 1));
}

} // namespace lstrace::runtime
