// Records what the program has printed.
#ifndef LSTRACE_RUNTIME_FLOW_OUTPUT_H
#define LSTRACE_RUNTIME_FLOW_OUTPUT_H

#include "format/Evidence.h"

#include <stddef.h>

namespace lstrace::runtime {

/// Makes `output` events of text that can be read. Each byte has the label that
/// it has in the shadow.
void recordOutput(format::Stream To, const void *Text, size_t Size);

} // namespace lstrace::runtime

#endif
