// The types that hold one of several things.
#include "types/library/Describers.h"

using namespace llvm;

namespace lstrace::library {

Result oneOf(ArrayRef<const DIType *> Alternatives, Found Storage,
             Found Index) {
  if (!Storage || !Index || Alternatives.empty())
    return std::nullopt;
  LibraryType Made = {TypeKind::Variant, nullptr, Index.Offset,
                      sizeOf(Index.Type)};
  for (const DIType *Alternative : Alternatives)
    Made.Members.push_back({"", Alternative, 8ULL * Storage.Offset, 0});
  return Made;
}

Result optional(Record Type) {
  Found Value = member(Type, {"_M_value", "__val_"});
  Found Engaged = member(Type, {"_M_engaged", "__engaged_"});
  if (!Value || !Engaged)
    return std::nullopt;
  return LibraryType{TypeKind::Optional, Value.Type, Value.Offset,
                     Engaged.Offset};
}

Result variant(Record Type) {
  return oneOf(typeArgumentsOf(Type), member(Type, {"_M_u", "__data"}),
               member(Type, {"_M_index", "__index"}));
}

Result expected(Record Type) {
  return oneOf({typeArgumentOf(Type, 1), typeArgumentOf(Type, 0)},
               member(Type, {"_M_unex", "__unex_"}),
               member(Type, {"_M_has_value", "__has_val_"}));
}

} // namespace lstrace::library
