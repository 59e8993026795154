#include "values/Scalars.h"

#include "format/Records.h"

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

static APInt bitsOf(ArrayRef<uint8_t> Bytes) {
  SmallVector<uint64_t, 2> Words(divideCeil(Bytes.size(), sizeof(uint64_t)));
  std::memcpy(Words.data(), Bytes.data(), Bytes.size());
  return {static_cast<unsigned>(Bytes.size() * 8), Words};
}

static Value decodeInteger(const APInt &Bits, bool IsSigned) {
  return {Form::Integer, APSInt(Bits, !IsSigned)};
}

/// Empty unless every bit has a name.
static std::string nameOfFlags(const Type &Layout, uint64_t Bits) {
  SmallVector<StringRef> Names;
  for (const Enumerator &Each : Layout.Enumerators)
    if (isPowerOf2_64(Each.Value) && Bits & Each.Value) {
      Names.push_back(Each.Name);
      Bits &= ~Each.Value;
    }
  return Bits ? "" : join(Names, "|");
}

static Value decodeMemberPointer(const Type &Layout, const APInt &Bits) {
  constexpr unsigned WordBits = 64;
  // One to a function is its address, or an odd place in a vtable, and then an
  // offset for `this`.
  if (Bits.getBitWidth() > WordBits) {
    APInt Function = Bits.trunc(WordBits);
    return Function.isZero() ? Value(Form::Null)
                             : Value(Form::Address, APSInt(Function));
  }
  if (Bits.isAllOnes())
    return Form::Null;
  for (const Enumerator &Each : Layout.Enumerators)
    if (Bits == Each.Value)
      return {Form::Enumerator, APSInt(Bits), Each.Name};
  return decodeInteger(Bits, /*IsSigned=*/true);
}

static Value decodeEnum(const Type &Layout, const APInt &Bits) {
  bool IsSigned = Layout.Element->Kind == TypeKind::Signed ||
                  Layout.Element->Kind == TypeKind::Char;
  if (IsSigned ? Bits.isSignedIntN(64) : Bits.isIntN(64)) {
    uint64_t Number = IsSigned ? Bits.getSExtValue() : Bits.getZExtValue();
    for (const Enumerator &Each : Layout.Enumerators)
      if (Each.Value == Number)
        return {Form::Enumerator, APSInt(Bits, !IsSigned), Each.Name};
    if (std::string Flags = Layout.Count ? nameOfFlags(Layout, Number) : "";
        !Flags.empty())
      return {Form::Enumerator, APSInt(Bits, !IsSigned), Flags};
  }
  return decodeInteger(Bits, IsSigned);
}

static const fltSemantics *semanticsOf(TypeKind Kind, unsigned Width) {
  if (Kind == TypeKind::X87Float)
    return Width == 80 ? &APFloat::x87DoubleExtended() : nullptr;
  switch (Width) {
  case 16:
    return Kind == TypeKind::BFloat ? &APFloat::BFloat() : &APFloat::IEEEhalf();
  case 32:
    return &APFloat::IEEEsingle();
  case 64:
    return &APFloat::IEEEdouble();
  case 128:
    return &APFloat::IEEEquad();
  default:
    return nullptr;
  }
}

static Value decodeFloat(TypeKind Kind, const APInt &Bits) {
  const fltSemantics *Semantics = semanticsOf(Kind, Bits.getBitWidth());
  return Semantics ? Value(APFloat(*Semantics, Bits))
                   : Value::unknown(Value::NotCopied);
}

Value decodeScalar(const Type &Layout, ArrayRef<uint8_t> Bytes,
                   unsigned BitOffset, unsigned BitSize) {
  if (Bytes.empty())
    return Value::unknown(Value::NotCopied);
  APInt Bits = bitsOf(Bytes);
  if (BitSize)
    Bits = Bits.extractBits(BitSize, BitOffset);
  bool IsSigned = Layout.Kind == TypeKind::Signed;

  switch (Layout.Kind) {
  case TypeKind::Signed:
  case TypeKind::Unsigned:
    if (Layout.Count && Layout.Count < Bits.getBitWidth())
      Bits = Bits.trunc(Layout.Count);
    return decodeInteger(Bits, IsSigned);
  case TypeKind::Bool:
    if (Bits.ugt(1))
      return decodeInteger(Bits, IsSigned);
    return Value::boolean(!Bits.isZero());
  case TypeKind::Char: {
    if (BitSize)
      return decodeInteger(Bits, /*IsSigned=*/true);
    Value Letter = decodeText(Bytes, Bytes.size(), /*IsCut=*/false);
    Letter.Is = Letter.isKnown() ? Form::Char : Form::Unknown;
    return Letter;
  }
  case TypeKind::Float:
  case TypeKind::X87Float:
  case TypeKind::BFloat:
    return decodeFloat(Layout.Kind, Bits);
  case TypeKind::Enum:
    return decodeEnum(Layout, Bits);
  case TypeKind::MemberPointer:
    return decodeMemberPointer(Layout, Bits);
  case TypeKind::Pointer:
    if (Bits.isZero())
      return Form::Null;
    return {Form::Address, APSInt(Bits)};
  default:
    return Value::unknown(Value::NotCopied);
  }
}

