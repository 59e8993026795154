#include "render/Json.h"

#include "reader/Output.h"
#include "render/Spelling.h"
#include "values/Captures.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

using Form = Value::Form;

void writeValue(JsonWriter &Json, const Value &Shown) {
  switch (Shown.Is) {
  case Form::Unknown:
    return Json.object([&] { writeAttribute(Json, "unknown", spell(Shown)); });
  case Form::Null:
    return Json.value(nullptr);
  case Form::Bool:
  case Form::Integer:
    return Json.rawValue(spell(Shown));
  case Form::Real:
    return Shown.real().isFinite() ? Json.rawValue(spell(Shown))
                                   : Json.string(spell(Shown));
  case Form::Address:
    return Json.string(spell(Shown));
  case Form::Record:
    return Json.object([&] {
      for (const Value::Part &Each : Shown.Parts)
        writeAttribute(Json, Each.Name, Each.Held);
    });
  case Form::Array:
    if (Shown.isSparse())
      return Json.object([&] {
        for (const Value::Part &Each : Shown.Parts)
          writeAttribute(Json, std::to_string(Each.Index), Each.Held);
      });
    return Json.array([&] {
      for (const Value::Part &Each : Shown.Parts)
        writeValue(Json, Each.Held);
    });
  default:
    return Json.string(Shown.Text);
  }
}

void writeAttribute(JsonWriter &Json, StringRef Key, const Value &Shown) {
  Json.tracedKey(Key);
  writeValue(Json, Shown);
}

static void addHiddenBytes(const Value &Shown, std::string &Hex) {
  if (!Shown.Raw.empty() || (Shown.isText() && !json::isUTF8(Shown.Text)))
    Hex +=
        (Hex.empty() ? "" : " ") +
        toHex(Shown.Raw.empty() ? Shown.Text : Shown.Raw, /*LowerCase=*/true);
  for (const Value::Part &Each : Shown.Parts)
    addHiddenBytes(Each.Held, Hex);
}

/// The containers within a value that have their last element, depth first.
static void findCutParts(const Value &Whole,
                         SmallVectorImpl<const Value *> &Cut) {
  auto Visit = [&](const Value &Part) {
    if (Part.Last)
      Cut.push_back(&Part);
    findCutParts(Part, Cut);
  };
  for (const Value::Part &Each : Whole.Parts)
    Visit(Each.Held);
  if (Whole.Last)
    Visit(*Whole.Last);
}

void writeWithNotes(JsonWriter &Json, StringRef Key, const Value &Shown) {
  writeAttribute(Json, Key, Shown);
  if (Shown.isTruncated())
    Json.attribute("truncated", true);
  if (Shown.IsCut && Shown.Length)
    Json.attribute("length", Shown.Length);
  if (Shown.Last)
    writeAttribute(Json, "last", *Shown.Last);
  SmallVector<const Value *, 0> Cut;
  findCutParts(Shown, Cut);
  if (!Cut.empty())
    writeObjects(Json, "cut", Cut, [&](const Value *Each) {
      Json.attribute("length", Each->Length);
      writeAttribute(Json, "last", *Each->Last);
    });
  if (Shown.hasRemark())
    writeAttribute(Json, "text", Shown.Text);
  // A container of characters is an array like any other, and a text too.
  if (Shown.Is == Form::Array && !Shown.Parts.empty() && !Shown.isSparse() &&
      all_of(Shown.Parts, [](const Value::Part &Each) {
        return Each.Held.Is == Form::Char;
      })) {
    std::string Joined;
    for (const Value::Part &Each : Shown.Parts)
      Joined += Each.Held.Text;
    writeAttribute(Json, "text", Joined);
  }
  std::string Hex;
  addHiddenBytes(Shown, Hex);
  if (!Hex.empty())
    Json.attribute("hex", Hex);
}

