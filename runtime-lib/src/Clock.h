// Relates the tick counter to the system's clocks, in the file's header.
#ifndef LSTRACE_RUNTIME_CLOCK_H
#define LSTRACE_RUNTIME_CLOCK_H

#include "format/Layout.h"

namespace lstrace::runtime {

class ClockCalibration {
public:
  /// Takes the first sample. A forked child keeps its parent's.
  void start();
  void describe(format::FileHeader &Header);
  /// Measures the ticks' rate again, if that would be much more precise.
  void refine(format::FileHeader &Header);

private:
  struct Sample {
    uint64_t Ticks = 0;
    uint64_t Nanos = 0;
  };
  static Sample takeSample(int Clock);

  Sample Start;
  uint64_t StartWallNanos = 0;
  /// By CLOCK_BOOTTIME, which like the ticks goes on while the machine sleeps.
  Sample RateStart;
};

} // namespace lstrace::runtime

#endif
