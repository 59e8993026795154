// How much libc's functions write into a buffer. A pointer's type tells only of
// the first element.
#ifndef LSTRACE_PASSES_ANALYSIS_BUFFERWRITES_H
#define LSTRACE_PASSES_ANALYSIS_BUFFERWRITES_H

#include "analysis/ModuleIndex.h"

namespace lstrace {

/// Its numbers are those of the call's arguments.
struct BufferWrite {
  enum Measure : uint8_t {
    Bytes,        ///< `Room` bytes.
    Elements,     ///< `Room` elements, each of `Stride` bytes.
    BytesRead,    ///< As many bytes as the result says, but at most `Room`.
    ElementsRead, ///< As many elements as the result says.
    Printed,      ///< As BytesRead, and a NUL.
    Text,         ///< Up to a NUL, unless the result is a null pointer.
  };
  static constexpr unsigned None = ~0U;

  Measure By;
  unsigned Buffer;
  unsigned Room = None;
  unsigned Stride = None;
};

/// Nothing for any other function, or for a call that does not fit it.
std::optional<BufferWrite> bufferWriteOf(const Callee &Called,
                                         const llvm::CallBase &Call);

/// The most bytes that the call may write, if that is a constant.
std::optional<uint64_t> constantRoomOf(const BufferWrite &Write,
                                       const llvm::CallBase &Call);

} // namespace lstrace

#endif
