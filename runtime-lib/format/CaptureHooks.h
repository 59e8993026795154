// The hooks that copy a value from memory, and the data they take.
#ifndef LSTRACE_FORMAT_CAPTUREHOOKS_H
#define LSTRACE_FORMAT_CAPTUREHOOKS_H

#include "format/Hooks.h"
#include "format/ValueParts.h"

namespace lstrace::format {

#pragma GCC visibility push(default)
extern "C" {

/// `capture` takes memory that is surely readable. `Parts` may be null. Each
/// returns the position of a record that holds the whole capture, or else 0.
Token LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                            const ValuePart *Parts);
Token LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                   const ValuePart *Parts);
/// For a value that nothing has written since the capture that gave `Earlier`.
void LSTRACE_HOOK(capture_again)(const void *Object, uint64_t Size,
                                 const ValuePart *Parts, Token Earlier);
/// The bytes of a text that libc has just written, with its NUL; 0 for null.
uint64_t LSTRACE_HOOK(text_size)(const char *Text);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
