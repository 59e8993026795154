// The types that are shown as the one thing that they hold.
#include "types/library/Describers.h"

namespace lstrace::library {

static Result wrapper(Found Inner) {
  if (!Inner)
    return std::nullopt;
  return LibraryType{TypeKind::Wrapper, Inner.Type, Inner.Offset};
}

Result array(Record Type) {
  // libc++ gives an empty one room for an element.
  if (numberArgumentOf(Type) == 0)
    return LibraryType{TypeKind::Tuple};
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

Result path(Record Type) {
  return wrapper(member(Type, {"_M_pathname", "__pn_"}));
}

static Result withRemark(Result Pointer, PartKind Kind, uint32_t Detail = 0) {
  if (Pointer)
    Pointer->Remark = {.Kind = Kind, .Detail = Detail};
  return Pointer;
}

/// The pointer that is null while it is empty, with the target's name as its
/// text.
Result function(Record Type) {
  Found Manager = member(Type, {"_M_manager"}, isPointer),
        Target = member(Type, {"_M_functor"});
  if (Manager && Target && Target.Offset < Manager.Offset)
    return withRemark(wrapper(Manager), PartKind::ManagedTarget,
                      Manager.Offset - Target.Offset);
  return withRemark(wrapper(member(Type, {"__f_"}, pointsToData)),
                    PartKind::VirtualTarget);
}

/// The name of the function that manages the value says what its type is.
Result any(Record Type) {
  return wrapper(member(Type, {"_M_manager", "__h_", "__h"}, isPointer));
}

static Result smartPointer(Record Type) {
  return wrapper(member(Type, {"_M_ptr", "_M_head_impl", "__ptr_", "__value_"},
                        pointsToData));
}

/// libc++ counts the owners from -1.
Result weakPointer(Record Type) {
  return withRemark(smartPointer(Type), PartKind::Expiry,
                    member(Type, {"__cntrl_"}) ? UINT32_MAX : 0);
}

Result owningPointer(Record Type) {
  Result Pointer = smartPointer(Type);
  if (Pointer)
    Pointer->OwnsPointee = true;
  return Pointer;
}

Result referenceWrapper(Record Type) {
  Found Target = member(Type, {"_M_data", "__f_"});
  if (!Target || !pointsToData(Target.Type) ||
      isVolatile(pointeeOf(Target.Type)))
    return wrapper(Target);
  Result One = asView(row(TypeKind::Referent, pointeeOf(Target.Type), Target,
                          valueOf(Target), 1));
  return One ? One : wrapper(Target);
}

} // namespace lstrace::library
