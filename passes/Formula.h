// Arithmetic on a container's members, which says where its elements are. It is
// written as a C++ expression, and compiled into the type's capture routine:
//
//     Formula Header = Formula::member(0, 8);
//     Formula First = Header + (Header + 16).load(8);
#ifndef LSTRACE_PASSES_FORMULA_H
#define LSTRACE_PASSES_FORMULA_H

#include "format/TypeLayout.h"

#include <tuple>
#include <vector>

namespace lstrace {

/// An unsigned number of 64 bits.
struct Formula {
  enum Operator : uint8_t {
    Constant,
    Member,  ///< The `Size` bytes at offset `Number` in the container.
    Address, ///< Of that offset in the container.
    Slot,    ///< The number of the slot that is being looked at.
    Load,    ///< The `Size` bytes at the address that its operand gives.
    Choose,  ///< Its second operand if its first is not 0, and else its third.
    Add,
    Subtract,
    Multiply,
    Divide, ///< A divisor of 0 counts as 1, here and in Remainder.
    Remainder,
    And,
    ShiftRight,
    Less,
  };

  Operator Applied = Constant;
  uint64_t Number = 0;
  uint64_t Size = 0;
  std::vector<Formula> Operands;

  static auto fields(auto &F) {
    return std::tie(F.Applied, F.Number, F.Size, F.Operands);
  }

  Formula(uint64_t Number = 0) : Number(Number) {}

  static Formula member(uint64_t Offset, uint64_t Size) {
    return {Member, {}, Offset, Size};
  }
  static Formula addressOf(uint64_t Offset) { return {Address, {}, Offset}; }
  static Formula slot() { return {Slot, {}}; }
  /// Only the formula that is chosen reads memory.
  static Formula choose(const Formula &Test, const Formula &IfTrue,
                        const Formula &IfFalse) {
    return {Choose, {Test, IfTrue, IfFalse}};
  }

  Formula load(uint64_t Bytes) const { return {Load, {*this}, 0, Bytes}; }
  /// This count, unless the test shows that the container is unsound.
  Formula unless(const Formula &IsUnsound) const {
    return choose(IsUnsound, format::UnsoundCount, *this);
  }
  Formula atMost(const Formula &Capacity) const {
    return unless(Capacity < *this);
  }
  /// How many elements lie between this address and `End`.
  Formula elementsUpTo(const Formula &End, uint64_t ElementSize) const {
    return ((End - *this) / ElementSize).unless((End - *this) % ElementSize);
  }

  Formula operator+(const Formula &F) const { return {Add, {*this, F}}; }
  Formula operator-(const Formula &F) const { return {Subtract, {*this, F}}; }
  Formula operator*(const Formula &F) const { return {Multiply, {*this, F}}; }
  Formula operator/(const Formula &F) const { return {Divide, {*this, F}}; }
  Formula operator%(const Formula &F) const { return {Remainder, {*this, F}}; }
  Formula operator&(const Formula &F) const { return {And, {*this, F}}; }
  Formula operator>>(const Formula &F) const {
    return {ShiftRight, {*this, F}};
  }
  Formula operator<(const Formula &F) const { return {Less, {*this, F}}; }

private:
  Formula(Operator Applied, std::vector<Formula> Operands, uint64_t Number = 0,
          uint64_t Size = 0)
      : Applied(Applied), Number(Number), Size(Size),
        Operands(std::move(Operands)) {}
};

} // namespace lstrace

#endif
