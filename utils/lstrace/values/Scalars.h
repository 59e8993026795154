// Decodes the values that have no parts.
#ifndef LSTRACE_VALUES_SCALARS_H
#define LSTRACE_VALUES_SCALARS_H

#include "values/Types.h"
#include "values/Value.h"

namespace lstrace {

/// `Bytes` are all of the scalar's. For a bit-field, they are those that it
/// overlaps, and it has `BitSize` bits from `BitOffset`.
Value decodeScalar(const Type &Layout, llvm::ArrayRef<uint8_t> Bytes,
                   unsigned BitOffset = 0, unsigned BitSize = 0);

/// Units of 2 and 4 bytes are converted to UTF-8. If the text `IsCut`, half a
/// character at its end is dropped.
Value decodeText(llvm::ArrayRef<uint8_t> Bytes, uint64_t UnitSize, bool IsCut);

/// The name of a function, or of a vtable's class, as the source has it.
std::string decodeSymbol(llvm::StringRef Symbol);

/// How many of a scalar's bytes are not padding.
inline uint64_t significantSize(const Type &Scalar) {
  constexpr uint64_t X87Size = 10;
  return Scalar.Kind == TypeKind::X87Float ? std::min(Scalar.Size, X87Size)
                                           : Scalar.Size;
}

} // namespace lstrace

#endif
