// An atomic access takes a short lock, so that its label is that of its value.
#ifndef LSTRACE_RUNTIME_FLOW_ATOMICS_H
#define LSTRACE_RUNTIME_FLOW_ATOMICS_H

#include "format/Flow.h"

#include <stddef.h>

namespace lstrace::runtime {

/// The step of `hits++` is made after the library's function has returned.
/// Returns false, and does nothing, unless such a function has just written at
/// `Address`. `Located` and `Chosen` are FlowSources.
bool appendAtomicStep(const void *Address, size_t Size, format::FlowTag Tag,
                      uint64_t Located, uint64_t Chosen);

} // namespace lstrace::runtime

#endif
