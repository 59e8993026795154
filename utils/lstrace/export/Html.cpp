// page/model.js describes the data that this writes into the page.
#include "export/Html.h"

#include "render/Json.h"
#include "render/Sources.h"
#include "render/Text.h"

#include "llvm/ADT/MapVector.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral Page =
#include "Page.inc"
    ;
constexpr StringLiteral DataPlaceholder = "TRACE_DATA";
constexpr int64_t None = -1;

class PageData {
public:
  explicit PageData(const Selection &Chosen)
      : Input(Chosen.traces()), Events(Chosen), Files(Input) {
    intern("");
  }

  void write(json::OStream &Json) {
    Json.object([&] {
      writeAttribute(Json, "program",
                     printable(Input.Files.front()->program()));
      Json.attributeArray("events", [&] {
        while (const Event *Next = Events.next())
          observe(Json, *Next);
      });
      Json.attributeArray("calls", [&] {
        for (ArrayRef<int64_t> Row : CallRows)
          writeRow(Json, Row);
      });
      writeObjects(Json, "threads", ThreadIds, [&](const auto &Each) {
        Json.attribute("process", Each.first.first);
        Json.attribute("id", Each.first.second);
      });
      writeObjects(Json, "files", FileNames, [&](const auto &Each) {
        writeAttribute(Json, "name", printable(Each.second));
        Json.attribute("isNewer", Each.first->IsNewer);
        writeStrings(Json, "lines", Each.first->Lines);
      });
      writeStrings(Json, "strings", Strings);
    });
  }

private:
  struct CallState {
    uint64_t Serial = 0;
    CallState *Creator = nullptr;
    uint64_t CreatorSerial = 0;
    const Call *Open = nullptr;
    /// Its row, once it or a callee has an event in the page.
    int64_t Index = None;

    CallState *creator() const {
      return Creator && Creator->Serial == CreatorSerial ? Creator : nullptr;
    }
  };

  /// What an event says, as indices of strings.
  struct Wording {
    int64_t Path = 0, New = 0, Old = 0, Variable = 0, Whole = 0, Note = 0;
  };

  static void writeRow(json::OStream &Json, ArrayRef<int64_t> Row) {
    Json.array([&] {
      for (int64_t Cell : Row)
        Json.value(Cell);
    });
  }

  int64_t intern(StringRef Text) {
    auto [Entry, IsNew] = StringIds.try_emplace(Text, Strings.size());
    if (IsNew)
      Strings.push_back(Entry->first());
    return Entry->second;
  }
  int64_t intern(const Value &Held) { return intern(TextStyle().value(Held)); }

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
      const Function &Callee = *Each->Open->Callee;
      CallRows.push_back({intern(printable(Callee.Name)),
                          Each->creator() ? Each->creator()->Index : None,
                          Each->Open->HasInstance
                              ? intern(std::to_string(Each->Open->Instance))
                              : 0});
    }
    return Calls[Open].Index;
  }

  Wording wordStore(const Event &Next) {
    Store Stored = decodeStore(Next);
    Frame &In = Values[*Next.In];
    std::optional<Value> Old = In.Variables.before(Stored);
    In.observe(Next, &Stored);
    if (!Events.isShown())
      return {};
    Wording Words = {intern(printable(spell(Stored.Steps))),
                     intern(Stored.shown())};
    if (Old && *Old != Stored.New)
      Words.Old = intern(*Old);
    if (findPart(*Stored.Subject->Layout, PathRef(Stored.Steps).drop_front())) {
      StringRef Name = Stored.Subject->Name;
      Words.Variable = intern(printable(Name));
      Words.Whole =
          intern(In.Variables.find(PathStep::member(Name), Next.Where->Line)
                     .value_or(Stored.New));
    }
    Words.Note = intern(StringRef(TextStyle().origin(Next)).trim());
    return Words;
  }

  Wording wordOther(const Event &Next) {
    Values.observe(Next);
    if (!Events.isShown())
      return {};
    Wording Words = {.Note = intern(TextStyle().describe(Next))};
    if (Next.Kind == EventKind::Return)
      if (std::optional<Value> Result = decodeResult(Next))
        Words.New = intern(*Result);
    return Words;
  }

  void observe(json::OStream &Json, const Event &Next) {
    if (Next.startsCall()) {
      const Call *Creator = Events.creatorOf(*Next.In);
      Calls[*Next.In] = {Next.In->Serial, Creator ? &Calls[*Creator] : nullptr,
                         Creator ? Creator->Serial : 0, Next.In};
    }
    Wording Words = Next.isStore() ? wordStore(Next) : wordOther(Next);
    if (Events.isShown()) {
      if (!Start)
        Start = Next.Time;
      bool IsInCall = Next.In && Calls[*Next.In].Serial == Next.In->Serial;
      writeRow(Json,
               {intern(kindOf(Next)), IsInCall ? rowOf(*Next.In) : None,
                threadOf(*Next.On),
                static_cast<int64_t>(std::max(Next.Time, *Start) - *Start),
                Next.Where ? fileOf(*Next.Where) : None,
                Next.Where ? Next.line() : 0, Words.Path, Words.New, Words.Old,
                Words.Variable, Words.Whole, Words.Note});
    }
    if (Next.endsCall())
      Calls[*Next.In].Serial = 0;
  }

  static StringRef kindOf(const Event &Next) {
    if (Next.isArgument())
      return "argument";
    return Next.IsRestated ? "restate" : nameOf(Next.Kind);
  }

  const Traces &Input;
  Selection::Cursor Events;
  Sources Files;
  Frames Values;
  PerCall<CallState> Calls;
  std::optional<uint64_t> Start;

  std::vector<std::array<int64_t, 3>> CallRows;
  MapVector<std::pair<uint64_t, uint64_t>, bool> ThreadIds;
  MapVector<const SourceFile *, StringRef> FileNames;
  StringMap<int64_t> StringIds;
  std::vector<StringRef> Strings;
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
  json::OStream Json(DataStream);
  PageData(Chosen).write(Json);

  auto [Before, After] = Page.split(DataPlaceholder);
  OS << Before;
  // Only a '<' can end a script element, and it is only ever in a string.
  interleave(split(Data, '<'), OS, "\\u003c");
  OS << After;
}

} // namespace lstrace
