// The hooks that find changes from elsewhere, and the data they take.
#ifndef LSTRACE_FORMAT_WATCHHOOKS_H
#define LSTRACE_FORMAT_WATCHHOOKS_H

#include "format/CaptureHooks.h"
#include "format/Outline.h"

namespace lstrace::format {

/// What a snapshot is compared by.
enum class Comparison : uint8_t {
  /// If that is unchanged but was cut short, the change is a "perhaps".
  Value,
  /// The callee can change the contents only together with these.
  OwnBytes,
  /// As Value, but the object owns memory that is never compared.
  ValueOrUnseen,
  /// These two are for a local, whose watch records the changes that can be
  /// seen.
  /// They give only the "perhaps" of Value and of ValueOrUnseen.
  OnlyCut,
  OnlyUnseen,
};

/// A variable that can change from elsewhere. In the frame, it is followed by
/// the last recorded bytes, padded to 8, and then by a hash for each of its
/// parts.
struct Watch {
  /// The watched variable that was declared before it, and is still alive.
  Watch *Outer;
  const uint8_t *Address;
  uint64_t Size;
  const TypeLayout *Layout;
  union {
    Watch *NextChanged;
    /// For a snapshot. Null for a scalar.
    const Outline *Shape;
  };
  uint32_t Variable;
  uint16_t ComparedSize;
  /// A store to an element has been recorded since the hashes were made.
  uint8_t IsStale;
  /// For a snapshot.
  Comparison Compares;
};

/// How a watch begins.
enum class WatchStart : uint32_t { Unset, AsItIs };
/// The watch hook's `Options` are a VariableId, and a WatchStart from this bit.
inline constexpr unsigned WatchStartShift = 31;

#pragma GCC visibility push(default)
extern "C" {

void LSTRACE_HOOK(watch)(Watch *Entry, Watch *Outer, void *Address,
                         uint64_t Size, uint32_t Options,
                         const TypeLayout *Layout);
/// Notes a write that has been recorded already.
void LSTRACE_HOOK(refresh)(Watch *Entry, const void *Written, uint64_t Size);
/// Brings stale hashes up to date, before something else can change the value.
void LSTRACE_HOOK(settle)(Watch *Entry);
/// Records a change, if there is one in those bytes.
void LSTRACE_HOOK(check)(Cell *Site, Watch *Entry, uint32_t Offset,
                         uint32_t Size);
/// Checks `Innermost` and those outside it. Bit N of `Skipped` passes over the
/// one that is N steps out.
void LSTRACE_HOOK(check_all)(Cell *Site, Watch *Innermost, uint64_t Skipped);
/// Records an alias, if `Target` is in one of those variables.
void LSTRACE_HOOK(alias)(Cell *Site, const Watch *Innermost,
                         const void *Target);

/// Remembers a place that is about to be handed to a call. It may be wild.
/// `How` is a Comparison.
void LSTRACE_HOOK(snapshot)(Watch *Entry, const void *Address, uint64_t Size,
                            uint32_t How, const TypeLayout *Layout,
                            const Outline *Shape);
/// If the place has changed, captures it and returns 1. The event must follow.
uint32_t LSTRACE_HOOK(capture_change)(Watch *Entry);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