void writeStoreFields(JsonWriter &Json, const Event &Shown,
                      const Store &Stored) {
  writeAttribute(Json, "variable", Stored.Subject->Name);
  writeAttribute(Json, "path", spell(Stored.Steps));
  writeAttribute(Json, "type", Stored.Layout ? Stored.Layout->Name : "");
  writeWithNotes(Json, "value", Stored.New);
  if (Stored.Text)
    writeWithNotes(Json, "text", *Stored.Text);
  if (Stored.Pointee)
    writeAttribute(Json, "pointee", *Stored.Pointee);
  if (Stored.Subject->IsParameter)
    Json.attribute("parameter", true);
  if (Stored.Subject->IsGlobal)
    Json.attribute("global", true);
  if (Stored.Address)
    writeAttribute(Json, "address", spellAddress(*Stored.Address));
  if (Shown.isFromElsewhere()) {
    Json.attribute("indirect", true);
    if (Shown.Captured && Shown.Captured->isPerhaps())
      Json.attribute("perhaps", true);
    if (Shown.MadeOn)
      Json.attribute("by_thread", Shown.MadeOn->Id);
    else if (!Shown.Where->Detail.empty())
      writeAttribute(Json, "callee", Shown.Where->Detail);
  }
  if (Stored.Old && Stored.Old->isKnown())
    writeAttribute(Json, "old", *Stored.Old);
  if (!Stored.Changed.empty())
    writeStrings(Json, "changed", map_range(Stored.Changed, [](PathRef Each) {
                   return spell(Each);
                 }));
}

static void writeDetails(JsonWriter &Json, const Event &Shown) {
  switch (Shown.Kind) {
  case EventKind::Enter:
    if (Shown.In->Caller)
      Json.attribute("caller", Shown.In->Caller);
    if (Shown.In->CalledAt)
      Json.attribute("call_line", Shown.In->CalledAt->Line);
    if (Shown.In->This)
      writeAttribute(Json, "this", spellAddress(Shown.In->This));
    if (!Shown.In->Callee->Container.empty())
      writeAttribute(Json, "container", Shown.In->Callee->Container);
    break;
  case EventKind::Store:
  case EventKind::Change:
    writeStoreFields(Json, Shown, decodeStore(Shown));
    break;
  case EventKind::Alias:
    writeAttribute(Json, "variable", Shown.Where->Subject->Name);
    writeAttribute(Json, "target", spell(aliasTarget(Shown)));
    break;
  case EventKind::Return:
  case EventKind::Branch:
  case EventKind::Check:
    if (std::optional<Value> Result = decodeResult(Shown))
      writeWithNotes(Json, "value", *Result);
    break;
  case EventKind::Throw:
  case EventKind::Catch:
  case EventKind::Unwind:
    if (std::string Name = exceptionType(Shown); !Name.empty())
      writeAttribute(Json, "type", Name);
    if (std::optional<Value> Message = exceptionMessage(Shown))
      writeWithNotes(Json, "what", *Message);
    break;
  case EventKind::Line:
    if (!Shown.Where->Detail.empty())
      writeAttribute(Json, "callee", Shown.Where->Detail);
    break;
  case EventKind::Output:
    writeAttribute(Json, "stream", Output(Shown).stream());
    writeWithNotes(Json, "text", Output(Shown).value());
    break;
  case EventKind::Mark:
    writeWithNotes(Json, "label", markLabel(Shown));
    break;
  case EventKind::Gap:
    writeAttribute(Json, "cause", nameOf(Shown.Cause));
    break;
  default:
    break;
  }
}

void writePlace(JsonWriter &Json, const Site &Where, uint32_t Line) {
  writeAttribute(Json, "function", Where.Owner->Name);
  writeAttribute(Json, "file", Where.File);
  Json.attribute("line", Line ? Line : Where.Line);
}

void writeCommonFields(JsonWriter &Json, const Event &Shown,
                       const Site *Place) {
  writeAttribute(Json, "event", nameOf(Shown.Kind));
  writeAttribute(Json, "id", spell(Shown.id()));
  Json.attribute("process", Shown.On->Process);
  Json.attribute("thread", Shown.On->Id);
  if (!Shown.On->Host.empty())
    writeAttribute(Json, "host", Shown.On->Host);
  if (Shown.Where) {
    Json.attribute("call", Shown.In->Number);
    writePlace(Json, Place ? *Place : *Shown.Where, Place ? 0 : Shown.line());
    if (Shown.In->HasInstance)
      Json.attribute("instance", Shown.In->Instance);
  }
  if (Shown.IsTimed)
    Json.attribute("time", Shown.Time);
  if (Shown.IsRestated)
    Json.attribute("restated", true);
}

void writeEventFields(JsonWriter &Json, const Event &Shown, const Site *Place) {
  writeCommonFields(Json, Shown, Place);
  writeDetails(Json, Shown);
}

void printJsonLine(raw_ostream &OS, const Event &Shown) {
  printJsonLine(OS, [&](JsonWriter &Json) { writeEventFields(Json, Shown); });
}

void printJsonLine(raw_ostream &OS, function_ref<void(JsonWriter &)> Fields) {
  JsonWriter Json(OS);
  Json.object([&] { Fields(Json); });
  Json.flush();
  OS << '\n';
}

} // namespace lstrace
