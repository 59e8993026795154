// Copies text that is no part of a value: a label, or a type's name.
#ifndef LSTRACE_RUNTIME_VALUES_CONTENTS_H
#define LSTRACE_RUNTIME_VALUES_CONTENTS_H

#include "format/CaptureHooks.h"

namespace lstrace::runtime {

/// Appends the text up to its NUL or to `Limit`, as pieces of that kind.
void captureText(format::Builtin Kind, uintptr_t Address, size_t Limit,
                 bool WithNul);

} // namespace lstrace::runtime

#endif
