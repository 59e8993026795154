#include "values/ValueDecoder.h"

#include "values/Scalars.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace lstrace {

using format::UnsetByte;
using Form = Value::Form;

/// The bytes before the first unit that is 0, if there is one.
static std::optional<ArrayRef<uint8_t>> upToNul(ArrayRef<uint8_t> Bytes,
                                                uint64_t UnitSize) {
  for (size_t At = 0; At + UnitSize <= Bytes.size(); At += UnitSize)
    if (all_of(Bytes.slice(At, UnitSize), std::logical_not()))
      return Bytes.take_front(At);
  return std::nullopt;
}

/// Real data has a few bytes of the fill too often by chance: port 49601 is
/// two. Fewer than this many in a row are no sign that a part is unset.
static constexpr size_t ShortestFill = 4;

static bool isFill(uint8_t Byte) { return Byte == UnsetByte; }

static bool isInLongFill(ArrayRef<uint8_t> Bytes, size_t Index) {
  size_t Start = Index, End = Index;
  while (End < Bytes.size() && End - Start < ShortestFill && isFill(Bytes[End]))
    ++End;
  while (Start > 0 && End - Start < ShortestFill && isFill(Bytes[Start - 1]))
    --Start;
  return End > Index && End - Start == ShortestFill;
}

/// Padding is left out of a trace, so the members on either side of it count as
/// neighbours.
static bool isBesideFill(const Type &Record, const Member &Part,
                         ArrayRef<uint8_t> Bytes) {
  size_t Index = &Part - Record.Members.data(), Total = 0;
  auto AddIfFill = [&](size_t Other) {
    if (Other >= Record.Members.size() || Total >= ShortestFill)
      return false;
    const Member &Each = Record.Members[Other];
    uint64_t Size = Each.BitSize ? 1 : Each.Layout->DataSize;
    ArrayRef Own =
        Memory{Bytes}.from(Each.BitOffset / 8).Bytes.take_front(Size);
    bool IsAllFill = !Own.empty() && all_of(Own, isFill);
    Total += IsAllFill ? Own.size() : 0;
    return IsAllFill;
  };
  for (size_t Next = Index; AddIfFill(Next);)
    ++Next;
  for (size_t Previous = Index - 1; Total && AddIfFill(Previous);)
    --Previous;
  return Total >= ShortestFill && Record.Kind != TypeKind::Union;
}

/// Up to the fill at their end, if any from `Start` on is neither 0 nor fill.
static ArrayRef<uint8_t> writtenIfAnyAfter(ArrayRef<uint8_t> Bytes,
                                           size_t Start) {
  if (all_of(Bytes.drop_front(Start),
             [](uint8_t Byte) { return Byte == 0 || Byte == UnsetByte; }))
    return {};
  while (Bytes.back() == UnsetByte)
    Bytes = Bytes.drop_back();
  return Bytes;
}

bool isShortNumber(const Type &Layout) {
  using enum TypeKind;
  return Layout.Size < ShortestFill &&
         is_contained({Signed, Unsigned, Char, Enum, Float, BFloat},
                      Layout.Kind);
}

bool ValueDecoder::mayBeUnset(const Type &Record, const Member &Part,
                              Memory From) const {
  uint64_t Index = Part.BitOffset / 8;
  if (!MayBeUnset || !isShortNumber(*Part.Layout) || Index >= From.Bytes.size())
    return MayBeUnset;
  std::optional<Difference> Changed =
      Captured ? Captured->difference() : std::nullopt;
  if (!Changed)
    return ShortNumbersMayBeUnset || isInLongFill(From.Bytes, Index) ||
           isBesideFill(Record, Part, From.Bytes);
  // A callee often writes only some members. What it changed, it wrote.
  uint64_t At =
      &From.Bytes[Index] - Captured->object().Bytes.data() - Changed->Offset;
  return all_of(
      Memory{Changed->Bytes}.from(At).Bytes.take_front(Part.Layout->Size),
      std::logical_not());
}

bool ValueDecoder::isUnset(ArrayRef<uint8_t> Bytes) const {
  return MayBeUnset && !Bytes.empty() &&
         all_of(Bytes, [](uint8_t Byte) { return Byte == UnsetByte; });
}

