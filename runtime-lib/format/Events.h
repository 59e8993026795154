// The kinds of event and their properties, made from Events.def.
#ifndef LSTRACE_FORMAT_EVENTS_H
#define LSTRACE_FORMAT_EVENTS_H

#include <array>
#include <cstdint>

namespace lstrace::format {

/// A later release may write codes that are not here.
enum class EventKind : uint8_t {
#define LSTRACE_EVENT(Kind, Code, Name, Fields, Properties) Kind = (Code),
#include "format/Events.def"
};

enum EventProperty : uint16_t {
  /// On its thread's stack. A coroutine is pushed again at each resumption.
  PushesCall = 1 << 0,
  PopsCall = 1 << 1,
  EndsCall = 1 << 2,
  /// It follows a coroutine's suspension, on whichever thread that was.
  IsHop = 1 << 3,
  /// Its record has ticks with `clock=calls`, or with either clock.
  IsTimedWithCalls = 1 << 4,
  IsAlwaysTimed = 1 << 5,
  IsStore = 1 << 6,
  /// Its site's `Variable` counts.
  HasVariable = 1 << 7,
  /// Its second field is a VariableId.
  HasTarget = 1 << 8,
  HasException = 1 << 9,
  /// It tells the reader something, and is never shown.
  IsHidden = 1 << 10,
  /// The reader makes it. No site is of this kind.
  IsInferred = 1 << 11,
};

struct EventTraits {
  /// Null for a code that this release does not know.
  const char *Name = nullptr;
  uint8_t LeastFields = 0;
  uint16_t Properties = IsHidden;
};

inline constexpr std::array<EventTraits, 256> TraitsByCode = [] {
  std::array<EventTraits, 256> All;
#define LSTRACE_EVENT(Kind, Code, Name, Fields, Properties)                    \
  All[Code] = {Name, Fields, Properties};
#include "format/Events.def"
  return All;
}();

constexpr const EventTraits &traitsOf(EventKind Kind) {
  return TraitsByCode[uint8_t(Kind)];
}

/// Whether the kind has any of the properties.
constexpr bool has(EventKind Kind, unsigned Properties) {
  return traitsOf(Kind).Properties & Properties;
}

} // namespace lstrace::format

#endif
