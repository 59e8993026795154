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

} // namespace

/// The tightest of a few tries, as any one may be preempted.
ClockCalibration::Sample ClockCalibration::takeSample(int Clock) {
  Sample Best = {0, 0};
  uint64_t Tightest = UINT64_MAX;
  for (int Try = 0; Try < 4; ++Try) {
    uint64_t Before = readTicks();
    uint64_t Nanos = nanosOf(Clock);
    uint64_t Spread = readTicks() - Before;
    if (Spread < Tightest) {
      Tightest = Spread;
      Best = {Before + Spread / 2, Nanos};
    }
  }
  return Best;
}

void ClockCalibration::start() {
  RateStart = takeSample(CLOCK_BOOTTIME);
  Start = takeSample(CLOCK_MONOTONIC);
  StartWallNanos = nanosOf(CLOCK_REALTIME);
}

void ClockCalibration::describe(format::FileHeader &Header) {
  Header.StartTicks = Start.Ticks;
  Header.StartNanos = Start.Nanos;
  Header.StartWallNanos = StartWallNanos;
  refine(Header);
}

void ClockCalibration::refine(format::FileHeader &Header) {
  if ((readTicks() - RateStart.Ticks) / 2 <= loadAcquire(Header.MeasuredTicks))
    return;
  Sample Now = takeSample(CLOCK_BOOTTIME);
  uint64_t Measured = Now.Ticks - RateStart.Ticks;
  uint64_t Ticks = Measured, Nanos = Now.Nanos - RateStart.Nanos;
  // In integers, so that the program's floating-point flags stay as they are.
  while (Nanos >> 32) {
    Nanos /= 2;
    Ticks /= 2;
  }
  uint64_t Rate = (Nanos << 32) / max<uint64_t>(Ticks, 1);
  // A counter that a sleep has stopped or reset gives a very different one. A
  // slow counter's first few ticks say too little to tell that by.
  constexpr uint64_t TicksToTrust = 1 << 16;
  if (uint64_t Known = loadAcquire(Header.NanosPerTick);
      loadAcquire(Header.MeasuredTicks) > TicksToTrust &&
      max(Rate, Known) - min(Rate, Known) > Known / 16)
    return;
  storeRelease(Header.MeasuredTicks, Measured);
  storeRelease(Header.NanosPerTick, Rate);
}

} // namespace lstrace::runtime
