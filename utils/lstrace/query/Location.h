// Where something is in the traced program's memory, exact to the bit.
#ifndef LSTRACE_QUERY_LOCATION_H
#define LSTRACE_QUERY_LOCATION_H

#include "reader/Details.h"

namespace lstrace {

/// The bits of an object, or of one of its members or elements.
struct Extent {
  static Extent at(uint64_t Address, const Type &Layout);
  static Extent ofLocal(const Call &Owner, const Variable &Local);
  /// What a store wrote. It is empty if the trace does not say.
  static Extent ofStore(const Event &From, const Store &Stored);
  /// The variable that a store's path starts from, if it wrote that variable's
  /// own bytes or the variable is a local.
  static Extent ofVariable(const Event &From, const Store &Stored);
  /// The memory that holds a new object after an event that `renewsMemory`.
  static Extent ofRenewal(const Event &From);

  explicit operator bool() const { return Bits; }
  uint64_t endBit() const { return FirstBit + Bits; }
  bool overlaps(const Extent &Other) const {
    return FirstBit < Other.endBit() && Other.FirstBit < endBit() &&
           HasAddress == Other.HasAddress &&
           (HasAddress || (Owner == Other.Owner && Local == Other.Local));
  }
  bool covers(const Extent &Other) const {
    return overlaps(Other) && FirstBit <= Other.FirstBit &&
           Other.endBit() <= endBit();
  }
  Extent part(const Member &Inner) const;

  /// Adds the steps from here to `Wanted`, if that is a part of the same shape.
  /// Otherwise it returns false, having added those to the least that holds it.
  bool findSteps(const Extent &Wanted, Path &Steps) const;

  /// Null for memory of no particular type.
  const Type *Layout = nullptr;
  /// From address 0; or, without an address, from the start of `Local`.
  uint64_t FirstBit = 0;
  uint64_t Bits = 0;
  bool HasAddress = false;
  bool IsBitField = false;
  /// Its name, if it is known to be a member.
  llvm::StringRef Name = {};
  /// If it is known to be in a local: that, and the number of its call.
  const Variable *Local = nullptr;
  uint64_t Owner = 0;
};

/// An extent, or something that it holds outside its own bits: an element of a
/// container, whose address a trace need not have.
struct Location {
  Location part(const PathStep &Step) const;
  Location part(PathRef Steps) const;
  /// Whether it lies beyond its holder, but in what that owns.
  bool isElement() const;
  /// Null if it is not known.
  const Type *layout() const;

  Extent Holder;
  Path Beyond = {};
};

} // namespace lstrace

#endif
