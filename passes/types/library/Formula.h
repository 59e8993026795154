// Arithmetic on a container's members, which the runtime does to find the
// elements. A formula is written as a C++ expression:
//
//     Formula Header = Formula::member(Pointer);
//     Formula First = Header + (Header + 16).load(8);
#ifndef LSTRACE_PASSES_TYPES_LIBRARY_FORMULA_H
#define LSTRACE_PASSES_TYPES_LIBRARY_FORMULA_H

#include "types/library/Describers.h"

namespace lstrace::library {

/// An unsigned number of 64 bits.
class Formula {
public:
  Formula(uint64_t Number) : Formula(format::Operator::Constant, {}, Number) {}

  /// The value of a member that is a number or a pointer.
  static Formula member(Found Member) {
    return {format::Operator::Member, {}, Member.Offset, sizeOf(Member.Type)};
  }
  static Formula addressOf(Found Member) {
    return {format::Operator::Address, {}, Member.Offset};
  }
  /// The number of the slot that is being looked at.
  static Formula slot() { return {format::Operator::Slot, {}}; }
  /// Only the formula that is chosen is worked out.
  static Formula choose(const Formula &Test, const Formula &IfTrue,
                        const Formula &IfFalse) {
    return {format::Operator::Choose, {Test, IfTrue, IfFalse}};
  }

  /// The number of `Size` bytes at this address.
  Formula load(uint64_t Size) const {
    return {format::Operator::Load, {*this}, 0, Size};
  }
  /// A count that is larger makes the container unsound.
  Formula atMost(const Formula &Capacity) const {
    return choose(Capacity < *this, UINT64_MAX, *this);
  }

  Formula operator+(const Formula &Other) const {
    return {format::Operator::Add, {*this, Other}};
  }
  Formula operator-(const Formula &Other) const {
    return {format::Operator::Subtract, {*this, Other}};
  }
  Formula operator*(const Formula &Other) const {
    return {format::Operator::Multiply, {*this, Other}};
  }
  Formula operator&(const Formula &Other) const {
    return {format::Operator::And, {*this, Other}};
  }
  Formula operator>>(const Formula &Other) const {
    return {format::Operator::ShiftRight, {*this, Other}};
  }
  Formula operator<(const Formula &Other) const {
    return {format::Operator::Less, {*this, Other}};
  }

  /// The operation, and then those of its operands.
  std::vector<format::ValuePart> Nodes;

private:
  Formula(format::Operator Applied, llvm::ArrayRef<Formula> Operands,
          uint64_t Number = 0, uint64_t Size = 0)
      : Nodes{format::ValuePart::operation(Applied, Number, Size)} {
    for (const Formula &Each : Operands)
      llvm::append_range(Nodes, Each.Nodes);
    Nodes.front().Nested = Nodes.size() - 1;
  }
};

/// `Count` elements in a row. `Written` is a member of 8 bytes, or the start of
/// 8 bytes, that every constructor writes.
Result computedRow(TypeKind Kind, const llvm::DIType *Element, Found Written,
                   const Formula &First, const Formula &Count);
/// `Count` elements in `Slots` slots. `Address` is that of the element in
/// Formula::slot(), or 0 if that slot is vacant.
Result computedSlots(TypeKind Kind, const llvm::DIType *Element, Found Written,
                     const Formula &Count, const Formula &Slots,
                     const Formula &Address);

} // namespace lstrace::library

#endif
