#include "types/library/Formula.h"

using namespace llvm;

namespace lstrace::library {

/// The coefficients, in the order in which they are stored. A number of rows or
/// of columns is a member if it can vary, and otherwise a template argument.
Result eigenMatrix(Record Type) {
  Found Storage = member(Type, {"m_storage"});
  Found Pointer = member(Storage, {"m_data"}, pointsToData);
  Found Inline = member(Storage, {"array"});
  Found Rows = member(Storage, {"m_rows"}, isInteger);
  Found Columns = member(Storage, {"m_cols"}, isInteger);
  if (Inline && !Rows && !Columns)
    return LibraryType{TypeKind::Wrapper, Inline.Type, Inline.Offset};
  std::optional<uint64_t> FixedRows = numberArgumentOf(Type, 0);
  std::optional<uint64_t> FixedColumns = numberArgumentOf(Type, 1);
  const DIType *Element = typeArgumentOf(Type, 0);
  if ((!Pointer && !Inline) || !FixedRows || !FixedColumns || !sizeOf(Element))
    return std::nullopt;
  Formula Count = (Rows ? Formula::member(Rows) : Formula(*FixedRows)) *
                  (Columns ? Formula::member(Columns) : Formula(*FixedColumns));
  if (Pointer)
    return computedRow(TypeKind::Sequence, Element, Pointer,
                       Formula::member(Pointer), Count);
  return computedRow(TypeKind::Sequence, Element, Rows ? Rows : Columns,
                     Formula::addressOf(Inline),
                     Count.atMost(sizeOf(Inline.Type) / sizeOf(Element)));
}

} // namespace lstrace::library
