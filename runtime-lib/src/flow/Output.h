// Records what the program has printed.
#ifndef LSTRACE_RUNTIME_FLOW_OUTPUT_H
#define LSTRACE_RUNTIME_FLOW_OUTPUT_H

#include "flow/Characters.h"

#include <unistd.h>

namespace lstrace::runtime {

inline bool isRecorded(int Descriptor) {
  return Descriptor == STDOUT_FILENO || Descriptor == STDERR_FILENO;
}

/// Makes `output` events of text that can be read. Each byte has the label that
/// it has in the shadow. `Pointer` is the label of the pointer to the text.
void recordOutput(int Descriptor, Characters Text, size_t Length,
                  format::Label Pointer);

} // namespace lstrace::runtime

#endif
