// Copies text that is no part of a value: a label, or a type's name.
#ifndef LSTRACE_RUNTIME_VALUES_CONTENTS_H
#define LSTRACE_RUNTIME_VALUES_CONTENTS_H

#include "format/CaptureHooks.h"

namespace lstrace::runtime {

/// Appends the text, up to its NUL or to MaxValueSize, as a capture.
void captureText(uintptr_t Address);

} // namespace lstrace::runtime

#endif
