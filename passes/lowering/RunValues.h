// The values that a record must hold, for the reader to derive all its fields.
#ifndef LSTRACE_PASSES_LOWERING_RUNVALUES_H
#define LSTRACE_PASSES_LOWERING_RUNVALUES_H

#include "Markers.h"
#include "format/Table.h"

namespace lstrace {

/// One field of an event.
struct Operand {
  format::FieldEncoding Encoding;
  /// What would be recorded for it. The reader extends that.
  llvm::Value *Source;
  /// `Source` is this plus `Addend`, cut to its width.
  llvm::Value *Base;
  int64_t Addend = 0;

  bool isConstant() const {
    return Encoding == format::FieldEncoding::Constant;
  }
  bool isWide() const { return Encoding == format::FieldEncoding::Word64; }
  /// Its bytes in a record.
  unsigned size() const { return isWide() ? 8 : 4; }
};

llvm::SmallVector<Operand, 4> fieldsOf(const Marker &M);

/// Holds one operand of all that have the same base.
class RunValues {
public:
  void add(const Marker &M);

  /// In the record's order: those of 64 bits, then the others.
  llvm::SmallVector<Operand, 4> Wide, Narrow;

  uint32_t size() const { return 8 * Wide.size() + 4 * Narrow.size(); }
  /// Narrow values can go two to a register.
  unsigned registers() const { return llvm::divideCeil(size(), 8); }
  /// For a record in which the values begin at `Start`.
  format::Field describe(const Operand &Field, uint32_t Start) const;

private:
  void add(const Operand &Field);
};

} // namespace lstrace

#endif
