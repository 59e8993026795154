// The parts of a type that a path can name. The plugin lists them, and the
// runtime uses the list to record only the part that a call has changed.
#ifndef LSTRACE_FORMAT_OUTLINE_H
#define LSTRACE_FORMAT_OUTLINE_H

#include <stdint.h>

namespace lstrace::format {

/// A node in the tree of the parts of a type that a path can name. When a call
/// changes an object that it was handed, only the smallest node that holds the
/// whole change is shown, and so only that node is recorded.
struct Outline {
  enum Kind : uint16_t {
    Scalar,    ///< Its old value is shown too.
    CharArray, ///< What follows its NUL matters only as far as it has changed.
    Whole,     ///< Any other part that a path does not go into.
    Struct,    ///< Its members follow it.
    Array,     ///< Its first element follows it.
  };
  Kind Is = Whole;
  /// From the start of the node that it is in.
  uint16_t FirstBit = 0;
  uint16_t Bits = 0;
  /// This many entries after it are nested in it.
  uint16_t Nested = 0;

  const Outline *next() const { return this + 1 + Nested; }
};

} // namespace lstrace::format

#endif
