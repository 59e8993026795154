#include "render/Rows.h"

#include "query/Operators.h"
#include "reader/Output.h"
#include "render/Json.h"
#include "render/Spelling.h"

#include "llvm/Support/Format.h"

using namespace llvm;

namespace lstrace {
namespace {

/// The columns that depend on the event's kind.
struct Details {
  std::optional<std::string> Variable, Path, Type, Address, Cause;
  std::optional<Value> Held;
  std::optional<std::string> Text;
  bool IsParameter = false;
  bool IsGlobal = false;
};

std::optional<std::string> textOf(const std::optional<Value> &Held) {
  return Held && Held->isText() ? std::optional(Held->Text) : std::nullopt;
}

Details detailsOf(const Event &Shown) {
  Details Found;
  if (Shown.isStore()) {
    Store Stored = decodeStore(Shown);
    Found.Variable = Stored.Subject->Name;
    Found.Path = spell(Stored.Steps);
    if (Stored.Layout)
      Found.Type = Stored.Layout->Name;
    if (Stored.Address)
      Found.Address = spellAddress(*Stored.Address);
    Found.Held = std::move(Stored.New);
    Found.Text = textOf(Stored.Text);
    Found.IsParameter = Stored.Subject->IsParameter;
    Found.IsGlobal = Stored.Subject->IsGlobal;
  } else if (Shown.Kind == EventKind::Alias) {
    Found.Variable = Shown.Where->Subject->Name;
    Found.Path = spell(aliasTarget(Shown));
  } else if (is_contained(
                 {EventKind::Return, EventKind::Branch, EventKind::Check},
                 Shown.Kind)) {
    Found.Held = decodeResult(Shown);
  } else if (has(Shown.Kind, format::HasException)) {
    if (std::string Name = exceptionType(Shown); !Name.empty())
      Found.Type = Name;
    Found.Text = textOf(exceptionMessage(Shown));
  } else if (Shown.Kind == EventKind::Output) {
    Found.Path = Output(Shown).stream().str();
    Found.Text = textOf(Output(Shown).value());
  } else if (Shown.Kind == EventKind::Mark) {
    Found.Text = textOf(markLabel(Shown));
  } else if (Shown.Kind == EventKind::Gap) {
    Found.Cause = nameOf(Shown.Cause);
  }
  if (!Found.Text)
    Found.Text = textOf(Found.Held);
  return Found;
}

std::optional<std::string> jsonOf(const std::optional<Value> &Held) {
  if (!Held)
    return std::nullopt;
  std::string Text;
  raw_string_ostream OS(Text);
  JsonWriter Json(OS);
  writeValue(Json, *Held);
  Json.flush();
  return Text;
}

/// Never as an integer, so that an engine that infers types finds one.
void writeNumber(JsonWriter &Json, const std::optional<Value> &Held) {
  using enum Value::Form;
  bool IsNumber = Held && is_contained({Bool, Integer, Real}, Held->Is);
  double Number = IsNumber ? toDouble(*Held) : NAN;
  if (!std::isfinite(Number))
    return Json.value(nullptr);
  SmallString<32> Digits;
  raw_svector_ostream(Digits) << llvm::format("%.17g", Number);
  if (Digits.find_first_of(".e") == StringRef::npos)
    Digits += ".0";
  Json.rawValue(Digits);
}

void writeRow(JsonWriter &Json, const TraceFile &File, uint64_t Sequence,
              const Event &Shown) {
  auto Text = [&](StringRef Key, std::optional<StringRef> Known) {
    Known ? writeAttribute(Json, Key, *Known) : Json.attribute(Key, nullptr);
  };
  auto Integer = [&](StringRef Key, bool IsKnown, auto Get) {
    Json.attribute(Key, IsKnown ? json::Value(int64_t(Get())) : nullptr);
  };
  const Call *In = Shown.Where ? Shown.In : nullptr;
  Details Own = detailsOf(Shown);

  Text("trace", File.name());
  Text("host", File.host().empty() ? std::nullopt : std::optional(File.host()));
  Text("program", File.program());
  Json.attribute("exit_status", File.exitStatus());
  Json.attribute("process", Shown.On->Process);
  Json.attribute("thread", Shown.On->Id);
  Json.attribute("sequence", Sequence);
  Text("id", spell(Shown.id()));
  Text("event", nameOf(Shown.Kind));
  Integer("time", Shown.IsTimed, [&] { return Shown.Time; });
  Integer("call", In, [&] { return In->Number; });
  Integer("caller", In && In->Caller, [&] { return In->Caller; });
  Integer("instance", In && In->HasInstance, [&] { return In->Instance; });
  Text("function", In ? std::optional(Shown.Where->Owner->Name) : std::nullopt);
  Text("file", In ? std::optional(Shown.Where->File) : std::nullopt);
  Integer("line", In, [&] { return Shown.line(); });
  Text("variable", Own.Variable);
  Text("path", Own.Path);
  Text("type", Own.Type);
  Text("value", jsonOf(Own.Held));
  Json.key("number");
  writeNumber(Json, Own.Held);
  Text("text", Own.Text);
  Text("address", Own.Address);
  Text("cause", Own.Cause);
  Json.attribute("argument", Shown.isArgument());
  Json.attribute("parameter", Own.IsParameter);
  Json.attribute("global", Own.IsGlobal);
  Json.attribute("indirect", Shown.isStore() && Shown.isFromElsewhere());
  Json.attribute("truncated", Own.Held && Own.Held->isTruncated());
  Json.attribute("restated", Shown.IsRestated);
}

} // namespace

void printRows(raw_ostream &OS, const Selection &Chosen) {
  assert(Chosen.traces().Files.size() == 1);
  const TraceFile &File = *Chosen.traces().Files.front();
  uint64_t Sequence = 0;
  for (Selection::Cursor Events(Chosen);
       const Event *Next = Events.nextShown();)
    printJsonLine(
        OS, [&](JsonWriter &Json) { writeRow(Json, File, ++Sequence, *Next); });
}

} // namespace lstrace
