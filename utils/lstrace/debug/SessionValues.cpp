// The requests that look at a stop: its threads, frames and variables.
#include "debug/Session.h"

#include "render/Text.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

using Response = Expected<json::Object>;

/// Above any id that Linux gives a thread.
static constexpr int64_t FirstStrandId = 10'000'000;

/// The one that has stopped comes first.
std::vector<Session::Strand> Session::strands() {
  const Window &Around = Paused->Values.window();
  const Stop &Here = Paused->Here;
  uint64_t Shown = Here.shownCall();
  if (Around.standingOf(Shown, Here.At).Is == Standing::Absent)
    Shown = 0;
  std::vector<Strand> All = {{Around.thread(Here.At.Thread).Id, Shown, true}};
  for (auto [On, Innermost] : Around.strands(Here.At)) {
    if (Innermost == Shown || (On && On->Index == Here.At.Thread))
      continue;
    // The system reuses the id of a thread that has ended.
    bool IsThread = On && none_of(All, [Id = On->Id](const Strand &Other) {
                      return Other.Id == Id;
                    });
    int64_t Id =
        IsThread
            ? On->Id
            : StrandIds.try_emplace(Innermost, FirstStrandId + StrandIds.size())
                  .first->second;
    All.push_back({Id, Innermost, IsThread});
  }
  return All;
}

Expected<Session::Strand> Session::strandOf(Arguments Given) {
  std::vector<Strand> All = strands();
  auto Found = std::ranges::find(
      All, Given.getInteger("threadId").value_or(All.front().Id), &Strand::Id);
  if (Found == All.end())
    return createStringError("no thread has that id at this stop");
  return *Found;
}

Response Session::threads(Arguments) {
  json::Array All;
  for (const Strand &Each : Paused ? strands() : std::vector<Strand>()) {
    std::string Name = "Thread " + std::to_string(Each.Id);
    if (!Each.IsThread) {
      const Frame &Waiting = Paused->Values.call(Each.Innermost).Values;
      Name = TextStyle().signature(Waiting) +
             (Waiting.Instance ? ", suspended" : ", on no thread");
    }
    All.push_back(json::Object{{"id", Each.Id}, {"name", Name}});
  }
  return json::Object{{"threads", std::move(All)}};
}

json::Object Session::frameOf(uint64_t Call) {
  const Frame &Now = Paused->Values.call(Call).Values;
  SourcePaths::File &File = Trace->Files.fileOf(*Now.Where);
  if (!std::exchange(File.IsChecked, true) && Trace->Files.textOf(File).IsNewer)
    Client.say(File.Path + " has changed since the program ran");
  Paused->Frames.push_back(Call);
  return json::Object{
      {"id", Paused->Frames.size()},
      {"name", printable(Now.Where->Owner->Name)},
      {"source", Trace->Files.describe(File)},
      {"line", std::max<int64_t>(int64_t{Now.Line} + LineShift, 0)},
      {"column", FirstColumn}};
}

/// The part of a list that `Start` and `Count` ask for. A count of 0 is all.
template <typename T>
static auto pageOf(const std::vector<T> &All, const json::Object &Given,
                   StringRef Start, StringRef Count) {
  size_t First =
      std::min<uint64_t>(Given.getInteger(Start).value_or(0), All.size());
  size_t Size = Given.getInteger(Count).value_or(0);
  return seq(First,
             First + std::min(Size ? Size : SIZE_MAX, All.size() - First));
}

Response Session::stackTrace(Arguments Given) {
  Expected<Strand> Wanted = strandOf(Given);
  if (!Wanted)
    return Wanted.takeError();
  std::vector<uint64_t> Calls =
      Paused->Values.window().stackOf(Wanted->Innermost, Paused->Here.At);
  json::Array Frames;
  for (size_t Index : pageOf(Calls, Given, "startFrame", "levels"))
    Frames.push_back(frameOf(Calls[Index]));
  return json::Object{{"stackFrames", std::move(Frames)},
                      {"totalFrames", Calls.size()}};
}

Expected<uint64_t> Session::callOf(Arguments Given) {
  std::optional<int64_t> Id = Given.getInteger("frameId");
  if (Id && *Id - 1ULL < Paused->Frames.size())
    return Paused->Frames[*Id - 1];
  if (uint64_t Innermost = strands().front().Innermost; !Id && Innermost)
    return Innermost;
  return createStringError("no frame has that id at this stop");
}

size_t Session::addTree(std::function<std::vector<Item>()> List) {
  Paused->Trees.push_back({std::move(List)});
  return Paused->Trees.size();
}

size_t Session::referenceTo(const Item &Whole) {
  if (!Whole.hasChildren())
    return 0;
  return addTree([this, Whole] { return Paused->Values.childrenOf(Whole); });
}

