// Describes this runtime's shared state to other processes.
#ifndef LSTRACE_RUNTIME_CONTRACT_H
#define LSTRACE_RUNTIME_CONTRACT_H

#include "format/Contract.h"

namespace lstrace::runtime {

/// Goes into each trace file, at DescriptorOffset.
extern constinit const format::Descriptor TheDescriptor;

} // namespace lstrace::runtime

#endif
