#include "reader/Details.h"

#include "reader/Parts.h"
#include "values/ValueDecoder.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"

using namespace llvm;

namespace lstrace {

static ValueDecoder decoderFor(const Event &From) {
  return {From.Captured, (From.Where->Flags & format::SiteMayBeUnset) != 0};
}

static Memory objectOf(const Event &From) {
  return From.Captured ? From.Captured->object() : Memory();
}

static Value decodeCaptured(const Event &From, const Type &Layout) {
  uint64_t Size = Layout.Size ? Layout.Size : From.field(0);
  Memory Object = objectOf(From);
  Value Decoded = decoderFor(From).decode(Layout, Object, Size);
  Decoded.IsCut |=
      Decoded.Is == Value::Form::Record && Object.Bytes.size() < Size;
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

/// Fills the site's "[]"s with the fields from `Index` on.
static std::string spellPath(const Event &Stored, size_t Index) {
  std::string Path;
  StringRef Rest = Stored.Where->Path;
  for (size_t Hole; (Hole = Rest.find("[]")) != StringRef::npos;) {
    Path += Rest.take_front(Hole + 1);
    Path += std::to_string(static_cast<int64_t>(Stored.field(Index++)));
    Rest = Rest.drop_front(Hole + 1);
  }
  return Path += Rest;
}

/// Only a scalar's difference is of its own bytes.
static std::optional<Value>
valueBefore(const Event &Changed, const Member &Place, const Difference &Bits) {
  if (Place.Layout->Kind > TypeKind::Pointer)
    return std::nullopt;
  std::vector<uint8_t> Before = objectOf(Changed).Bytes;
  if (Bits.Offset > Before.size())
    return std::nullopt;
  for (auto [Byte, Flipped] : zip(drop_begin(Before, Bits.Offset), Bits.Bytes))
    Byte ^= Flipped;
  return decoderFor(Changed).decode(Place, {Before});
}

/// A byte that has changed to the fill holds it by chance.
static ValueDecoder decoderOfNew(const Event &Changed, const Type &Layout) {
  return isByte(Layout) ? ValueDecoder(Changed.Captured, /*MayBeUnset=*/false)
                        : decoderFor(Changed);
}

static Store decodeChange(const Event &Changed) {
  Store Decoded;
  Decoded.Subject = &variableOf(Changed);
  Decoded.Path = Decoded.Subject->Name;
  const Type &Layout = *Decoded.Subject->Layout;
  if (!Changed.Source->IsCaptured) {
    Decoded.TypeName = Layout.Name;
    Decoded.New =
        decodeWords(decoderOfNew(Changed, Layout), Changed.field(2), Layout);
    Decoded.Old = decodeWords(decoderFor(Changed), Changed.field(3), Layout);
    return Decoded;
  }
  ChangedPart Part = {{"", &Layout, 0, 0}, "", {}};
  if (std::optional<Difference> Bits =
          Changed.Captured ? Changed.Captured->difference() : std::nullopt) {
    Part = findChangedPart(Layout, *Bits);
    Decoded.Old = valueBefore(Changed, Part.Place, *Bits);
  }
  for (const std::string &Each : Part.Members)
    Decoded.Changed.push_back(Decoded.Path + Each);
  Decoded.Path += Part.Path;
  Decoded.TypeName = Part.Place.Layout->Name;
  Decoded.New = Part.Path.empty() && !isByte(Layout)
                    ? decodeCaptured(Changed, Layout)
                    : decoderOfNew(Changed, *Part.Place.Layout)
                          .decode(Part.Place, objectOf(Changed));
  return Decoded;
}

const Variable &variableOf(const Event &Stored) {
  return Stored.Kind == EventKind::Change
             ? *targetOf(*Stored.Source, Stored.Record)
             : *Stored.Where->Subject;
}

Store decodeStore(const Event &Stored) {
  if (Stored.Kind == EventKind::Change)
    return decodeChange(Stored);
  const Site &Where = *Stored.Where;
  size_t ValueFields = Stored.Source->Fields.size() - Where.Path.count("[]");
  Store Decoded;
  Decoded.Subject = Where.Subject;
  Decoded.Path = spellPath(Stored, ValueFields);
  Decoded.TypeName = Where.Layout->Name;
  Decoded.New = decodeValue(Stored, ValueFields);
  uint64_t Address;
  if (Where.Flags & format::SiteHasText &&
      Decoded.New.Is == Value::Form::Address &&
      to_integer(Decoded.New.Text, Address))
    Decoded.Text = decoderFor(Stored).decodeCString(Address);
  return Decoded;
}

std::optional<Value> decodeResult(const Event &Returned) {
  size_t FieldCount = Returned.Source->Fields.size();
  if (FieldCount == 0 && !(Returned.Where->Flags & format::SiteNotCopied))
    return std::nullopt;
  return decodeValue(Returned, FieldCount);
}

std::string aliasTarget(const Event &Bound) {
  const Variable &Target = *targetOf(*Bound.Source, Bound.Record);
  return Target.Name.str() +
         findAliasedPart(*Target.Layout, Bound.field(0), *Bound.Where->Layout);
}

static StringRef capturedText(const Event &From) {
  return toStringRef(objectOf(From).Bytes).split('\0').first;
}

std::string exceptionType(const Event &Thrown) {
  if (!Thrown.Where->Detail.empty())
    return Thrown.Where->Detail.str();
  StringRef Mangled = capturedText(Thrown).take_front(format::MaxValueSize);
  // The star marks a type that is local to its translation unit.
  Mangled.consume_front("*");
  std::unique_ptr<char, decltype(&std::free)> Name(itaniumDemangle(Mangled),
                                                   std::free);
  return Name ? Name.get() : "";
}

Value markLabel(const Event &Marked) {
  if (!Marked.Captured)
    return Value::unknown(Value::NotCopied);
  return {Value::Form::String, capturedText(Marked)};
}

} // namespace lstrace
