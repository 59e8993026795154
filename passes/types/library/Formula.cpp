#include "types/library/Formula.h"

using namespace llvm;

namespace lstrace::library {

static Result computed(TypeKind Kind, PartKind Shape, const DIType *Element,
                       Found Written, ArrayRef<Formula> Formulas) {
  Result Made = container(Kind, Shape, Element, Written, {});
  if (Made)
    for (const Formula &Each : Formulas)
      append_range(Made->Formulas, Each.Nodes);
  return Made;
}

Result computedRow(TypeKind Kind, const DIType *Element, Found Written,
                   const Formula &First, const Formula &Count) {
  return computed(Kind, PartKind::ComputedRow, Element, Written,
                  {Count, First});
}

Result computedSlots(TypeKind Kind, const DIType *Element, Found Written,
                     const Formula &Count, const Formula &Slots,
                     const Formula &Address) {
  return computed(Kind, PartKind::ComputedSlots, Element, Written,
                  {Count, Slots, Address});
}

} // namespace lstrace::library
