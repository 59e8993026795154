// A Debug Adapter Protocol server for one trace. docs/reference/debugger.md
// says what each request does.
#ifndef LSTRACE_DEBUG_SESSION_H
#define LSTRACE_DEBUG_SESSION_H

#include "debug/Breakpoints.h"
#include "debug/Channel.h"
#include "debug/Inspector.h"
#include "debug/SourcePaths.h"
#include "debug/Stepper.h"
#include "query/Why.h"

#include "llvm/Support/StringSaver.h"

namespace lstrace {

class Session {
public:
  explicit Session(Channel &Client) : Client(Client) {}

  /// Until the client disconnects, or its input ends.
  void serve();

private:
  using Arguments = const llvm::json::Object &;
  using Response = llvm::Expected<llvm::json::Object>;

  /// What a launch makes.
  struct Recording {
    Recording(Traces Opened, const llvm::json::Object *MovedFolders)
        : Input(std::move(Opened)), Files(Input, MovedFolders) {}

    Traces Input;
    SourcePaths Files;
    Stepper Steps{Input};
    Breakpoints Set{Input};
    PastMemory Objects{Input};
  };

  /// What a `variablesReference` stands for.
  struct Expandable {
    std::function<std::vector<Item>()> List;
    std::optional<std::vector<Item>> Listed = {};
    /// Of the listed items: theirs, or 0.
    std::vector<size_t> References = {};
  };

  /// What lasts until the next step.
  struct Pause {
    Stop Here;
    /// It is at this end of the trace.
    std::optional<Direction> Edge;
    Inspector Values;
    /// The calls, by their frames' ids from 1.
    std::vector<uint64_t> Frames = {};
    std::deque<Expandable> Trees = {};
  };

  /// A thread of the protocol.
  struct Strand {
    int64_t Id;
    uint64_t Innermost;
    bool IsThread;
  };

  Response dispatch(const Request &Next);

  // Session.cpp: starting, stopping and moving.
  Response initialize(Arguments Given);
  Response launch(Arguments Given);
  Response configurationDone(Arguments Given);
  Response restart(Arguments Given);
  Response disconnect(Arguments Given);
  Response terminate(Arguments Given);
  Response pause(Arguments Given);
  Response continueForward(Arguments Given);
  Response reverseContinue(Arguments Given);
  Response next(Arguments Given);
  Response stepBack(Arguments Given);
  Response stepIn(Arguments Given);
  Response stepOut(Arguments Given);
  /// Takes a launch configuration. If it fails, the earlier trace stays open.
  void findSymptom();
  /// Goes to where the configuration says to start.
  void begin();
  llvm::Error openTrace(Arguments Given);
  void continueToward(Direction Way);
  Response step(Arguments Given, Direction Way,
                llvm::function_ref<std::optional<Stop>(uint64_t, Moment)> Find);
  /// With no stop, it goes to that end of the trace.
  void arrive(std::optional<Stop> Found, Direction Way, llvm::StringRef Reason);
  void announce(llvm::StringRef Reason);
  std::string explainEnd();

  // SessionBreakpoints.cpp
  using Resolver = llvm::function_ref<llvm::Error(
      Arguments Wanted, Breakpoint &Made, llvm::json::Object &Report)>;
  Response setBreakpoints(Arguments Given);
  Response setFunctionBreakpoints(Arguments Given);
  Response setDataBreakpoints(Arguments Given);
  Response setExceptionBreakpoints(Arguments Given);
  Response breakpointLocations(Arguments Given);
  Response dataBreakpointInfo(Arguments Given);
  Response replaceBreakpoints(const std::string &Group, Arguments Given,
                              Resolver Resolve);
  void rememberBreakpoints(const Request &Setting);
  Response deferBreakpoints(const Request &Early);
  /// Sets the remembered breakpoints in a trace that has just been opened.
  void restoreBreakpoints();

  // SessionValues.cpp
  Response threads(Arguments Given);
  Response stackTrace(Arguments Given);
  Response scopes(Arguments Given);
  Response variables(Arguments Given);
  Response evaluate(Arguments Given);
  Response exceptionInfo(Arguments Given);
  Response source(Arguments Given);
  std::vector<Strand> strands();
  llvm::Expected<Strand> strandOf(Arguments Given);
  /// The call of `frameId`, or else of the stop.
  llvm::Expected<uint64_t> callOf(Arguments Given);
  /// By `variablesReference` and `name`, or by `frameId` and `name`.
  llvm::Expected<Item> itemOf(Arguments Given);
  llvm::Expected<Expandable &> expand(Arguments Given);
  size_t addTree(std::function<std::vector<Item>()> List);
  size_t referenceTo(const Item &Whole);
  llvm::json::Object frameOf(uint64_t Call);

  // SessionSources.cpp
  Response sources(Arguments Given);
  Response goToEvent(Arguments Given);
  llvm::Expected<Question> questionAbout(const Item &Asked);

  Channel &Client;
  /// What to add to a line of the trace for the client's, and the first column.
  int LineShift = 0, FirstColumn = 1;
  bool IsConfigured = false, IsOver = false;
  Direction Start = Direction::Forward;
  /// Where to start instead, if that was asked for and the run has failed.
  std::optional<EventId> Symptom;

  std::unique_ptr<Recording> Trace;
  std::optional<Pause> Paused;
  /// The threads' ids of coroutines and fibers, by their calls.
  llvm::DenseMap<uint64_t, int64_t> StrandIds;

  int LastBreakpoint = 0;
  /// The last request for each group of breakpoints, with the last id that had
  /// been given out before it.
  std::vector<std::pair<Request, int>> BreakpointRequests;
  /// By their `dataId`. Those of an earlier trace are empty.
  std::vector<std::optional<Location>> Watchable;
  /// Paths point into the text that they were parsed from.
  llvm::BumpPtrAllocator Arena;
  llvm::UniqueStringSaver Expressions{Arena};
};

} // namespace lstrace

#endif
