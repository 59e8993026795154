// Says how to capture a value of some type. The early pass makes it from the
// debug info, and gives it to markers and hooks as a constant. The late pass
// compiles each one that is still in use into a format::TypeLayout.
#ifndef LSTRACE_PASSES_VALUEDESCRIPTION_H
#define LSTRACE_PASSES_VALUEDESCRIPTION_H

#include "Formula.h"

#include <optional>
#include <string>

namespace llvm {
class Constant;
class Module;
class Value;
} // namespace llvm

namespace lstrace {

/// Where a container's elements are. format::ContainerKind says what the
/// formulas mean.
struct ContainerDescription {
  format::ContainerShape Shape;
  Formula First, Count;
  /// What `LocateSlot` gives.
  Formula SlotAddress, InRow = 1;

  static auto fields(auto &C) {
    auto &S = C.Shape;
    return std::tie(S.ElementSize, S.OwnSize, S.Anchor, S.Next, S.Previous,
                    S.Parent, S.Element, S.Kind, S.IsView, S.IsText, C.First,
                    C.Count, C.SlotAddress, C.InRow);
  }
};

/// The fields mean what those of format::TypeLayout do.
struct ValueDescription {
  struct Part {
    format::PartPlace Place;
    ContainerDescription Container = {};
    /// A container's element. Or, for a choice, its whole object for each
    /// index, and last for any other index.
    std::vector<ValueDescription> Nested = {};

    static auto fields(auto &P) {
      return std::tie(P.Place.Kind, P.Place.Offset, P.Place.Size,
                      P.Place.Anchor, P.Place.Detail, P.Container, P.Nested);
    }
  };

  std::vector<uint8_t> Shown;
  std::vector<Part> Parts = {};
  std::vector<ValueDescription> Subclasses = {};
  uint32_t VtableHash = 0;
  bool IsPointerWithPointee = false;

  static auto fields(auto &V) {
    return std::tie(V.Shown, V.Parts, V.Subclasses, V.VtableHash,
                    V.IsPointerWithPointee);
  }

  /// Whether copying all of the bytes will do.
  bool isPlain() const;
  /// How many hashes a shadow of the value has.
  unsigned hashCount() const;
};
using PartDescription = ValueDescription::Part;

/// A null pointer for a plain value.
llvm::Constant *constantFor(const ValueDescription &Described, llvm::Module &M);
/// Nothing unless constantFor has made that pointer, and it is not null.
std::optional<ValueDescription> descriptionIn(const llvm::Value &Pointer);

} // namespace lstrace

#endif
