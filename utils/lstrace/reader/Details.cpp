#include "reader/Details.h"

#include "reader/Parts.h"
#include "values/ValueDecoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace lstrace {

static ValueDecoder decoderFor(const Event &From) {
  return {From.Captured, (From.Where->Flags & format::SiteMayBeUnset) != 0,
          (From.Where->Flags & format::SiteHasUnstoredBytes) != 0};
}

static Memory objectOf(const Event &From) {
  return From.Captured ? From.Captured->object() : Memory();
}

static Value decodeCaptured(const Event &From, const Type &Layout) {
  uint64_t Size = Layout.Size ? Layout.Size : From.field(0);
  Memory Object = objectOf(From);
  Value Decoded = decoderFor(From).decode(Layout, Object, Size);
  Decoded.IsCut |= Decoded.Is == Value::Form::Record &&
                   Object.Bytes.size() < Layout.DataSize;
  return Decoded;
}

static Value decodeWords(ValueDecoder Decoder, ArrayRef<uint64_t> Words,
                         const Type &Layout) {
  ArrayRef Bytes(reinterpret_cast<const uint8_t *>(Words.data()),
                 Words.size() * sizeof(uint64_t));
  return Decoder.decode(Layout, {Bytes}, Layout.Size);
}

/// The value is in a capture, or in the event's first `FieldCount` fields.
static Value decodeValue(const Event &From, size_t FieldCount) {
  const Type &Layout = *From.Where->Layout;
  if (From.Where->Flags & format::SiteNotCopied)
    return Value::unknown(Value::NotCopied);
  if (From.Source->IsCaptured)
    return decodeCaptured(From, Layout);
  SmallVector<uint64_t, 4> Words;
  for (size_t Index = 0; Index < FieldCount; ++Index)
    Words.push_back(From.field(Index));
  return decodeWords(decoderFor(From), Words, Layout);
}

static PathStep earlierKey(const Event &Stored, format::SiteId Id) {
  const Site *First = Stored.Where->Owner->Home->Sites.data();
  for (const auto &[Where, Key] : Stored.In->Keys)
    if (Where - First == Id)
      return Key;
  return PathStep::keyed({});
}

Path pathOf(const Event &Stored) {
  const Site &Where = *Stored.Where;
  Path Steps = Where.Steps;
  size_t Field = Stored.Source->Fields.size() - Where.trailingFields();
  for (const Hole &Each : Where.Holes)
    Steps[Each.Step] = Each.Earlier
                           ? earlierKey(Stored, *Each.Earlier)
                           : subscriptOf(Each.KeyType, Stored.field(Field++));
  if (Steps.front().Name.empty() && Where.hasAddress())
    Steps.front().Index = static_cast<int64_t>(Stored.lastField());
  return Steps;
}

/// Only a scalar's difference is of its own bytes.
static std::optional<Value>
valueBefore(const Event &Changed, const Member &Place, const Difference &Bits) {
  using enum TypeKind;
  if (!is_contained({Signed, Unsigned, Bool, Char, Float, X87Float, BFloat,
                     Enum, Pointer, MemberPointer},
                    Place.Layout->Kind))
    return std::nullopt;
  std::vector<uint8_t> Before = objectOf(Changed).Bytes;
  if (Bits.Offset > Before.size())
    return std::nullopt;
  for (auto [Byte, Flipped] : zip(drop_begin(Before, Bits.Offset), Bits.Bytes))
    Byte ^= Flipped;
  return decoderFor(Changed).decode(Place, {Before});
}

/// A short number that has changed to the fill holds it by chance.
static ValueDecoder decoderOfNew(const Event &Changed, const Type &Layout) {
  return isShortNumber(Layout)
             ? ValueDecoder(Changed.Captured, /*MayBeUnset=*/false)
             : decoderFor(Changed);
}

/// Goes on from the whole that `Decoded` names to the part that has changed.
static void decodeChangedPart(const Event &Changed, const Type &Layout,
                              Store &Decoded) {
  // The value that a restated change differs from is lost, so that gives all of
  // its variable. Of a place that was handed over, only the change is copied.
  bool IsWhole = Changed.IsRestated && Changed.Kind == EventKind::Change;
  ChangedPart Part = {{"", &Layout, 0, 0}, {}, {}};
  if (std::optional<Difference> Bits = Changed.Captured && !IsWhole
                                           ? Changed.Captured->difference()
                                           : std::nullopt) {
    Part = findChangedPart(Layout, *Bits);
    if (!Changed.IsRestated)
      Decoded.Old = valueBefore(Changed, Part.Place, *Bits);
  }
  for (PathRef Each : Part.Members)
    append_range(Decoded.Changed.emplace_back(Decoded.Steps), Each);
  append_range(Decoded.Steps, Part.Steps);
  Decoded.Layout = Part.Place.Layout;
  if (Decoded.Address)
    *Decoded.Address += Part.Place.BitOffset / 8;
  Decoded.New = Part.Steps.empty() && !isShortNumber(Layout)
                    ? decodeCaptured(Changed, Layout)
                    : decoderOfNew(Changed, *Part.Place.Layout)
                          .decode(Part.Place, objectOf(Changed));
}