Value ValueDecoder::decode(const Type &Layout, Memory From, uint64_t Size) {
  for (const Member &Subclass : Layout.Subclasses)
    if (symbolAt(From) == Subclass.Name)
      return decode(*Subclass.Layout, From, Subclass.Layout->Size);
  From.Bytes = From.Bytes.take_front(Size);
  if (From.Bytes.empty() && Size != 0)
    return beyond(From);
  switch (Layout.Kind) {
  case TypeKind::Opaque:
    return Value::unknown(Value::NotCopied);
  case TypeKind::Struct:
  case TypeKind::Union: {
    Value Record(Form::Record);
    addMembers(Record, Layout, From);
    if (Layout.Size >= sizeof(uint64_t))
      Record.Text = nameAt(From);
    return Record;
  }
  case TypeKind::Array: {
    uint64_t Stride = Layout.Element->Size;
    if (Stride == 0)
      return Value::unknown(Value::NotCopied);
    if (Layout.isCharArray())
      return decodeCharArray(Stride, Size, copied(From));
    return decodeArray(*Layout.Element, Stride, Size / Stride, From);
  }
  case TypeKind::Wrapper:
    return decode(*Layout.Element, From.from(Layout.Offset),
                  Layout.Element->Size);
  case TypeKind::Optional:
    return decodeOptional(Layout, From);
  case TypeKind::Variant:
    return decodeVariant(Layout, From);
  case TypeKind::Tuple:
    return decodeTuple(Layout, From);
  case TypeKind::Bitset:
    From = copied(From);
    return isUnset(From.Bytes) ? Value::unknown(Value::Unset)
                               : decodeBits(Layout.Count, From);
  default:
    return isContainer(Layout.Kind) ? decodeContainer(Layout, From)
                                    : decodeLeaf(Layout, copied(From));
  }
}

Value ValueDecoder::decodeLeaf(const Type &Layout, Memory From) const {
  if (From.Bytes.size() < significantSize(Layout))
    return beyond(From);
  ArrayRef Bytes = From.Bytes.take_front(significantSize(Layout));
  if (isUnset(Bytes))
    return Value::unknown(Value::Unset);
  Value Decoded = decodeScalar(Layout, Bytes);
  if (Decoded.Is == Form::Address)
    Decoded.Text = nameAt(From);
  return Decoded;
}

Memory ValueDecoder::copied(Memory From) const {
  const Unpacked *Whole = Captured ? Captured->unpacked() : nullptr;
  return Whole ? Whole->copied(From) : From;
}

StringRef ValueDecoder::symbolAt(Memory From) const {
  const Unpacked *Whole = Captured ? Captured->unpacked() : nullptr;
  return Whole ? Whole->symbolAt(From) : "";
}

std::string ValueDecoder::nameAt(Memory From) const {
  StringRef Symbol = symbolAt(From);
  return Symbol.empty() ? "" : decodeSymbol(Symbol);
}

Value ValueDecoder::decode(const Member &Part, Memory From) {
  From = From.from(Part.BitOffset / 8);
  if (!Part.BitSize)
    return decode(*Part.Layout, From, Part.Layout->Size);
  From = copied(From);
  unsigned Shift = Part.BitOffset % 8;
  uint64_t Size = divideCeil(uint64_t{Shift} + Part.BitSize, 8);
  if (From.Bytes.size() < Size)
    return beyond(From);
  ArrayRef Bytes = From.Bytes.take_front(Size);
  return isUnset(Bytes)
             ? Value::unknown(Value::Unset)
             : decodeScalar(*Part.Layout, Bytes, Shift, Part.BitSize);
}

void ValueDecoder::addMembers(Value &Record, const Type &Layout, Memory From) {
  for (const Member &Each : Layout.Members) {
    if (PartsLeft == 0) {
      Record.IsCut = true;
      return;
    }
    --PartsLeft;
    size_t Before = Record.Parts.size();
    SaveAndRestore Scope(MayBeUnset, mayBeUnset(Layout, Each, From));
    if (!Each.Name.empty())
      Record.Parts.push_back({Each.Name, 0, decode(Each, From)});
    else if (Each.Layout->isRecord())
      addMembers(Record, *Each.Layout, From.from(Each.BitOffset / 8));
    for (Value::Part &Added : drop_begin(Record.Parts, Before))
      Added.Held.IsOverlaid |= Layout.Kind == TypeKind::Union;
  }
}