Response Session::scopes(Arguments Given) {
  Expected<uint64_t> Found = callOf(Given);
  if (!Found)
    return Found.takeError();
  uint64_t Call = *Found;
  Inspector &Values = Paused->Values;
  json::Array All;
  auto Add = [&](StringRef Name, bool IsSlow, auto List) {
    All.push_back(json::Object{{"name", Name},
                               {"variablesReference", addTree(List)},
                               {"expensive", IsSlow}});
  };
  Add("Locals", false, [&Values, Call] { return Values.locals(Call); });
  All.back().getAsObject()->insert({"presentationHint", "locals"});
  if (std::optional<Item> Result = Values.result();
      Result && Call == Paused->Here.Parent)
    Add("Returned", false, [Result] { return std::vector{*Result}; });
  if (any_of(Values.call(Call).Values.Variables.entries(),
             [](const Locals::Entry &Each) {
               return !Each.Subject || Each.Subject->IsGlobal;
             }))
    Add("Stored by this call", false,
        [&Values, Call] { return Values.stored(Call); });
  if (Trace->Objects.hasGlobals())
    Add("Globals", true, [&Values, Call] { return Values.globals(Call); });
  return json::Object{{"scopes", std::move(All)}};
}

Expected<Session::Expandable &> Session::expand(Arguments Given) {
  uint64_t Index = Given.getInteger("variablesReference").value_or(0) - 1ULL;
  if (Index >= Paused->Trees.size())
    return createStringError("no variable has that reference at this stop");
  Expandable &Tree = Paused->Trees[Index];
  if (!Tree.Listed) {
    Tree.Listed = Tree.List();
    for (const Item &Each : *Tree.Listed)
      Tree.References.push_back(referenceTo(Each));
  }
  return Tree;
}

static json::Object describe(const Item &Shown, StringRef ValueKey,
                             size_t Reference) {
  json::Object Fields{{ValueKey, Shown.text()},
                      {"variablesReference", Reference},
                      {"presentationHint",
                       json::Object{{"attributes", json::Array{"readOnly"}}}}};
  if (Shown.Layout && !Shown.Layout->Name.empty())
    Fields["type"] = printable(Shown.Layout->Name);
  return Fields;
}

Response Session::variables(Arguments Given) {
  Expected<Expandable &> Tree = expand(Given);
  if (!Tree)
    return Tree.takeError();
  json::Array All;
  for (size_t Index : pageOf(*Tree->Listed, Given, "start", "count")) {
    const Item &Each = (*Tree->Listed)[Index];
    json::Object Fields = describe(Each, "value", Tree->References[Index]);
    Fields["name"] = Each.Name;
    if (!Each.Steps.empty())
      Fields["evaluateName"] = printable(spell(Each.Steps));
    All.push_back(std::move(Fields));
  }
  return json::Object{{"variables", std::move(All)}};
}

Expected<Item> Session::itemOf(Arguments Given) {
  StringRef Name = Given.getString("name").value_or(
      Given.getString("expression").value_or(""));
  if (!Given.getInteger("variablesReference").value_or(0)) {
    Expected<uint64_t> Call = callOf(Given);
    if (!Call)
      return Call.takeError();
    return Paused->Values.evaluate(*Call, Expressions.save(Name));
  }
  Expected<Expandable &> Tree = expand(Given);
  if (!Tree)
    return Tree.takeError();
  auto Found = std::ranges::find(*Tree->Listed, Name.str(), &Item::Name);
  if (Found == Tree->Listed->end())
    return createStringError("no variable there is named '" + Name + "'");
  return *Found;
}

Response Session::evaluate(Arguments Given) {
  Expected<Item> Result = itemOf(Given);
  if (!Result)
    return Result.takeError();
  return describe(*Result, "result", referenceTo(*Result));
}

Response Session::exceptionInfo(Arguments) {
  const Window::Entry *Last =
      Paused->Values.window().lastBefore(Paused->Here.At);
  if (!Last || Paused->Here.Is != Stop::Kind::Exception)
    return createStringError("this stop is at no throw and no catch");
  return json::Object{
      {"exceptionId", Last->Exception.empty() ? "unknown" : Last->Exception},
      {"description", Last->Description},
      {"breakMode", "always"}};
}

Response Session::source(Arguments Given) {
  const json::Object *Source = Given.getObject("source");
  const SourcePaths::File *File = Trace->Files.find(Source ? *Source : Given);
  if (!File || Trace->Files.textOf(*File).Lines.empty())
    return createStringError(
        "the file is not on this machine; 'sourceMap' says where it has moved");
  return json::Object{
      {"content", join(Trace->Files.textOf(*File).Lines, "\n")}};
}

} // namespace lstrace
