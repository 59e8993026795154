// Makes a change from elsewhere a step, in a program that records flow.
#ifndef LSTRACE_RUNTIME_FLOW_CHANGES_H
#define LSTRACE_RUNTIME_FLOW_CHANGES_H

#include "flow/Shadow.h"
#include "format/TypeLayout.h"

namespace lstrace::runtime {

void appendChangeStep(const void *Address, const uint8_t *Before, size_t Size,
                      const format::TypeLayout *Layout);

/// Call it once for each change that is recorded. `Before` has the bytes as
/// they were; it is null if they are not known.
inline void noteChangeForFlow(const void *Address, const uint8_t *Before,
                              size_t Size,
                              const format::TypeLayout *Layout = nullptr) {
  if (Shadow::isInUse())
    appendChangeStep(Address, Before, Size, Layout);
}

} // namespace lstrace::runtime

#endif
