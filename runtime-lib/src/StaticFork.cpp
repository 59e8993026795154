// In liblstrace.a alone, for a static program that is linked with
// `--wrap=_Fork`. Like StaticLink.cpp, it brings in none of the recorder.
#include "format/HookOffsets.h"

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" {

[[gnu::weak]] void LSTRACE_HOOK(before_fork)();
[[gnu::weak]] void LSTRACE_HOOK(after_fork)();
int __real__Fork();

[[gnu::weak]] int __wrap__Fork() {
  if (!LSTRACE_HOOK(before_fork))
    return __real__Fork();
  LSTRACE_HOOK(before_fork)();
  int Child = __real__Fork();
  LSTRACE_HOOK(after_fork)();
  return Child;
}
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)
