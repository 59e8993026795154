// The hooks that find changes from elsewhere, and the data they take.
#ifndef LSTRACE_FORMAT_WATCHHOOKS_H
#define LSTRACE_FORMAT_WATCHHOOKS_H

#include "format/CaptureHooks.h"

namespace lstrace::format {

/// A variable that can change from elsewhere. In the frame, it is followed by
/// the last recorded bytes, padded to 8, and then by a hash for each container.
struct Watch {
  /// The watched variable that was declared before it, and is still alive.
  Watch *Outer;
  uint8_t *Address;
  uint64_t Size;
  const Follow *Containers;
  Watch *NextChanged;
  uint32_t Variable;
  uint32_t ComparedSize;
};

/// How a watch begins.
enum class WatchStart : uint32_t { Unset, AsItIs };
/// The watch hook's `Options` are a VariableId, and a WatchStart from this bit.
inline constexpr unsigned WatchStartShift = 31;

#pragma GCC visibility push(default)
extern "C" {

void LSTRACE_HOOK(watch)(Watch *Entry, Watch *Outer, void *Address,
                         uint64_t Size, uint32_t Options,
                         const Follow *Containers);
/// Notes a write that has been recorded already.
void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size);
/// Records a change, if there is one in those bytes.
void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size);
/// Checks `Innermost` and those outside it. Bit N of `Skipped` passes over the
/// one that is N steps out.
void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped);
/// Records an alias, if `Target` is in one of those variables.
void LSTRACE_HOOK(alias)(Cell *Site, const Watch *Innermost,
                         const void *Target);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
