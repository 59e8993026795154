// The hooks that copy a value from memory, and the data they take.
#ifndef LSTRACE_FORMAT_CAPTUREHOOKS_H
#define LSTRACE_FORMAT_CAPTUREHOOKS_H

#include "format/Hooks.h"
#include "format/ValueParts.h"

namespace lstrace::format {

#pragma GCC visibility push(default)
extern "C" {

/// `capture` takes memory that is surely readable. `Parts` may be null.
void LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                           const ValuePart *Parts);
void LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                  const ValuePart *Parts);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
