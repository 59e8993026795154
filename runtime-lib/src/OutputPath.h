// Names and creates the files that the runtime writes.
#ifndef LSTRACE_RUNTIME_OUTPUTPATH_H
#define LSTRACE_RUNTIME_OUTPUTPATH_H

#include "Text.h"

#include <linux/limits.h>

namespace lstrace::runtime {

using Path = TextBuffer<PATH_MAX>;

Text programName();
/// NUL-terminated. One thread at a time may ask.
Text hostName();
void appendWorkingDirectory(Path &To);

/// Appends `Pattern` with its %e, %p and %h filled in. A forked child's name
/// gets its id even if the pattern has no %p.
void expandPattern(Text Pattern, uint32_t Process, bool IsForked, Path &To);

/// Creates a file that only its owner can read, and moves aside any that has
/// its name. Returns a descriptor, or an errno value negated.
int createPrivateFile(const char *Name);

} // namespace lstrace::runtime

#endif