Value ValueDecoder::decodeArray(const Type &Element, uint64_t Stride,
                                uint64_t Count, Memory From) {
  // An element that has parts is worth showing even if it is cut.
  bool HasParts = Element.isRecord() || Element.Kind == TypeKind::Array;
  uint64_t Size = From.Bytes.size();
  uint64_t Copied =
      std::min(Count, HasParts ? divideCeil(Size, Stride) : Size / Stride);
  Value Array(Form::Array);
  Array.Parts.reserve(std::min(Copied, PartsLeft));
  for (uint64_t Index = 0; Index < Copied && PartsLeft != 0; ++Index) {
    --PartsLeft;
    SaveAndRestore Scope(
        MayBeUnset, MayBeUnset && (!isShortNumber(Element) ||
                                   isInLongFill(From.Bytes, Index * Stride)));
    Array.Parts.push_back({"", static_cast<int64_t>(Index),
                           decode(Element, From.from(Index * Stride), Stride)});
  }
  Array.IsCut = Array.Parts.size() < Count;
  Array.Length = Array.IsCut ? Count : 0;
  return Array;
}

Value ValueDecoder::decodeCharArray(uint64_t UnitSize, uint64_t Size,
                                    Memory From) const {
  if (From.Bytes.empty() && Size != 0)
    return beyond(From);
  std::optional<ArrayRef<uint8_t>> Ended = upToNul(From.Bytes, UnitSize);
  ArrayRef Bytes = Ended.value_or(From.Bytes);
  for (size_t At = 0; MayBeUnset && At < Bytes.size(); At += UnitSize) {
    // No text has this byte, so the end of an array needs no long run of it.
    ArrayRef Rest = From.Bytes.drop_front(At);
    bool IsRestUnset = Rest.size() > 1 && isUnset(Rest);
    if (!IsRestUnset &&
        !(isInLongFill(From.Bytes, At) && isUnset(Rest.take_front(UnitSize))))
      continue;
    if (IsRestUnset && At == 0)
      return Value::unknown(Value::Unset);
    Value Start = decodeText(Bytes.take_front(At), UnitSize, /*IsCut=*/true);
    if (!IsRestUnset)
      Start.Raw = toStringRef(From.Bytes).rtrim(char(UnsetByte));
    return Start;
  }
  Value Text = decodeText(Bytes, UnitSize, !Ended && Bytes.size() < Size);
  Text.Raw = toStringRef(writtenIfAnyAfter(From.Bytes, Bytes.size()));
  return Text;
}

Value ValueDecoder::decodeOptional(const Type &Layout, Memory From) {
  ArrayRef Engaged = copied(From.from(Layout.Count)).Bytes.take_front(1);
  if (Engaged.empty())
    return beyond(From);
  if (isUnset(Engaged))
    return Value::unknown(Value::Unset);
  if (Engaged.front() == 0)
    return Form::Null;
  if (Engaged.front() != 1)
    return Value::unknown(Value::Unreadable);
  return decode(*Layout.Element, From.from(Layout.Offset),
                Layout.Element->Size);
}

Value ValueDecoder::decodeVariant(const Type &Layout, Memory From) {
  ArrayRef Field =
      copied(From.from(Layout.Offset)).Bytes.take_front(Layout.Count);
  uint64_t Index = 0;
  if (Field.empty() || Field.size() < Layout.Count ||
      Field.size() > sizeof Index)
    return beyond(From);
  std::memcpy(&Index, Field.data(), Field.size());
  if (Index < Layout.Members.size()) {
    const Member &Held = Layout.Members[Index];
    return Held.Layout->Size ? decode(Held, From) : Form::Null;
  }
  if (Layout.Element && !isUnset(Field))
    return decode(*Layout.Element, From, Layout.Element->Size);
  // An exception has left it with no value.
  if (Index == maxUIntN(8 * Field.size()))
    return Form::Null;
  return Value::unknown(isUnset(Field) ? Value::Unset : Value::Unreadable);
}

Value ValueDecoder::decodeTuple(const Type &Layout, Memory From) {
  Value Tuple(Form::Array);
  addMembers(Tuple, Layout, From);
  for (auto [Index, Each] : enumerate(Tuple.Parts)) {
    Each.Name = "";
    Each.Index = static_cast<int64_t>(Index);
  }
  return Tuple;
}

Value ValueDecoder::decodeCString(uint64_t Address, uint64_t UnitSize) const {
  std::optional<Memory> Copy;
  if (Captured && Captured->unpacked())
    UnitSize = Captured->unpacked()->textUnit();
  if (Captured)
    Copy = Captured->unpacked() ? Captured->unpacked()->text()
                                : Captured->contentsAt(Address);
  if (!Copy || Copy->Bytes.empty())
    return beyond(Copy.value_or(Memory()));
  std::optional<ArrayRef<uint8_t>> Ended = upToNul(Copy->Bytes, UnitSize);
  return decodeText(Ended.value_or(Copy->Bytes), UnitSize, !Ended);
}

} // namespace lstrace
