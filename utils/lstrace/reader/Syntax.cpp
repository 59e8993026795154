#include "reader/Syntax.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

static bool isNameLetter(char Letter) {
  return isAlnum(Letter) || Letter == '_' || Letter == '$' || !isASCII(Letter);
}

static bool startsName(StringRef Text) {
  return !Text.empty() && isNameLetter(Text.front()) && !isDigit(Text.front());
}

/// What follows a class's template arguments, if any, and its `::`.
static StringRef afterScope(StringRef Text) {
  for (int Depth = 0; !Text.empty() && (Depth || Text.front() == '<');
       Text = Text.drop_front())
    Depth += (Text.front() == '<') - (Text.front() == '>');
  return Text.consume_front("::") ? Text : "";
}

/// It may be qualified, or numbered as in `values#2`. Empty if there is none.
static StringRef consumeName(StringRef &Text) {
  if (!startsName(Text))
    return "";
  StringRef Rest = Text.drop_while(isNameLetter);
  while (startsName(afterScope(Rest)))
    Rest = afterScope(Rest).drop_while(isNameLetter);
  if (Rest.size() > 1 && Rest.front() == '#' && isDigit(Rest[1]))
    Rest = Rest.drop_front().drop_while(isDigit);
  return std::exchange(Text, Rest).drop_back(Rest.size());
}

std::optional<Value> consumeNumber(StringRef &Text) {
  // Bounds the work of converting it.
  constexpr size_t MaxDigits = 200;
  std::string Start = Text.take_front(MaxDigits).str();
  char *End = nullptr;
  std::strtold(Start.c_str(), &End);
  StringRef Digits = Text.take_front(End - Start.c_str());
  if (Digits.empty())
    return std::nullopt;
  StringRef Magnitude = Digits.ltrim("+-");
  unsigned Radix = Magnitude.consume_front_insensitive("0x") ? 16 : 10;
  std::optional<Value> Number;
  APFloat Real(APFloat::IEEEquad());
  if (APInt Bits; !Magnitude.getAsInteger(Radix, Bits)) {
    APSInt Signed(Bits.zext(Bits.getBitWidth() + 1), /*isUnsigned=*/false);
    Number.emplace(Form::Integer, Digits.front() == '-' ? -Signed : Signed);
  } else if (!errorToBool(
                 Real.convertFromString(Digits, APFloat::rmNearestTiesToEven)
                     .takeError())) {
    Number.emplace(Real);
  }
  Text = Text.drop_front(Number ? Digits.size() : 0);
  return Number;
}

std::optional<Value> consumeQuoted(StringRef &Text) {
  StringRef Quote = Text.take_front();
  if (Quote != "\"" && Quote != "'")
    return std::nullopt;
  Text = Text.drop_front();
  std::string Letters;
  while (!Text.consume_front(Quote)) {
    bool IsEscaped = Text.consume_front("\\");
    if (Text.empty())
      return std::nullopt;
    if (uint8_t Byte; IsEscaped && Text.size() > 2 && Text.front() == 'x' &&
                      tryGetHexFromNibbles(Text[1], Text[2], Byte)) {
      Letters += static_cast<char>(Byte);
      Text = Text.drop_front(3);
      continue;
    }
    size_t Escape = IsEscaped ? StringRef("nrt0\\'\"").find(Text.front()) : 0;
    if (Escape == StringRef::npos)
      return std::nullopt;
    Letters += IsEscaped ? "\n\r\t\0\\'\""[Escape] : Text.front();
    Text = Text.drop_front();
  }
  bool IsChar = Quote == "'" && Letters.size() == 1;
  return Value(IsChar ? Form::Char : Form::String, Letters);
}

static std::optional<Value> consumeKey(StringRef &Text) {
  if (Text.consume_front("...") || Text.starts_with("]"))
    return Value();
  if (StringRef Name = consumeName(Text); !Name.empty()) {
    if (Name == "true" || Name == "false")
      return Value::boolean(Name == "true");
    return Value(Form::Enumerator, Name.substr(Name.rfind(':') + 1));
  }
  std::optional<Value> Number = consumeNumber(Text);
  return Number ? Number : consumeQuoted(Text);
}

/// `*`, `&`, `(Name *)` or `(Name &)`.
static std::optional<PathStep> consumePrefix(StringRef &Text) {
  if (Text.consume_front("*"))
    return PathStep{StepKind::Dereference};
  if (Text.consume_front("&"))
    return PathStep{StepKind::AddressOf};
  auto [Inside, After] = Text.split(')');
  bool IsCast = Inside.consume_back("*");
  if (!Inside.consume_front("(") || (!IsCast && !Inside.consume_back("&")) ||
      Inside.empty() || !isNameLetter(Inside.front()))
    return std::nullopt;
  Text = After;
  return PathStep{IsCast ? StepKind::Cast : StepKind::Base, Inside.rtrim()};
}

static bool consumeSuffixes(StringRef &Text, Path &Steps) {
  for (;;) {
    if (Text.consume_front("[")) {
      std::optional<Value> Key = consumeKey(Text);
      if (!Key || !Text.consume_front("]"))
        return false;
      Steps.push_back(PathStep::keyed(std::move(*Key)));
    } else if (Text.consume_front("()")) {
      Steps.push_back({StepKind::Call});
    } else if (bool IsArrow = Text.consume_front("->");
               IsArrow || Text.consume_front(".")) {
      if (IsArrow)
        Steps.push_back({StepKind::Dereference});
      StringRef Name = consumeName(Text);
      if (Name.empty())
        return false;
      Steps.push_back(
          {Text.consume_front("()") ? StepKind::Call : StepKind::Member, Name});
    } else {
      return true;
    }
  }
}

static bool consumeSteps(StringRef &Text, Path &Steps, unsigned DepthLeft) {
  if (DepthLeft == 0)
    return false;
  if (std::optional<PathStep> Prefix = consumePrefix(Text)) {
    bool Found = consumeSteps(Text, Steps, DepthLeft - 1);
    Steps.push_back(*Prefix);
    return Found;
  }
  if (Text.consume_front("("))
    return consumeSteps(Text, Steps, DepthLeft - 1) &&
           Text.consume_front(")") && consumeSuffixes(Text, Steps);
  Steps.push_back(PathStep::member(consumeName(Text)));
  return !Steps.back().Name.empty() && consumeSuffixes(Text, Steps);
}

std::optional<Path> consumePath(StringRef &Text) {
  constexpr unsigned MaxNesting = 32;
  Path Steps;
  if (!consumeSteps(Text, Steps, MaxNesting))
    return std::nullopt;
  return Steps;
}

Path parsePath(StringRef Text) {
  StringRef Rest = Text.trim();
  std::optional<Path> Steps = consumePath(Rest);
  return Steps && Rest.empty() ? std::move(*Steps)
                               : Path{PathStep::member(Text)};
}

std::optional<EventId> parseEventId(StringRef Text) {
  EventId Id;
  Text = Text.trim().trim('"');
  if (Text.consumeInteger(10, Id.Chunk) || !Text.consume_front(".") ||
      Text.consumeInteger(10, Id.Offset) || !Text.consume_front("."))
    return std::nullopt;
  Id.IsInferred = Text.consume_front("r");
  return to_integer(Text, Id.Index, 10) ? std::optional(Id) : std::nullopt;
}

} // namespace lstrace
