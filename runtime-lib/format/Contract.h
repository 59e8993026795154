// The descriptor in a trace's header. It names the state that the runtime
// shares through the file, so that a tool needs no offsets of its own.
// docs/reference/contract.md explains it.
#ifndef LSTRACE_FORMAT_CONTRACT_H
#define LSTRACE_FORMAT_CONTRACT_H

#include <stdint.h>

namespace lstrace::format {

inline constexpr uint32_t DescriptorOffset = 1024;
inline constexpr uint32_t DescriptorMagic = 0x43534544; // "DESC"
/// Changes with the meaning of an entry; not when one is added or a field
/// moves.
inline constexpr uint32_t ContractVersion = 1;

/// A field's offset and width, or a constant, whose width is 0.
struct DescriptorEntry {
  char Name[40];
  uint32_t Value;
  uint32_t Width;
};

struct Descriptor {
  uint32_t Magic;
  uint32_t Version;
  /// The rest have empty names.
  DescriptorEntry Entries[63];
};

} // namespace lstrace::format

#endif
