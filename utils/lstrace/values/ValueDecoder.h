// Decodes an object's bytes by its type.
#ifndef LSTRACE_VALUES_VALUEDECODER_H
#define LSTRACE_VALUES_VALUEDECODER_H

#include "values/Captures.h"
#include "values/Types.h"
#include "values/Value.h"

namespace lstrace {

/// A number of one or two bytes, which may hold the fill by chance.
bool isShortNumber(const Type &Layout);

/// For a part that lies past the bytes that were copied.
inline Value beyond(Memory From) {
  return Value::unknown(From.EndsUnreadable ? Value::Unreadable
                                            : Value::NotCopied);
}

/// Serves for one value.
class ValueDecoder {
public:
  /// `Captured` has the contents of containers, and may be null. A short
  /// member that holds the fill is taken for unset only beside more of the
  /// fill, unless `ShortNumbersMayBeUnset`.
  ValueDecoder(const Capture *Captured, bool MayBeUnset,
               bool ShortNumbersMayBeUnset = false)
      : Captured(Captured), MayBeUnset(MayBeUnset),
        ShortNumbersMayBeUnset(ShortNumbersMayBeUnset) {}

  /// `Size` is the object's, which differs from the type's for a VLA.
  Value decode(const Type &Layout, Memory From, uint64_t Size);
  /// `From` starts where the object that holds the member does.
  Value decode(const Member &Part, Memory From);
  /// The text behind a `const char *`.
  Value decodeCString(uint64_t Address, uint64_t UnitSize = 1) const;

private:
  bool isUnset(llvm::ArrayRef<uint8_t> Bytes) const;
  bool mayBeUnset(const Type &Record, const Member &Part, Memory From) const;
  void addMembers(Value &Record, const Type &Layout, Memory From);
  Value decodeArray(const Type &Element, uint64_t Stride, uint64_t Count,
                    Memory From);
  Value decodeCharArray(uint64_t UnitSize, uint64_t Size, Memory From) const;
  Value decodeOptional(const Type &Layout, Memory From);
  Value decodeVariant(const Type &Layout, Memory From);
  Value decodeTuple(const Type &Layout, Memory From);
  Value decodeLeaf(const Type &Layout, Memory From) const;
  /// Up to the first byte that the runtime left out.
  Memory copied(Memory From) const;
  llvm::StringRef symbolAt(Memory From) const;
  std::string nameAt(Memory From) const;

  // In Containers.cpp.
  Value decodeBits(uint64_t Count, Memory From);
  Value decodeContainer(const Type &Layout, Memory From);
  Value decodeElements(const Type &Layout, const Elements &Found);
  Value decodeByExtent(const Type &Layout, Memory From);

  const Capture *Captured;
  bool MayBeUnset;
  bool ShortNumbersMayBeUnset;
  /// Unions and views can describe the same bytes any number of times.
  uint64_t PartsLeft = 1 << 20;
};

} // namespace lstrace

#endif
