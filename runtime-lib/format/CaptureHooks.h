// The hooks that copy a value from memory, and the data they take.
#ifndef LSTRACE_FORMAT_CAPTUREHOOKS_H
#define LSTRACE_FORMAT_CAPTUREHOOKS_H

#include "format/Extent.h"
#include "format/Hooks.h"

namespace lstrace::format {

/// One container in an object. A list of them ends at one of `Size` 0.
struct ValuePart {
  static constexpr uint32_t Unguarded = UINT32_MAX;

  ExtentRule Extent;
  uint32_t Offset = 0;
  uint32_t Size = 0;
  /// The offset of the flag of the std::optional that holds it.
  uint32_t Guard = Unguarded;
  /// This many entries after it are the list for each of its elements.
  uint32_t Nested = 0;
  /// A view's value does not change with the memory that it looks at.
  uint32_t IsView = 0;
};

using Follow = ValuePart;

#pragma GCC visibility push(default)
extern "C" {

/// `capture` takes memory that is surely readable. `Containers` may be null.
void LSTRACE_HOOK(capture)(const void *Object, uint64_t Size,
                           const ValuePart *Containers);
void LSTRACE_HOOK(capture_unsure)(const void *Object, uint64_t Size,
                                  const ValuePart *Containers);
void LSTRACE_HOOK(capture_type_name)(const void *TypeInfo);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
