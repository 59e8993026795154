// page/model.js describes the data that this writes into the page.
#include "export/Html.h"

#include "explain/Summary.h"
#include "export/PageCauses.h"
#include "export/PageStates.h"
#include "query/Why.h"
#include "render/Ending.h"
#include "render/Json.h"
#include "render/Sources.h"
#include "render/Text.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral Page =
#include "Page.inc"
    ;
constexpr StringLiteral DataPlaceholder = "TRACE_DATA";
constexpr int64_t None = -1;

/// Empty if the process ended well.
std::string describeEnd(const TraceFile &File, const Reader &Finished) {
  constexpr size_t MaxPlaces = 3;
  std::vector<std::string> Places;
  for (auto [On, Innermost] : Finished.threads())
    if (Innermost && On->Process == File.header().Process)
      Places.push_back(printable(Innermost->Callee->Name) + " (" +
                       placeOf(*Innermost->LastSite) + ")");
  std::string Text = describeEnding(File, !Places.empty());
  if (Text.empty())
    return "";
  Text = formatv("Process {0} {1}.", File.header().Process, Text);
  if (Places.size() > MaxPlaces)
    Places[MaxPlaces] =
        "and " + counted(Places.size() - MaxPlaces, "more call");
  if (!Places.empty())
    Text += " Its trace ends inside " +
            join(ArrayRef(Places).take_front(MaxPlaces + 1), ", ") + '.';
  return Text;
}

class PageData {
public:
  explicit PageData(const Selection &Chosen)
      : Chosen(Chosen), Input(Chosen.traces()), Events(Chosen), Files(Input),
        States(Chosen, Tables) {
    if (!errorToBool(checkHasFlow(Input)))
      Failure = summarizeFailure(Input);
    for (const SummaryItem &Each : Failure)
      FailureRows[Each.Shown] = None;
  }

  void write(JsonWriter &Json) {
    Json.object([&] {
      writeAttribute(Json, "program",
                     printable(Input.Files.front()->program()));
      Json.attributeArray("events", [&] {
        while (const Event *Next = Events.next())
          observe(Json, *Next);
      });
      writeRows(Json, "calls", CallRows);
      States.write(Json);
      writeWholeTrace(Json);
      writeObjects(Json, "failure", Failure, [&](const SummaryItem &Each) {
        Json.attribute("event", FailureRows[Each.Shown]);
        writeAttribute(Json, "place", Each.Place);
        writeAttribute(Json, "words", Each.Words);
      });
      if (std::optional<std::vector<PageRow>> Rows = listCauses(Chosen, Tables))
        writeRows(Json, "causes", *Rows);
      writeObjects(Json, "threads", ThreadIds, [&](const auto &Each) {
        Json.attribute("process", Each.first.first);
        Json.attribute("id", Each.first.second);
      });
      writeObjects(Json, "files", FileNames, [&](const auto &Each) {
        writeAttribute(Json, "name", printable(Each.second));
        Json.attribute("isNewer", Each.first->IsNewer);
        writeStrings(Json, "lines", Each.first->Lines);
      });
      Tables.write(Json);
    });
  }

private:
  struct CallState {
    uint64_t Serial = 0;
    CallState *Creator = nullptr;
    uint64_t CreatorSerial = 0;
    const Call *Open = nullptr;
    /// In its creator.
    const Site *CalledAt = nullptr;
    /// Its row, once it or a callee has an event in the page.
    int64_t Index = None;

    CallState *creator() const {
      return Creator && Creator->Serial == CreatorSerial ? Creator : nullptr;
    }
  };

  /// What the filters do not change: its size, and how it ends.
  void writeWholeTrace(JsonWriter &Json) {
    Json.attribute("traceEvents", States.finish());
    std::vector<std::string> Endings;
    for (const auto &File : Input.Files)
      if (std::string Text = describeEnd(*File, States.reader()); !Text.empty())
        Endings.push_back(Text);
    writeAttribute(Json, "ending", join(Endings, " "));
  }

  int64_t name(StringRef Text) { return Tables.text(printable(Text)); }

  int64_t fileOf(const Site &Where) {
    return FileNames.insert({&Files.fileOf(Where), Where.File}).first -
           FileNames.begin();
  }

  int64_t threadOf(const Thread &On) {
    return ThreadIds.insert({{On.Process, On.Id}, true}).first -
           ThreadIds.begin();
  }

