#include "debug/Session.h"

#include "explain/Summary.h"
#include "render/Ending.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

using Response = Expected<json::Object>;

void Session::serve() {
  while (!IsOver)
    if (std::optional<Request> Next = Client.receive())
      Client.respond(*Next, dispatch(*Next));
    else
      return;
}

Response Session::dispatch(const Request &Next) {
  enum Need : uint8_t { Nothing, LaunchOrDelay, Launch, Stop };
  struct Handler {
    StringLiteral Command;
    Response (Session::*Run)(Arguments);
    Need Needs;
  };
  static constexpr Handler Handlers[] = {
      {"initialize", &Session::initialize, Nothing},
      {"launch", &Session::launch, Nothing},
      {"configurationDone", &Session::configurationDone, Nothing},
      {"disconnect", &Session::disconnect, Nothing},
      {"terminate", &Session::terminate, Nothing},
      {"threads", &Session::threads, Nothing},
      {"setBreakpoints", &Session::setBreakpoints, LaunchOrDelay},
      {"setFunctionBreakpoints", &Session::setFunctionBreakpoints,
       LaunchOrDelay},
      {"setDataBreakpoints", &Session::setDataBreakpoints, LaunchOrDelay},
      {"setExceptionBreakpoints", &Session::setExceptionBreakpoints,
       LaunchOrDelay},
      {"breakpointLocations", &Session::breakpointLocations, Launch},
      {"source", &Session::source, Launch},
      {"restart", &Session::restart, Stop},
      {"pause", &Session::pause, Stop},
      {"continue", &Session::continueForward, Stop},
      {"reverseContinue", &Session::reverseContinue, Stop},
      {"next", &Session::next, Stop},
      {"stepBack", &Session::stepBack, Stop},
      {"stepIn", &Session::stepIn, Stop},
      {"stepOut", &Session::stepOut, Stop},
      {"stackTrace", &Session::stackTrace, Stop},
      {"scopes", &Session::scopes, Stop},
      {"variables", &Session::variables, Stop},
      {"evaluate", &Session::evaluate, Stop},
      {"exceptionInfo", &Session::exceptionInfo, Stop},
      {"dataBreakpointInfo", &Session::dataBreakpointInfo, Stop},
      {"lstraceSources", &Session::sources, Stop},
      {"lstraceGoTo", &Session::goToEvent, Stop},
  };
  static constexpr StringLiteral Changing[] = {
      "setVariable", "setExpression", "writeMemory",
      "goto",        "restartFrame",  "terminateThreads"};

  std::string Name = "'" + printable(Next.Command) + "'";
  if (is_contained(Changing, Next.Command))
    return createStringError(Name + " cannot work: a trace is a recording, and "
                                    "what it recorded cannot be changed");
  const Handler *Found =
      std::ranges::find(Handlers, StringRef(Next.Command), &Handler::Command);
  if (Found == std::end(Handlers))
    return createStringError(Name +
                             " is not a request that a trace can answer");
  if (Found->Needs == LaunchOrDelay) {
    rememberBreakpoints(Next);
    if (!Trace)
      return deferBreakpoints(Next);
  }
  if (Found->Needs != Nothing && !Trace)
    return createStringError(Name + " needs 'launch' first");
  if (Found->Needs == Stop && !Paused)
    return createStringError(Name + " needs 'configurationDone' first");
  return (this->*Found->Run)(Next.Arguments);
}

Response Session::initialize(Arguments Given) {
  if (Given.getString("pathFormat") == "uri")
    return createStringError("'pathFormat' has to be \"path\"");
  LineShift = Given.getBoolean("linesStartAt1").value_or(true) ? 0 : -1;
  FirstColumn = Given.getBoolean("columnsStartAt1").value_or(true);
  json::Object Capabilities{
      {"exceptionBreakpointFilters",
       json::Array{json::Object{{"filter", "throw"}, {"label", "C++ throw"}},
                   json::Object{{"filter", "catch"}, {"label", "C++ catch"}}}}};
  for (StringRef Each :
       {"supportsBreakpointLocationsRequest", "supportsConditionalBreakpoints",
        "supportsConfigurationDoneRequest", "supportsDataBreakpoints",
        "supportsDelayedStackTraceLoading", "supportsEvaluateForHovers",
        "supportsExceptionInfoRequest", "supportsFunctionBreakpoints",
        "supportsRestartRequest", "supportsStepBack",
        "supportsSteppingGranularity", "supportsTerminateRequest"})
    Capabilities[Each] = true;
  Client.post("initialized");
  return Capabilities;
}

