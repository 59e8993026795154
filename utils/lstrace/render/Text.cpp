#include "render/Text.h"

#include "reader/Output.h"
#include "values/Captures.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

/// A value's parts are left out once its text is this long.
static constexpr size_t ShortValueLength = 100;

std::string printable(StringRef Text) {
  std::string Out;
  appendEscaped(Out, Text, 0);
  return Out;
}

static void appendValue(std::string &Out, const Value &Shown, size_t Limit);

static void appendParts(std::string &Out, const Value &Shown, size_t Limit) {
  bool IsRecord = Shown.Is == Form::Record;
  bool IsWhole = !Shown.IsCut;
  ListSeparator Comma;
  Out += IsRecord ? '{' : '[';
  for (const Value::Part &Each : Shown.Parts) {
    if (Out.size() >= Limit) {
      IsWhole = false;
      break;
    }
    Out += StringRef(Comma);
    if (IsRecord)
      Out += printable(Each.Name) + '=';
    else if (Shown.isSparse())
      Out += '[' + std::to_string(Each.Index) + "]=";
    appendValue(Out, Each.Held, Limit);
  }
  if (!IsWhole)
    (Out += StringRef(Comma)) += "...";
  if (Shown.Last) {
    Out += ", ";
    appendValue(Out, *Shown.Last, Out.size() + ShortValueLength / 2);
  }
  Out += IsRecord ? '}' : ']';
}

static void appendValue(std::string &Out, const Value &Shown, size_t Limit) {
  if (Shown.isPthreadObject() && Limit != SIZE_MAX) {
    Out += "{...}";
  } else if (Shown.hasParts()) {
    appendParts(Out, Shown, Limit);
  } else if (Shown.isText()) {
    char Quote = Shown.Is == Form::Char ? '\'' : '"';
    Out += Quote;
    bool IsWhole =
        appendEscaped(Out, Shown.Text, Quote, std::max(Limit, Out.size() + 16));
    Out += Quote;
    if (!IsWhole || Shown.IsCut)
      Out += "...";
  } else if (!Shown.isKnown()) {
    Out += '<' + spell(Shown) + '>';
  } else {
    appendEscaped(Out, spell(Shown), 0);
  }
  if (Shown.hasRemark())
    Out += " (" + printable(Shown.Text) + ')';
  if (Shown.Pointee) {
    Out += " (";
    appendValue(Out, *Shown.Pointee, Limit);
    Out += ')';
  }
  if (Shown.IsCut && Shown.Length)
    Out += " (" + grouped(Shown.Length) + " long)";
  if (!Shown.Raw.empty())
    Out +=
        " (bytes " +
        toHex(StringRef(Shown.Raw).take_front(Limit / 2), /*LowerCase=*/true) +
        (Shown.Raw.size() > Limit / 2 ? "...)" : ")");
}

std::string grouped(uint64_t Number) { return formatv("{0:N}", Number); }

std::string counted(uint64_t Number, StringRef Noun) {
  return grouped(Number) + ' ' + Noun.str() + (Number == 1 ? "" : "s");
}

std::string duration(uint64_t Nanoseconds) {
  if (Nanoseconds < 1000)
    return std::to_string(Nanoseconds) + " ns";
  auto Amount = static_cast<double>(Nanoseconds);
  for (StringRef Unit : {"us", "ms"}) {
    Amount /= 1000;
    if (Amount < 1000)
      return formatv("{0:F1} {1}", Amount, Unit);
  }
  return formatv("{0:F2} s", Amount / 1000);
}

std::string placeOf(const Site &Where, uint32_t Line) {
  return printable(sys::path::filename(Where.File)) + ':' +
         std::to_string(Line ? Line : Where.Line);
}

std::string TextStyle::paint(Ink With, StringRef Text) const {
  static constexpr StringLiteral Codes[] = {"1", "36", "32", "35", "2", "1;31"};
  if (!HasColor)
    return Text.str();
  return ("\x1b[" + Codes[size_t(With)] + "m" + Text + "\x1b[0m").str();
}

std::string TextStyle::value(const Value &Shown) const {
  std::string Out;
  appendValue(Out, Shown, IsFull ? SIZE_MAX : ShortValueLength);
  return paint(Ink::Value, Out);
}