  /// Gives rows to the call and to those of its creators that have none.
  int64_t rowOf(const Call &Open) {
    SmallVector<CallState *> Missing;
    for (CallState *Each = &Calls[Open]; Each && Each->Index == None;
         Each = Each->creator())
      Missing.push_back(Each);
    for (CallState *Each : reverse(Missing)) {
      Each->Index = std::ssize(CallRows);
      const Call &Made = *Each->Open;
      const Site *From = Each->CalledAt;
      CallRows.push_back(
          {name(Made.Callee->Name),
           Each->creator() ? Each->creator()->Index : None,
           Made.HasInstance ? name(std::to_string(Made.Instance)) : 0,
           From ? fileOf(*From) : None, From ? From->Line : 0});
    }
    return Calls[Open].Index;
  }

  /// An event's value and its note; and a store's path.
  PageRow describe(const Event &Next) {
    if (Next.isStore()) {
      Store Stored = decodeStore(Next);
      return {Tables.value(Stored.shown()),
              Tables.text(StringRef(TextStyle().origin(Next)).trim()),
              name(spell(Stored.Steps))};
    }
    std::optional<Value> Result =
        Next.Kind == EventKind::Return ? decodeResult(Next) : std::nullopt;
    return {Result ? Tables.value(*Result) : 0,
            Tables.text(TextStyle().describe(Next))};
  }

  void observe(JsonWriter &Json, const Event &Next) {
    if (Next.startsCall()) {
      const Call *Creator = Events.creatorOf(*Next.In);
      Calls[*Next.In] = {Next.In->Serial, Creator ? &Calls[*Creator] : nullptr,
                         Creator ? Creator->Serial : 0, Next.In};
      if (Creator && Creator == Next.In->Parent.get())
        Calls[*Next.In].CalledAt = Next.In->CalledAt;
    }
    if (Events.isShown()) {
      if (!Start)
        Start = Next.Time;
      if (auto Named = FailureRows.find(Next.id()); Named != FailureRows.end())
        Named->second = Shown;
      bool IsInCall = Next.In && Calls[*Next.In].Serial == Next.In->Serial;
      PageRow Row = {Tables.text(kindOf(Next)),
                     IsInCall ? rowOf(*Next.In) : None,
                     threadOf(*Next.On),
                     static_cast<int64_t>(std::max(Next.Time, *Start) - *Start),
                     Next.IsTimed,
                     Next.Where ? fileOf(*Next.Where) : None,
                     Next.Where ? Next.line() : 0};
      Row.append(describe(Next));
      const CallState *Caller = Next.startsCall() && Next.In->creator()
                                    ? Calls[*Next.In].creator()
                                    : nullptr;
      Row.append(States.advanceTo(Next, Shown++, Row[1],
                                  Caller ? Caller->Index : None));
      writeRow(Json, Row);
    }
    if (Next.endsCall())
      Calls[*Next.In].Serial = 0;
  }

  static StringRef kindOf(const Event &Next) {
    if (Next.isArgument())
      return "argument";
    if (Next.isStore() &&
        (Next.IsRestated || Next.Where->Flags & format::SiteIsBinding))
      return "sighting";
    return Next.IsRestated ? "restate" : nameOf(Next.Kind);
  }

  const Selection &Chosen;
  const Traces &Input;
  Selection::Cursor Events;
  Sources Files;
  PerCall<CallState> Calls;
  std::optional<uint64_t> Start;

  /// The symptom and then its likeliest causes, and the rows of their events.
  std::vector<SummaryItem> Failure;
  std::map<EventId, int64_t> FailureRows;

  PageTables Tables;
  PageStates States;
  int64_t Shown = 0;
  std::vector<PageRow> CallRows;
  MapVector<std::pair<uint64_t, uint64_t>, bool> ThreadIds;
  MapVector<const SourceFile *, StringRef> FileNames;
};

} // namespace

Error checkFitsPage(const Selection &Chosen) {
  uint64_t Count = 0;
  for (Selection::Cursor Events(Chosen); Events.nextShown();)
    if (++Count > MaxPageEvents)
      return createStringError(
          "a page holds at most " + grouped(MaxPageEvents) +
          " events; narrow it with --function, --where, --depth or --last");
  return Error::success();
}

void exportHtml(raw_ostream &OS, const Selection &Chosen) {
  std::string Data;
  raw_string_ostream DataStream(Data);
  JsonWriter Json(DataStream);
  PageData(Chosen).write(Json);
  Json.flush();

  auto [Before, After] = Page.split(DataPlaceholder);
  OS << Before;
  // Only a '<' can end a script element, and it is only ever in a string.
  interleave(split(Data, '<'), OS, "\\u003c");
  OS << After;
}

} // namespace lstrace