void Session::findSymptom() {
  std::vector<SummaryItem> Answer = summarizeFailure(Trace->Input);
  if (Answer.empty())
    return Client.say("the run shows no failure, so this is its end");
  Symptom = Answer.front().Shown;
  Client.say(Answer.front().Place + ": " + Answer.front().Words);
  for (auto [Index, Each] : enumerate(drop_begin(Answer)))
    Client.say("likely cause " + Twine(Index + 1) + ": " + Each.Place + ": " +
               Each.Words);
}

void Session::begin() {
  std::optional<Stop> Found =
      Symptom ? Trace->Steps.stopAt(*Symptom) : std::nullopt;
  arrive(Found, Start, Found ? "goto" : "");
}

Error Session::openTrace(Arguments Given) {
  StringRef Path = Given.getString("trace").value_or("");
  if (Path.empty())
    return createStringError("'launch' needs 'trace', the path of a trace");
  std::optional<StringRef> Where = Given.getString("start");
  if (Given.get("start") && Where != "first" && Where != "last" &&
      Where != "symptom")
    return createStringError(
        "'start' has to be \"first\", \"last\" or \"symptom\"");
  Direction Edge = Where == "first" ? Direction::Backward : Direction::Forward;

  Expected<Traces> Opened = Traces::open(Path.str());
  if (!Opened)
    return Opened.takeError();
  if (Opened->Files.size() != 1)
    return createFileError(
        Path,
        createStringError("it holds several processes; debug one's trace"));
  auto Recorded = std::make_unique<Recording>(std::move(*Opened),
                                              Given.getObject("sourceMap"));
  if (!Recorded->Steps.edge(Edge))
    return createFileError(Path, createStringError("the trace holds no call"));

  Paused.reset();
  StrandIds.clear();
  std::ranges::fill(Watchable, std::nullopt);
  Trace = std::move(Recorded);
  Start = Edge;
  Symptom.reset();
  if (Where == "symptom")
    findSymptom();
  for (StringRef Warning : Trace->Input.Files.front()->warnings())
    Client.say("the program was warned: " + Warning);
  restoreBreakpoints();
  return Error::success();
}

Response Session::launch(Arguments Given) {
  if (Trace)
    return createStringError("a trace has been launched already");
  if (Error Failure = openTrace(Given))
    return Failure;
  if (IsConfigured)
    begin();
  return json::Object();
}

Response Session::configurationDone(Arguments) {
  if (!std::exchange(IsConfigured, true) && Trace)
    begin();
  return json::Object();
}

Response Session::restart(Arguments Given) {
  // The configuration may have been edited, or the program run again.
  if (const json::Object *Configuration = Given.getObject("arguments"))
    if (Error Failure = openTrace(*Configuration))
      return Failure;
  begin();
  return json::Object();
}

Response Session::disconnect(Arguments) {
  IsOver = true;
  return json::Object();
}

Response Session::terminate(Arguments) {
  Client.post("terminated");
  return json::Object();
}

Response Session::pause(Arguments) {
  announce("pause");
  return json::Object();
}

static StringRef reasonForHit(const Stop &Hit) {
  if (Hit.Is == Stop::Kind::Store)
    return "data breakpoint";
  if (Hit.Is == Stop::Kind::Exception)
    return "exception";
  return Hit.IsFirst ? "function breakpoint" : "breakpoint";
}

void Session::continueToward(Direction Way) {
  Moment From = Paused->Here.At;
  // A hit that is right at an end of the trace has not been reported.
  if (Paused->Edge && Paused->Edge != Way && Paused->Here.Is != Stop::Kind::Gap)
    From.InRecord += Way == Direction::Forward ? -1 : 1;
  std::optional<Stop> Hit = Trace->Set.next(From, Way);
  // The stop at the end tells of the gaps that follow it.
  if (Hit && Hit->Is == Stop::Kind::Gap && !Hit->Where)
    if (std::optional<Stop> End = Trace->Steps.edge(Direction::Forward);
        End && End->At < Hit->At)
      Hit.reset();
  arrive(Hit, Way, Hit ? reasonForHit(*Hit) : "");
}

