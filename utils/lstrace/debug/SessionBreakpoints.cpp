// The requests that set breakpoints.
#include "debug/Session.h"

#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

#include <set>

using namespace llvm;

namespace lstrace {

using Response = Expected<json::Object>;

static ArrayRef<json::Value> arrayIn(const json::Object &Given, StringRef Key) {
  const json::Array *All = Given.getArray(Key);
  return All ? ArrayRef(All->data(), All->size()) : ArrayRef<json::Value>();
}

static bool replaces(const Request &Later, const Request &Earlier) {
  auto FileOf = [](const Request &Setting) {
    const json::Object *Source = Setting.Arguments.getObject("source");
    return Source
               ? std::pair(Source->getString("path"),
                           Source->getInteger("sourceReference"))
               : std::pair<std::optional<StringRef>, std::optional<int64_t>>();
  };
  return Later.Command == Earlier.Command && FileOf(Later) == FileOf(Earlier);
}

void Session::rememberBreakpoints(const Request &Setting) {
  erase_if(BreakpointRequests,
           [&](const auto &Each) { return replaces(Setting, Each.first); });
  BreakpointRequests.emplace_back(Setting, LastBreakpoint);
}

Response Session::deferBreakpoints(const Request &Early) {
  StringRef Key =
      Early.Command == "setExceptionBreakpoints" ? "filters" : "breakpoints";
  json::Array Reports;
  for (size_t Left = arrayIn(Early.Arguments, Key).size(); Left--;)
    Reports.push_back(json::Object{{"id", ++LastBreakpoint},
                                   {"verified", false},
                                   {"message", "no trace is open yet"}});
  return json::Object{{"breakpoints", std::move(Reports)}};
}

void Session::restoreBreakpoints() {
  SaveAndRestore KeepsLastId(LastBreakpoint);
  for (const auto &[Setting, LastIdBefore] :
       std::exchange(BreakpointRequests, {})) {
    // Each breakpoint gets the id that the client already knows it by.
    LastBreakpoint = LastIdBefore;
    Response Body = dispatch(Setting);
    if (!Body) {
      Client.say(toString(Body.takeError()));
      continue;
    }
    for (const json::Value &Report : arrayIn(*Body, "breakpoints"))
      Client.post("breakpoint",
                  json::Object{{"reason", "changed"}, {"breakpoint", Report}});
  }
}

Response Session::replaceBreakpoints(const std::string &Group, Arguments Given,
                                     Resolver Resolve) {
  const json::Object Empty;
  std::vector<Breakpoint> Set;
  json::Array Reports;
  for (const json::Value &Each : arrayIn(Given, "breakpoints")) {
    Arguments Wanted = Each.getAsObject() ? *Each.getAsObject() : Empty;
    Breakpoint Made = {++LastBreakpoint};
    json::Object Report{{"id", Made.Id}};
    Error Failure = Resolve(Wanted, Made, Report);
    if (!Failure)
      Failure = Made.setCondition(Trace->Input,
                                  Wanted.getString("condition").value_or(""));
    Report["verified"] = !Failure;
    if (Failure)
      Report["message"] = printable(toString(std::move(Failure)));
    else
      Set.push_back(std::move(Made));
    Reports.push_back(std::move(Report));
  }
  Trace->Set.replace(Group, std::move(Set));
  return json::Object{{"breakpoints", std::move(Reports)}};
}

Response Session::setBreakpoints(Arguments Given) {
  const json::Object *Source = Given.getObject("source");
  if (!Source)
    return createStringError("'setBreakpoints' needs a 'source'");
  const SourcePaths::File *File = Trace->Files.find(*Source);
  return replaceBreakpoints(
      "file " + (File ? File->Path : ""), Given,
      [&](Arguments Wanted, Breakpoint &Made, json::Object &Report) -> Error {
        if (!File)
          return createStringError("no function of this file was traced");
        int64_t Asked =
            std::clamp<int64_t>(Wanted.getInteger("line").value_or(0), 0,
                                INT32_MAX) -
            LineShift;
        auto Stops = Trace->Files.stopsIn(*File);
        // It moves down, but not into a function that has yet to begin.
        auto Found = std::find_if(
            Stops.lower_bound(Asked), Stops.end(), [&](const auto &Each) {
              return Each.first == Asked ||
                     Each.second->Owner->Start.Line <= Asked;
            });
        if (Found == Stops.end())
          return createStringError("no traced function has this line");
        Made.Line = Found->first;
        for (auto [Line, Where] : make_range(Stops.equal_range(Made.Line))) {
          Made.Sites.insert(Where);
          Made.Functions.insert(Where->Owner);
        }
        Report["line"] = int64_t{Made.Line} + LineShift;
        return Error::success();
      });
}

Response Session::breakpointLocations(Arguments Given) {
  const json::Object *Source = Given.getObject("source");
  const SourcePaths::File *File = Source ? Trace->Files.find(*Source) : nullptr;
  int64_t First = Given.getInteger("line").value_or(0);
  int64_t Last = Given.getInteger("endLine").value_or(First);
  std::set<int64_t> Lines;
  if (File)
    for (auto [Own, Where] : Trace->Files.stopsIn(*File))
      if (int64_t Line = int64_t{Own} + LineShift;
          First <= Line && Line <= Last)
        Lines.insert(Line);
  json::Array Found;
  for (int64_t Line : Lines)
    Found.push_back(json::Object{{"line", Line}});
  return json::Object{{"breakpoints", std::move(Found)}};
}

Response Session::setFunctionBreakpoints(Arguments Given) {
  return replaceBreakpoints(
      "functions", Given, [&](Arguments Wanted, Breakpoint &Made, auto &) {
        return findFunctions(Trace->Input,
                             Wanted.getString("name").value_or("").trim().str())
            .moveInto(Made.Functions);
      });
}

Response Session::setExceptionBreakpoints(Arguments Given) {
  std::vector<Breakpoint> Set;
  json::Array Reports;
  for (const json::Value &Filter : arrayIn(Given, "filters")) {
    if (Filter != "throw" && Filter != "catch")
      return createStringError("the filters are \"throw\" and \"catch\"");
    Breakpoint &Made = Set.emplace_back();
    Made.Id = ++LastBreakpoint;
    Reports.push_back(json::Object{{"id", Made.Id}, {"verified", true}});
    Made.Exception = Filter == "throw" ? EventKind::Throw : EventKind::Catch;
    forEachSite(Trace->Input, cantFail(findFunctions(Trace->Input, {})),
                [&](const Site &Each) {
                  if (Each.Kind == Made.Exception)
                    Made.Functions.insert(Each.Owner);
                });
  }
  Trace->Set.replace("exceptions", std::move(Set));
  return json::Object{{"breakpoints", std::move(Reports)}};
}

Response Session::dataBreakpointInfo(Arguments Given) {
  Expected<Item> Named = itemOf(Given);
  if (!Named || !Named->Where)
    return json::Object{
        {"dataId", nullptr},
        {"description", Named ? "the trace does not say where this is stored"
                              : printable(toString(Named.takeError()))}};
  Watchable.push_back(Named->Where);
  return json::Object{{"dataId", std::to_string(Watchable.size() - 1)},
                      {"description", Named->Steps.empty()
                                          ? Named->Name
                                          : printable(spell(Named->Steps))},
                      {"accessTypes", json::Array{"write"}},
                      {"canPersist", false}};
}

Response Session::setDataBreakpoints(Arguments Given) {
  return replaceBreakpoints(
      "data", Given, [&](Arguments Wanted, Breakpoint &Made, auto &) -> Error {
        size_t Index;
        if (!to_integer(Wanted.getString("dataId").value_or(""), Index, 10) ||
            Index >= Watchable.size())
          return createStringError(
              "its 'dataId' is not one that 'dataBreakpointInfo' gave");
        if (!Watchable[Index])
          return createStringError("it was set in an earlier trace");
        if (Wanted.getString("accessType").value_or("write") != "write")
          return createStringError("a trace records writes, and no reads");
        Made.Watched = Watchable[Index];
        return Error::success();
      });
}

} // namespace lstrace
