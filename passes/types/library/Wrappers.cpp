// The types that are shown as the one thing that they hold.
#include "types/library/Describers.h"

namespace lstrace::library {

static Result wrapper(Found Inner) {
  if (!Inner)
    return std::nullopt;
  return LibraryType{TypeKind::Wrapper, Inner.Type, Inner.Offset};
}

Result array(Record Type) {
  return wrapper(member(Type, {"_M_elems", "__elems_"}));
}

Result atomic(Record Type) {
  return wrapper(member(Type, {"_M_i", "_M_p", "_M_fp", "__a_value"}));
}

Result adaptor(Record Type) { return wrapper(member(Type, {"c"})); }

Result duration(Record Type) {
  return wrapper(member(Type, {"__r", "__rep_"}));
}

Result timePoint(Record Type) { return wrapper(member(Type, {"__d", "__d_"})); }

/// The pointer to its element or its node; or the iterator that it adapts.
Result iterator(Record Type) {
  if (Found Position = member(Type, {"_M_cur"}))
    return wrapper(Position);
  return wrapper(member(Type, {"current", "_M_current", "_M_node", "__current_",
                               "__i_", "__ptr_", "__node_"}));
}

Result weakPointer(Record Type) {
  return wrapper(member(Type, {"_M_ptr", "_M_head_impl", "__ptr_", "__value_"},
                        pointsToData));
}

Result owningPointer(Record Type) {
  Result Pointer = weakPointer(Type);
  if (Pointer)
    Pointer->OwnsPointee = true;
  return Pointer;
}

Result referenceWrapper(Record Type) {
  Found Target = member(Type, {"_M_data", "__f_"});
  if (!Target || !pointsToData(Target.Type) ||
      isVolatile(pointeeOf(Target.Type)))
    return wrapper(Target);
  Result One = contiguous(TypeKind::Referent, PartKind::Fixed, Target, Target);
  if (!One)
    return wrapper(Target);
  One->How.Limit = 1;
  return asView(One);
}

} // namespace lstrace::library