static std::string demangled(StringRef Symbol) {
  // The optimizer's suffixes follow a dot.
  std::string Name =
      Symbol.take_front(format::MaxValueSize).split('.').first.str();
  ItaniumPartialDemangler Demangler;
  if (!StringRef(Name).starts_with("_Z") ||
      Demangler.partialDemangle(Name.c_str()))
    return Name;
  std::unique_ptr<char, decltype(&std::free)> Demangled(
      Demangler.isFunction() ? Demangler.getFunctionName(nullptr, nullptr)
                             : Demangler.finishDemangle(nullptr, nullptr),
      std::free);
  if (Demangled)
    Name = Demangled.get();
  for (StringRef Unspelt : {"vtable for ", "(anonymous namespace)::",
                            "__cxx11::", "__1::", "[abi:cxx11]"})
    for (size_t At; (At = Name.find(Unspelt)) != std::string::npos;)
      Name.erase(At, Unspelt.size());
  return Name;
}

/// The text of a template's argument. `Arguments` follow its opening bracket.
static StringRef templateArgument(StringRef Arguments, unsigned Number) {
  size_t Start = 0, At = 0;
  for (int Depth = 0; At < Arguments.size(); ++At) {
    char Letter = Arguments[At];
    Depth +=
        StringRef("<({").contains(Letter) - StringRef(">)}").contains(Letter);
    if (Depth < 0 || (!Depth && Letter == ',' && !Number--))
      break;
    if (!Depth && Letter == ',')
      Start = At + 1;
  }
  return Arguments.slice(Start, At).trim();
}

std::string decodeSymbol(StringRef Symbol) {
  // What manages the target of a std::function or a std::any, in libstdc++ and
  // in libc++, and which of its template arguments is the target's type.
  static constexpr std::pair<StringLiteral, unsigned> Managers[] = {
      {"std::_Function_handler<", 1},
      {"std::any::_Manager_internal<", 0},
      {"std::any::_Manager_external<", 0},
      {"std::__function::__func<", 0},
      {"std::__any_imp::_SmallHandler<", 0},
      {"std::__any_imp::_LargeHandler<", 0}};
  auto [First, Function] = Symbol.split('\n');
  std::string Name = demangled(First);
  for (auto [Start, Number] : Managers) {
    if (!StringRef(Name).starts_with(Start))
      continue;
    StringRef Target =
        templateArgument(StringRef(Name).drop_front(Start.size()), Number);
    bool IsFunctionPointer = Target.contains("(*)") && !Target.ends_with(">") &&
                             !Target.contains("lambda");
    return IsFunctionPointer && !Function.empty() ? demangled(Function)
                                                  : Target.str();
  }
  return Name;
}

static void dropHalfCharacter(std::string &Text) {
  for (size_t Length = 1; Length < 4 && Length <= Text.size(); ++Length) {
    auto Byte = static_cast<UTF8>(Text[Text.size() - Length]);
    if ((Byte & 0xc0) == 0x80)
      continue;
    if (Byte >= 0xc2 && Byte <= 0xf4 && getNumBytesForUTF8(Byte) > Length)
      Text.resize(Text.size() - Length);
    return;
  }
}

/// A lone surrogate, or a unit past Unicode's end, gets the bytes that UTF-8's
/// pattern gives it. They are not valid, so it shows as any bad text does.
static void appendCodePoint(std::string &Text, uint32_t Code) {
  unsigned Trailing = 0;
  for (uint32_t Limit : {0x80, 0x800, 0x10000, 0x200000, 0x4000000})
    Trailing += Code >= Limit;
  uint32_t LeadMark = Trailing ? 0xff80 >> Trailing : 0;
  Text += static_cast<char>(LeadMark | Code >> 6 * Trailing);
  while (Trailing--)
    Text += static_cast<char>(0x80 | (Code >> 6 * Trailing & 0x3f));
}

static void appendUTF16(std::string &Text, ArrayRef<uint8_t> Bytes,
                        bool IsCut) {
  size_t Count = Bytes.size() / 2;
  auto UnitAt = [&](size_t Index) {
    return loadUnaligned<uint16_t>(&Bytes[Index * 2]);
  };
  for (size_t Index = 0; Index < Count;) {
    uint32_t Code = UnitAt(Index++);
    bool IsHigh = (Code & 0xfc00) == 0xd800;
    if (IsHigh && Index == Count && IsCut)
      return;
    if (IsHigh && Index < Count && (UnitAt(Index) & 0xfc00) == 0xdc00)
      Code = 0x10000 + ((Code & 0x3ff) << 10 | (UnitAt(Index++) & 0x3ff));
    appendCodePoint(Text, Code);
  }
}

Value decodeText(ArrayRef<uint8_t> Bytes, uint64_t UnitSize, bool IsCut) {
  Value Decoded(Form::String);
  Decoded.IsCut = IsCut;
  if (UnitSize == 1) {
    Decoded.Text = toStringRef(Bytes);
    if (IsCut)
      dropHalfCharacter(Decoded.Text);
  } else if (UnitSize == 2) {
    appendUTF16(Decoded.Text, Bytes, IsCut);
  } else if (UnitSize == 4) {
    for (; Bytes.size() >= 4; Bytes = Bytes.drop_front(4))
      appendCodePoint(Decoded.Text, loadUnaligned<uint32_t>(Bytes.data()));
  } else {
    return Value::unknown(Value::NotCopied);
  }
  return Decoded;
}

} // namespace lstrace
