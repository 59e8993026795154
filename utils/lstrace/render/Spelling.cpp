#include "render/Spelling.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

#include <charconv>

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

/// The length of the character at the front, or 0 if it is not safe to print.
static size_t printableLength(StringRef Text) {
  if (isASCII(Text.front()))
    return isPrint(Text.front());
  const UTF8 *Next = Text.bytes_begin();
  UTF32 Code;
  if (convertUTF8Sequence(&Next, Text.bytes_end(), &Code, strictConversion) !=
          conversionOK ||
      !sys::unicode::isPrintable(static_cast<int>(Code)))
    return 0;
  return Next - Text.bytes_begin();
}

bool appendEscaped(std::string &Out, StringRef Text, char Quote, size_t Limit) {
  while (!Text.empty() && Out.size() < Limit) {
    char First = Text.front();
    size_t Length = printableLength(Text);
    if (Quote && (First == Quote || First == '\\'))
      Out += '\\';
    if (Length)
      Out += Text.take_front(Length);
    else if (size_t Named = StringRef("\n\r\t\0", 4).find(First); Named < 4)
      (Out += '\\') += "nrt0"[Named];
    else
      Out += "\\x" + toHex(Text.take_front(), /*LowerCase=*/true);
    Text = Text.drop_front(std::max<size_t>(Length, 1));
  }
  return Text.empty();
}

template <typename T> static std::string shortest(T Number) {
  std::array<char, 32> Digits;
  return {Digits.data(),
          std::to_chars(Digits.begin(), Digits.end(), Number).ptr};
}

static std::string spellInteger(const APSInt &Number) {
  if (Number.getBitWidth() > 64)
    return toString(Number, 10);
  return Number.isSigned() ? shortest(Number.getSExtValue())
                           : shortest(Number.getZExtValue());
}

static std::string spellReal(const Value &Scalar) {
  APFloat Real = Scalar.real();
  if (Real.isNaN())
    return "nan";
  if (Real.isInfinity())
    return Real.isNegative() ? "-inf" : "inf";
  std::string Digits;
  if (unsigned Width = Scalar.Number.getBitWidth(); Width <= 32) {
    Digits = shortest(Real.convertToFloat());
  } else if (Width == 64) {
    Digits = shortest(Real.convertToDouble());
  } else {
    SmallString<48> Long;
    Real.toString(Long);
    Digits = Long.str();
  }
  return Digits.find_first_of(".eE") == std::string::npos ? Digits + ".0"
                                                          : Digits;
}

std::string spellGlob(StringRef Name) {
  std::string Glob;
  for (char Letter : Name) {
    if (StringRef("*?[]{}\\").contains(Letter))
      Glob += '\\';
    // A damaged name must not end the line, or start a comment.
    Glob += uint8_t(Letter) < ' ' || Letter == '#' ? '?' : Letter;
  }
  return Glob;
}

std::string spellAddress(uint64_t Address) {
  return "0x" + utohexstr(Address, /*LowerCase=*/true);
}

std::string spell(const Value &Scalar) {
  switch (Scalar.Is) {
  case Form::Unknown:
    if (Scalar.Why == Value::NotCopied)
      return "not copied";
    return Scalar.Why == Value::Unset ? "unset" : "unreadable";
  case Form::Null:
    return "null";
  case Form::Bool:
    return Scalar.Number.isZero() ? "false" : "true";
  case Form::Integer:
    return spellInteger(Scalar.Number);
  case Form::Real:
    return spellReal(Scalar);
  case Form::Address:
    return spellAddress(Scalar.Number.getLimitedValue());
  default:
    return Scalar.Text;
  }
}

static std::string spellSubscript(const PathStep &Step) {
  if (!Step.Key)
    return shortest(Step.Index);
  const Value &Key = *Step.Key;
  if (!Key.isText())
    return Key.isKnown() ? spell(Key) : "...";
  char Quote = Key.Is == Form::Char ? '\'' : '"';
  std::string Quoted(1, Quote);
  appendEscaped(Quoted, Key.Text, Quote);
  return Quoted + Quote + (Key.IsCut ? "..." : "");
}

/// Empty for a step that is written after its operand.
static std::string prefixOf(const PathStep &Step) {
  switch (Step.Kind) {
  case StepKind::Dereference:
    return "*";
  case StepKind::AddressOf:
    return "&";
  case StepKind::Cast:
    return '(' + Step.Name.str() + " *)";
  case StepKind::Base:
    return '(' + Step.Name.str() + " &)";
  default:
    return "";
  }
}

std::string spell(PathRef Steps) {
  const PathStep &Root = Steps.front();
  std::string Text =
      Root.Name.empty() ? spellAddress(Root.Index) : Root.Name.str();
  bool NeedsGrouping = false;
  for (Steps = Steps.drop_front(); !Steps.empty(); Steps = Steps.drop_front()) {
    bool IsArrow = Steps.size() > 1 && Steps[0].Kind == StepKind::Dereference &&
                   !Steps[1].Name.empty() && prefixOf(Steps[1]).empty();
    Steps = Steps.drop_front(IsArrow);
    const PathStep &Step = Steps.front();
    if (std::string Prefix = prefixOf(Step); !Prefix.empty()) {
      Text.insert(0, Prefix);
      NeedsGrouping = true;
      continue;
    }
    if (std::exchange(NeedsGrouping, false))
      Text = '(' + Text + ')';
    if (Step.Kind == StepKind::Subscript)
      Text += '[' + spellSubscript(Step) + ']';
    else if (!Step.Name.empty())
      (Text += IsArrow ? "->" : ".") += Step.Name;
    if (Step.Kind == StepKind::Call)
      Text += "()";
  }
  return Text;
}

std::string spell(EventId Id) {
  std::array<char, 36> Text;
  char *End = std::to_chars(Text.begin(), Text.begin() + 10, Id.Chunk).ptr;
  *End++ = '.';
  End = std::to_chars(End, End + 10, Id.Offset).ptr;
  *End++ = '.';
  *End = 'r';
  End += Id.IsInferred;
  return {Text.data(), std::to_chars(End, End + 10, Id.Index).ptr};
}

} // namespace lstrace
