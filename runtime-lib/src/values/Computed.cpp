// The containers whose elements are found by formulas; see format/ValueParts.h.
#include "values/Walker.h"

using namespace lstrace::format;

namespace lstrace::runtime {

uint64_t Walker::evaluate(const ValuePart &Formula, const Container &From,
                          uint64_t Slot) {
  auto Evaluate = [&](const ValuePart *Operand) {
    return evaluate(*Operand, From, Slot);
  };
  const ValuePart *Left = &Formula + 1;
  uint64_t Number = 0;
  auto *Bytes = reinterpret_cast<uint8_t *>(&Number);
  size_t Size = Formula.How.LengthSize;
  switch (Formula.applied()) {
  case Operator::Constant:
    return Formula.number();
  case Operator::Member:
    copyWords(Bytes, From.Data + Formula.number(), min(Size, sizeof Number));
    return Number;
  case Operator::Address:
    return From.Address + Formula.number();
  case Operator::Slot:
    return Slot;
  case Operator::Load:
    IsSound &= copySafely(Evaluate(Left), Size, Bytes) == Size;
    return Number;
  case Operator::Choose:
    return Evaluate(Evaluate(Left) ? Left->next() : Left->next()->next());
  case Operator::Add:
    return Evaluate(Left) + Evaluate(Left->next());
  case Operator::Subtract:
    return Evaluate(Left) - Evaluate(Left->next());
  case Operator::Multiply:
    return Evaluate(Left) * Evaluate(Left->next());
  case Operator::And:
    return Evaluate(Left) & Evaluate(Left->next());
  case Operator::ShiftRight:
    return Evaluate(Left) >> Evaluate(Left->next());
  case Operator::Less:
    return Evaluate(Left) < Evaluate(Left->next());
  }
  return 0;
}

Cursor Walker::packSlots(Cursor At, const Container &From, uint64_t Count,
                         uint64_t Slots, const ValuePart &AddressOf) {
  // A large table that is nearly empty is cut here, whatever `contents` allows.
  constexpr uint64_t MostVacant = 4096;
  if (Count > Slots || Slots >= AddressLimit)
    return refuse(At);
  size_t Stride = From.how().ElementSize;
  auto AddSlot = [&](uint64_t Slot) {
    uintptr_t Element = evaluate(AddressOf, From, Slot);
    if (size_t Read; Element && IsSound) {
      At = addElements(At, From.Part, {Element, 1}, Read);
      IsSound &= Read == Stride;
    }
    return Element != 0;
  };
  uint64_t Wanted = admit(Count, Stride), Taken = 0, Slot = 0;
  At = put(At, Tag::Open);
  while (IsSound && Taken < Wanted && Slot < min(Slots, Taken + MostVacant))
    Taken += AddSlot(Slot++);
  IsSound &= Taken == Wanted || Slot < Slots;
  if (Taken < Count)
    noteCut();
  // With no vacant slots it is a sequence, and has a last element.
  if (IsSound && Taken && Taken < Count && Count == Slots) {
    At = put(At, Tag::Last);
    AddSlot(Slots - 1);
  }
  return close(At, Count);
}

Cursor Walker::packComputed(Cursor At, const Container &From) {
  const ValuePart &CountFormula = *From.Part.formulas();
  const ValuePart &Second = *CountFormula.next();
  uint64_t Count = evaluate(CountFormula, From, 0);
  uint64_t FirstOrSlots = evaluate(Second, From, 0);
  if (!IsSound)
    return refuse(At);
  return From.Part.Kind == PartKind::ComputedRow
             ? packRow(At, From, {FirstOrSlots, Count})
             : packSlots(At, From, Count, FirstOrSlots, *Second.next());
}

} // namespace lstrace::runtime