Response Session::continueForward(Arguments) {
  continueToward(Direction::Forward);
  return json::Object{{"allThreadsContinued", true}};
}

Response Session::reverseContinue(Arguments) {
  continueToward(Direction::Backward);
  return json::Object();
}

Response
Session::step(Arguments Given, Direction Way,
              function_ref<std::optional<Stop>(uint64_t, Moment)> Find) {
  Expected<Strand> Stepped = strandOf(Given);
  if (!Stepped)
    return Stepped.takeError();
  arrive(Find(Stepped->Innermost, Paused->Here.At), Way, "step");
  return json::Object();
}

Response Session::next(Arguments Given) {
  return step(Given, Direction::Forward, [&](uint64_t Call, Moment From) {
    return Trace->Steps.stepOver(Call, From, Direction::Forward);
  });
}

Response Session::stepBack(Arguments Given) {
  bool GoesIn = Given.getString("granularity") == "instruction";
  return step(Given, Direction::Backward, [&](uint64_t Call, Moment From) {
    return GoesIn ? Trace->Steps.stepIn(Call, From, Direction::Backward)
                  : Trace->Steps.stepOver(Call, From, Direction::Backward);
  });
}

Response Session::stepIn(Arguments Given) {
  return step(Given, Direction::Forward, [&](uint64_t Call, Moment From) {
    return Trace->Steps.stepIn(Call, From, Direction::Forward);
  });
}

Response Session::stepOut(Arguments Given) {
  return step(Given, Direction::Forward, [&](uint64_t Call, Moment From) {
    return Trace->Steps.stepOut(Call, From);
  });
}

void Session::arrive(std::optional<Stop> Found, Direction Way,
                     StringRef Reason) {
  Paused.reset();
  std::optional<Direction> Edge;
  if (!Found) {
    Found = Trace->Steps.edge(*(Edge = Way));
    Reason = Way == Direction::Forward ? "end" : "entry";
  } else if (Found->Is == Stop::Kind::Gap) {
    Reason = "gap";
  }
  // Launching has found an edge, but the file may have been emptied since.
  if (!Found)
    return Client.post("terminated");
  Paused.emplace(*Found, Edge,
                 Inspector(Trace->Input, Trace->Steps.windowAt(Found->At),
                           Trace->Objects, *Found));
  announce(Reason);
}

std::string Session::explainEnd() {
  const Window &Around = Paused->Values.window();
  std::string Text = "The end of the trace";
  bool HasOpenCalls =
      any_of(Around.strands(Moment::last()), std::mem_fn(&Window::Strand::On));
  if (std::string Ending =
          describeEnding(*Trace->Input.Files.front(), HasOpenCalls);
      !Ending.empty())
    Text += ": the process " + Ending;
  for (const Window::Entry &Each :
       drop_begin(Around.entries(), Around.countBefore(Paused->Here.At)))
    if (Each.Kept.Kind == EventKind::Gap)
      Text += "; " + TextStyle().gap(Each.Kept.Cause);
  return Text;
}

void Session::announce(StringRef Reason) {
  const Stop &Here = Paused->Here;
  const Window &Around = Paused->Values.window();
  json::Object Body{{"reason", Reason.str()},
                    {"threadId", strands().front().Id},
                    {"allThreadsStopped", true}};
  std::string Text;
  if (Paused->Edge)
    Text = Paused->Edge == Direction::Forward ? explainEnd()
                                              : "The start of the trace";
  if (Here.Is == Stop::Kind::Gap)
    Text += (Text.empty() ? "" : "; ") + TextStyle().gap(Here.Cause);
  if (const Window::Entry *Last = Around.lastBefore(Here.At);
      Last && Here.Is == Stop::Kind::Exception)
    Text = Last->Description;
  else if (Last && Last->Made && Here.Is == Stop::Kind::Store)
    Text = TextStyle().describe(Last->Kept, *Last->Made, std::nullopt);
  if (!Text.empty())
    Body["description"] = Body["text"] = Text;
  if (Paused->Edge || Here.Is == Stop::Kind::Gap)
    Client.say(Text);
  if (Here.Breakpoint)
    Body["hitBreakpointIds"] = json::Array{Here.Breakpoint};
  Client.post("stopped", std::move(Body));
}

} // namespace lstrace
