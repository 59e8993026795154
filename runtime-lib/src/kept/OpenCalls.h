// Starts a chunk with copies of the enter records of its thread's open calls,
// so that they are known after the ring has wrapped.
#ifndef LSTRACE_RUNTIME_KEPT_OPENCALLS_H
#define LSTRACE_RUNTIME_KEPT_OPENCALLS_H

#include "format/Records.h"

namespace lstrace::runtime {

/// The most that is copied: 256 calls of the largest kind.
inline constexpr uint32_t MaxRestatedSize = 16 << 10;

inline uint32_t sizeOf(const format::RestatedCall &Call) {
  return sizeof Call.Call + format::recordSize(Call.Header);
}

/// The calls at the start of a chunk, from the innermost on.
class RestatedCalls {
public:
  struct Iterator {
    const char *At;

    const format::RestatedCall &operator*() const {
      return *reinterpret_cast<const format::RestatedCall *>(At);
    }
    void operator++() { At += sizeOf(**this); }
    bool operator==(const Iterator &) const = default;
  };

  RestatedCalls() = default;
  explicit RestatedCalls(const format::ChunkHeader &Chunk)
      : First{reinterpret_cast<const char *>(&Chunk + 1)},
        Last{reinterpret_cast<const char *>(&Chunk) +
             (Chunk.Kept ? Chunk.Kept : Chunk.Start)} {}

  Iterator begin() const { return First; }
  Iterator end() const { return Last; }
  /// Leaves out those up to `Call`, if it is among them, and returns that.
  const format::RestatedCall *dropThrough(format::Token Call) {
    for (const format::RestatedCall &Each : *this)
      if (Each.Call == Call) {
        First = {reinterpret_cast<const char *>(&Each) + sizeOf(Each)};
        return &Each;
      }
    return nullptr;
  }

private:
  Iterator First = {}, Last = {};
};

/// Sets `To`'s `Current`, `Start` and `Used`. `From`, the chunk before it, may
/// be null. If the calls take more than `Budget` bytes, the innermost and the
/// outermost are kept.
void restateOpenCalls(format::ChunkHeader &To, uint32_t Budget,
                      const format::ChunkHeader *From, format::Token Current);

} // namespace lstrace::runtime

#endif
