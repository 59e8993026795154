// The part of ValueDecoder that shows a container as its elements.
#include "values/Scalars.h"
#include "values/ValueDecoder.h"

#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

Value ValueDecoder::decodeBits(uint64_t Count, Memory From) {
  if (Count != 0 && From.Bytes.empty())
    return beyond(From);
  uint64_t Copied = std::min({Count, 8 * From.Bytes.size(), PartsLeft});
  PartsLeft -= Copied;
  Value Array(Form::Array);
  Array.Parts.reserve(Copied);
  for (uint64_t Index = 0; Index < Copied; ++Index)
    Array.Parts.push_back(
        {"", static_cast<int64_t>(Index),
         Value::boolean(From.Bytes[Index / 8] >> Index % 8 & 1)});
  Array.IsCut = Copied < Count;
  Array.Length = Array.IsCut ? Count : 0;
  return Array;
}

Value ValueDecoder::decodeElements(const Type &Layout, const Elements &Found) {
  uint64_t Stride = Layout.Extent.ElementSize;
  uint64_t Copied = Found.First.Bytes.size() / Stride;
  uint64_t Count = Found.Count.value_or(Copied);
  if (Count != 0 && (Found.First.Bytes.empty() || PartsLeft == 0))
    return beyond(Found.First);

  SaveAndRestore Scope(MayBeUnset, false);
  Value Decoded;
  if (Layout.Kind == TypeKind::Referent) {
    PartsLeft -= PartsLeft != 0;
    return decode(*Layout.Element, Found.First, Stride);
  }
  if (Layout.Kind == TypeKind::Text) {
    Copied = std::min(Count, Copied);
    PartsLeft -= std::min(PartsLeft, Copied / sizeof(Value::Part));
    Decoded = decodeText(Found.First.Bytes.take_front(Copied * Stride), Stride,
                         Copied < Count);
  } else {
    Decoded = Layout.Kind == TypeKind::BitSequence
                  ? decodeBits(Count, Found.First)
                  : decodeArray(*Layout.Element, Stride, Count, Found.First);
    Decoded.IsKeyed = Layout.Kind == TypeKind::Map;
    if (Decoded.IsCut && Found.Last.Bytes.size() >= Stride)
      Decoded.Last =
          std::make_shared<Value>(decode(*Layout.Element, Found.Last, Stride));
  }
  Decoded.Length = Decoded.IsCut && Count != format::UnknownCount ? Count : 0;
  return Decoded;
}

/// In format 1 the object's own bytes say where its elements were.
Value ValueDecoder::decodeByExtent(const Type &Layout, Memory From) {
  if (From.Bytes.size() < Layout.Size)
    return beyond(From);
  const format::ExtentRule &Rule = Layout.Extent;
  // A short libc++ string leaves its other words as they were.
  bool IsShort = Rule.Kind == format::ExtentKind::LibcxxString;
  if (isUnset(From.Bytes.slice(IsShort ? 0 : Rule.Pointer, sizeof(uint64_t))))
    return Value::unknown(Value::Unset);

  auto [Address, Count, InObject] = format::extentOf(Rule, From.Bytes.data());
  if (Rule.Kind == format::ExtentKind::Terminated)
    return Address ? decodeCString(Address, Rule.ElementSize) : Form::Null;
  Memory First;
  if (InObject)
    First = From.from(Address);
  else if (Captured)
    First = Captured->contentsAt(Address).value_or(Memory());
  return decodeElements(Layout, {First, {}, Count});
}

Value ValueDecoder::decodeContainer(const Type &Layout, Memory From) {
  if (Layout.Extent.Kind != format::ExtentKind::Packed)
    return decodeByExtent(Layout, From);
  const Unpacked *Whole = Captured ? Captured->unpacked() : nullptr;
  std::optional<Elements> Found =
      Whole ? Whole->elementsAt(From) : std::nullopt;
  if (!Found)
    return From.Bytes.size() < Layout.Size ? beyond(From)
                                           : Value::unknown(Value::NotCopied);
  if (Found->Flaw)
    return Value::unknown(
        Found->Flaw == format::Flaw::Unset ? Value::Unset : Value::Unreadable);
  return decodeElements(Layout, *Found);
}

} // namespace lstrace
