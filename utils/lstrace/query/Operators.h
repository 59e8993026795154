// What a condition's operators do with values. A result that cannot be told
// from what was recorded is nothing.
#ifndef LSTRACE_QUERY_OPERATORS_H
#define LSTRACE_QUERY_OPERATORS_H

#include "values/Value.h"

#include <compare>
#include <optional>

namespace lstrace {

/// An Integer or a Real, for whatever C counts as a number.
std::optional<Value> asNumber(const Value &Held);
double toDouble(const Value &Number);

std::optional<std::partial_ordering> order(const Value &A, const Value &B);

enum class Arithmetic : uint8_t {
  Add,
  Subtract,
  Multiply,
  Divide,
  Remainder,
  BitAnd,
  BitOr,
  BitXor,
  ShiftLeft,
  ShiftRight,
};

/// Integers do not wrap.
std::optional<Value> compute(Arithmetic Does, const Value &A, const Value &B);

/// A substring of a string, an element of an array, or a key of a map.
std::optional<bool> contains(const Value &Whole, const Value &Part);
/// Of a string or a container.
std::optional<Value> sizeOf(const Value &Whole);

} // namespace lstrace

#endif
