// LSTRACE_OPTIONS.
#ifndef LSTRACE_RUNTIME_OPTIONS_H
#define LSTRACE_RUNTIME_OPTIONS_H

#include "Text.h"
#include "format/Layout.h"

namespace lstrace::runtime {

enum class Reads : uint8_t { Direct, Kernel };
enum class Keep : uint8_t { Always, Failure };

struct Options {
  Text Output = "%e.%p.lstrace";
  format::Mode Mode = format::Mode::Ring;
  uint64_t Size = 64 << 20;
  format::Clock Clock = format::Clock::Calls;
  uint32_t Contents = 256;
  Text Active;
  runtime::Reads Reads = Reads::Direct;
  runtime::Keep Keep = Keep::Always;
  bool Help = false;
};

/// Warns of each bad setting, and keeps its default. The result points into
/// `Settings`.
Options parseOptions(Text Settings);

/// The process's own options, copied, as programs overwrite their environment.
Options optionsFromEnvironment();

} // namespace lstrace::runtime

#endif
