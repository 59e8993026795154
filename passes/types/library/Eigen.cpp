#include "types/library/Describers.h"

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
  Formula Count = (Rows ? valueOf(Rows) : Formula(*FixedRows)) *
                  (Columns ? valueOf(Columns) : Formula(*FixedColumns));
  if (Pointer)
    return row(TypeKind::Sequence, Element, Pointer, valueOf(Pointer), Count);
  return row(TypeKind::Sequence, Element, Rows ? Rows : Columns,
             addressOf(Inline),
             Count.atMost(sizeOf(Inline.Type) / sizeOf(Element)));
}

} // namespace lstrace::library