/// Leaves out the members that both records hold alike.
static void dropEqualMembers(Value &Old, Value &New) {
  if (Old.Is != Form::Record || New.Is != Form::Record ||
      !std::ranges::equal(Old.Parts, New.Parts, {}, &Value::Part::Name,
                          &Value::Part::Name))
    return;
  for (size_t Index = New.Parts.size(); Index--;) {
    if (Old.Parts[Index] != New.Parts[Index]) {
      dropEqualMembers(Old.Parts[Index].Held, New.Parts[Index].Held);
      continue;
    }
    for (Value *Each : {&Old, &New}) {
      Each->Parts.erase(Each->Parts.begin() + Index);
      Each->IsCut = true;
    }
  }
}

std::string TextStyle::assignment(StringRef Place,
                                  const std::optional<Value> &Old,
                                  const Value &New) const {
  std::string Name = paint(Ink::Variable, printable(Place));
  if (!Old || *Old == New)
    return Name + " = " + value(New);
  Value Before = *Old, After = New;
  if (!IsFull)
    dropEqualMembers(Before, After);
  return Name + ' ' +
         paint(Ink::Faint, TextStyle{false, IsFull}.value(Before)) + " -> " +
         value(After);
}

std::string TextStyle::signature(const Frame &Called) const {
  std::string Out =
      paint(Ink::Function, printable(Called.Where->Owner->Name)) + '(';
  ListSeparator Comma;
  for (const auto &[Name, Held] : Called.Arguments)
    (Out += StringRef(Comma)) +=
        paint(Ink::Variable, printable(Name)) + '=' + value(Held);
  if (Called.IsRestated && Called.Arguments.empty())
    Out += "...";
  return Out + ')';
}

std::string TextStyle::gap(GapCause Cause) const {
  return paint(Ink::Alarm, "gap: events are missing: " + explain(Cause).str());
}

std::string TextStyle::origin(const Event &Stored) const {
  if (!Stored.isFromElsewhere())
    return "";
  if (Stored.MadeOn)
    return paint(Ink::Keyword, " by thread " + utostr(Stored.MadeOn->Id));
  StringRef Callee = Stored.Where->Detail;
  bool IsPerhaps = Stored.Captured && Stored.Captured->isPerhaps();
  return paint(Ink::Keyword,
               (IsPerhaps ? " perhaps changed" : "") +
                   (Callee.empty() ? " from elsewhere"
                                   : " during " + printable(Callee)));
}

std::string TextStyle::describe(const Event &Shown, const Store &Stored,
                                const std::optional<Value> &Old) const {
  return assignment(spell(Stored.Steps), Old, Stored.shownAtEvent()) +
         origin(Shown);
}

std::string TextStyle::describe(const Event &Shown) const {
  std::string Keyword = paint(Ink::Keyword, nameOf(Shown.Kind));
  switch (Shown.Kind) {
  case EventKind::Enter:
    return Keyword + ' ' +
           paint(Ink::Function, printable(Shown.In->Callee->Name));
  case EventKind::Store:
  case EventKind::Change:
    return describe(Shown, decodeStore(Shown), std::nullopt);
  case EventKind::Alias:
    return paint(Ink::Variable, printable(Shown.Where->Subject->Name)) +
           " refers to " +
           paint(Ink::Variable, printable(spell(aliasTarget(Shown))));
  case EventKind::Line:
    return Shown.Where->Detail.empty()
               ? Keyword
               : Keyword + ' ' +
                     paint(Ink::Function, printable(Shown.Where->Detail));
  case EventKind::Output:
    return paint(Ink::Keyword, Output(Shown).stream()) + ' ' +
           value(Output(Shown).value());
  case EventKind::Return:
  case EventKind::Branch:
  case EventKind::Check: {
    std::optional<Value> Result = decodeResult(Shown);
    return Result ? Keyword + ' ' + value(*Result) : Keyword;
  }
  case EventKind::Throw:
  case EventKind::Catch:
  case EventKind::Unwind:
    if (std::string Name = exceptionType(Shown); !Name.empty())
      Keyword += ' ' + printable(Name);
    if (std::optional<Value> Message = exceptionMessage(Shown))
      Keyword += ' ' + value(*Message);
    return Keyword;
  case EventKind::Mark:
    return Keyword + ' ' + value(markLabel(Shown));
  case EventKind::Gap:
    return gap(Shown.Cause);
  default:
    return Keyword;
  }
}

} // namespace lstrace