static Store decodeChange(const Event &Changed) {
  Store Decoded;
  Decoded.Subject = &variableOf(Changed);
  Decoded.Steps = {PathStep::member(Decoded.Subject->Name)};
  const Type &Layout = *Decoded.Subject->Layout;
  if (Changed.Source->IsCaptured) {
    decodeChangedPart(Changed, Layout, Decoded);
    return Decoded;
  }
  Decoded.Layout = &Layout;
  Decoded.New =
      decodeWords(decoderOfNew(Changed, Layout), Changed.field(2), Layout);
  Decoded.Old = decodeWords(decoderFor(Changed), Changed.field(3), Layout);
  return Decoded;
}

const Variable &variableOf(const Event &Stored) {
  return Stored.Kind == EventKind::Change
             ? *targetOf(*Stored.Source, Stored.Record)
             : *Stored.Where->Subject;
}

Value decodeChangedVariable(const Event &Changed) {
  return decodeCaptured(Changed, *variableOf(Changed).Layout);
}

/// The capture of a pointer argument may go on with a view of its struct.
static std::shared_ptr<const Value> decodePointee(const Event &Argument) {
  const Type &Pointer = *Argument.Where->Layout;
  const Unpacked *Whole =
      Argument.Captured ? Argument.Captured->unpacked() : nullptr;
  if (Pointer.Kind != TypeKind::Pointer || !Pointer.Element || !Whole)
    return nullptr;
  std::optional<Elements> Found =
      Whole->elementsAt(Whole->object().from(Pointer.Size));
  if (!Found || Found->First.Bytes.empty())
    return nullptr;
  return std::make_shared<Value>(
      ValueDecoder(Argument.Captured, /*MayBeUnset=*/true)
          .decode(*Pointer.Element, Found->First, Pointer.Element->Size));
}

Store decodeStore(const Event &Stored) {
  if (Stored.Kind == EventKind::Change)
    return decodeChange(Stored);
  const Site &Where = *Stored.Where;
  Store Decoded;
  Decoded.Subject = Where.Subject;
  Decoded.Steps = pathOf(Stored);
  if (Where.hasAddress())
    Decoded.Address = Stored.lastField();
  if (Stored.isFromElsewhere() && Stored.Source->IsCaptured) {
    decodeChangedPart(Stored, *Where.Layout, Decoded);
    return Decoded;
  }
  Decoded.Layout = Where.Layout;
  Decoded.New = decodeValue(Stored, Stored.Source->Fields.size() -
                                        Where.trailingFields());
  if (Where.Flags & format::SiteHasText &&
      Decoded.New.Is == Value::Form::Address)
    Decoded.Text =
        decoderFor(Stored).decodeCString(Decoded.New.Number.getLimitedValue());
  Decoded.Pointee = decodePointee(Stored);
  return Decoded;
}

bool mayHaveMemory(const Event &Stored) {
  return Stored.Where->hasAddress() ||
         is_contained(make_first_range(Stored.In->Addresses),
                      &variableOf(Stored));
}

std::optional<Value> decodeResult(const Event &Returned) {
  if (Returned.Kind == EventKind::Return && Returned.In->ReturnedAt)
    return Returned.In->Result ? std::optional(*Returned.In->Result)
                               : std::nullopt;
  size_t FieldCount =
      Returned.Source->Fields.size() - Returned.Where->trailingFields();
  if (FieldCount == 0 && !(Returned.Where->Flags & format::SiteNotCopied))
    return std::nullopt;
  Value Result = decodeValue(Returned, FieldCount);
  if (Returned.Where->Flags & format::SiteHasText &&
      Result.Is == Value::Form::Address)
    if (Value Text =
            decoderFor(Returned).decodeCString(Result.Number.getLimitedValue());
        Text.isKnown())
      return Text;
  return Result;
}

Path aliasTarget(const Event &Bound) {
  const Variable &Target = *targetOf(*Bound.Source, Bound.Record);
  Path Steps = {PathStep::member(Target.Name)};
  append_range(Steps, findAliasedPart(*Target.Layout, Bound.field(0),
                                      *Bound.Where->Layout));
  return Steps;
}

static StringRef capturedText(const Event &From) {
  return toStringRef(objectOf(From).Bytes).split('\0').first;
}

std::string exceptionType(const Event &Thrown) {
  // An inferred unwind has the site of some other event.
  if (!Thrown.Source)
    return "";
  if (!Thrown.Where->Detail.empty())
    return Thrown.Where->Detail.str();
  StringRef Mangled = capturedText(Thrown).take_front(format::MaxValueSize);
  // The star marks a type that is local to its translation unit.
  Mangled.consume_front("*");
  std::unique_ptr<char, decltype(&std::free)> Name(itaniumDemangle(Mangled),
                                                   std::free);
  return Name ? Name.get() : "";
}

std::optional<Value> exceptionMessage(const Event &Thrown) {
  Value Message = decoderFor(Thrown).decodeCString(0);
  return Message.isKnown() ? std::optional(Message) : std::nullopt;
}

Value markLabel(const Event &Marked) {
  if (!Marked.Captured)
    return Value::unknown(Value::NotCopied);
  return {Value::Form::String, capturedText(Marked)};
}

} // namespace lstrace
