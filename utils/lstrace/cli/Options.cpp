#include "cli/Options.h"

#include "mcp/KeptTraces.h"
#include "reader/Syntax.h"
#include "render/CallTree.h"
#include "render/Follow.h"
#include "render/Json.h"
#include "render/JsonLines.h"
#include "render/Rows.h"
#include "render/Timeline.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/ToolOutputFile.h"

#include <chrono>
#include <unistd.h>

using namespace llvm;

namespace lstrace {
namespace {

/// Keeps a percentage on the terminal's last line, after the first second.
class ProgressLine {
public:
  void operator()(double Share) {
    bool IsSharedWithOutput = outs().is_displayed() && outs().tell() != Printed;
    bool IsDue = Share < 1 && !IsSharedWithOutput &&
                 Clock::now() - Start > std::chrono::seconds(1);
    int Percent = IsDue ? static_cast<int>(Share * 100) : Hidden;
    if (std::exchange(Shown, Percent) == Percent)
      return;
    errs() << "\x1b[K";
    if (IsDue)
      errs() << "reading: " << Percent << "%\r";
  }

private:
  using Clock = std::chrono::steady_clock;
  static constexpr int Hidden = -1;
  Clock::time_point Start = Clock::now();
  uint64_t Printed = outs().tell();
  int Shown = Hidden;
};

template <typename T> std::optional<T> ifGiven(const cl::opt<T> &Option) {
  return Option.getNumOccurrences() ? std::optional<T>(Option) : std::nullopt;
}

Error parseCondition(const cl::opt<std::string> &Option,
                     std::optional<Condition> &Parsed) {
  if (Option.getNumOccurrences())
    if (Error Failure = Condition::parse(Option).moveInto(Parsed))
      return createFileError("--" + Option.ArgStr, std::move(Failure));
  return Error::success();
}

} // namespace

Expected<Traces> openTraces(ArrayRef<std::string> Paths) {
  Expected<Traces> Opened = mcp::takeOrOpenTraces(Paths);
  if (!Opened)
    return Opened;
  for (const std::unique_ptr<TraceFile> &File : Opened->Files)
    for (const std::string &Warning : File->warnings())
      note(File->name() + ": the program was warned: " + Warning);
  if (errs().is_displayed())
    Opened->OnProgress = ProgressLine();
  Opened->OnUnknownEvents = [IsNoted = false](uint64_t Count) mutable {
    if (!std::exchange(IsNoted, true))
      note("passed over " + counted(Count, "event") +
           " of kinds that need a newer lstrace");
  };
  return Opened;
}

static Error readInTurn(Traces Input,
                        function_ref<Error(const Traces &)> Read) {
  std::vector<Traces> Singles = std::move(Input).split();
  std::vector<std::string> Complaints;
  for (Traces &Each : Singles) {
    if (Error Failure = Read(Each))
      Complaints.push_back(Each.Files.front()->name().str() + ": " +
                           toString(std::move(Failure)));
    Each = {};
  }
  if (Complaints.size() == Singles.size())
    return createStringError(Complaints.front());
  for (const std::string &Complaint : Complaints)
    note(Complaint);
  return Error::success();
}

Expected<int> forEachTrace(StringRef Path, bool AreTitled,
                           function_ref<Error(const Traces &)> Read) {
  Expected<Traces> Input = openTraces(Path.str());
  if (!Input)
    return Input.takeError();
  AreTitled &= Input->Files.size() > 1;
  bool IsPack = Input->Files.front()->packed();
  Error Failure = readInTurn(std::move(*Input), [&](const Traces &One) {
    if (AreTitled)
      outs() << "== " << printable(One.Files.front()->name()) << '\n';
    return Read(One);
  });
  if (Failure)
    return IsPack ? createFileError(Path, std::move(Failure))
                  : std::move(Failure);
  return 0;
}

Error exportRows(Traces Input, const Filters &Wanted, StringRef Path) {
  return writeFile(Path, Input, [&](raw_ostream &OS) {
    return readInTurn(std::move(Input), [&](const Traces &One) {
      Expected<Selection> Chosen = Selection::create(One, Wanted);
      if (Chosen)
        printRows(OS, *Chosen);
      return Chosen.takeError();
    });
  });
}

void note(const Twine &Message) {
  outs().flush();
  errs() << "lstrace: " + printable(Message.str()) + '\n';
}

Expected<EventId> parseAt(StringRef Text) {
  if (std::optional<EventId> Id = parseEventId(Text))
    return *Id;
  return createStringError(
      "--at takes an event's id, such as 7.4096.2, from --json");
}

Error writeFile(StringRef Path, const Traces &Input,
                function_ref<Error(raw_ostream &)> Write) {
  for (const std::unique_ptr<TraceFile> &File : Input.Files)
    if (sys::fs::equivalent(Path, File->path()))
      return createFileError(Path, createStringError("that is the trace"));
  // It holds the program's values, so it is as private as a trace.
  const sys::fs::perms Private = sys::fs::owner_read | sys::fs::owner_write;
  int Descriptor = STDOUT_FILENO;
  std::error_code Failure;
  if (Path != "-")
    Failure = sys::fs::openFileForWrite(
        Path, Descriptor, sys::fs::CD_CreateAlways, sys::fs::OF_None, Private);
  if (Failure)
    return createFileError(Path, Failure);
  ToolOutputFile Output(Path, Descriptor);
  // Only a regular file is removed after a failure.
  if (Path == "-" || !sys::fs::is_regular_file(Path))
    Output.keep();
  else // A file that was there already has kept its mode.
    std::ignore = sys::fs::setPermissions(Descriptor, Private);
  Error Written = Write(Output.os());
  Output.os().flush();
  Failure = Output.os().error();
  Output.os().clear_error();
  if (Written)
    return Written;
  if (Failure)
    return createFileError(Path, Failure);
  Output.keep();
  return Error::success();
}

StyleOptions::StyleOptions(Command &Owner)
    : Full("full", cl::sub(Owner),
           cl::desc("Fold nothing, and shorten no value")) {}

TextStyle StyleOptions::style() const {
  bool IsRefused = !StringRef(std::getenv("NO_COLOR")).empty();
  return {outs().has_colors() && !IsRefused, Full};
}

void GapPrinter::operator()(const Event &Gap) {
  if (AsJson)
    printJsonLine(outs(), Gap);
  else if (std::exchange(Last, Gap.Cause) != Gap.Cause)
    outs() << Style.gap(Gap.Cause) << '\n';
}

FilterOptions::FilterOptions(Command &Owner)
    : Functions("function", cl::sub(Owner), cl::value_desc("GLOB"),
                cl::desc("Only calls of these functions, with their callees")),
      Excluded("exclude", cl::sub(Owner), cl::value_desc("GLOB"),
               cl::desc("No calls of these functions, nor their callees")),
      Where("where", cl::sub(Owner), cl::value_desc("CONDITION"),
            cl::desc("Only calls whose last values meet it")),
      Ever("ever", cl::sub(Owner), cl::value_desc("CONDITION"),
           cl::desc("Only calls whose values meet it at any time")),
      Instance("instance", cl::sub(Owner), cl::value_desc("ID"),
               cl::desc("Only this coroutine, with its callees")),
      Call("call", cl::sub(Owner), cl::value_desc("N"),
           cl::desc("Only this call, with its callees")),
      First("first", cl::sub(Owner), cl::value_desc("N"),
            cl::desc("Only the first N events")),
      Last("last", cl::sub(Owner), cl::value_desc("N"),
           cl::desc("Only the last N events")),
      Before("before", cl::sub(Owner), cl::value_desc("N"),
             cl::desc("Also the N events before each match, on any thread")),
      After("after", cl::sub(Owner), cl::value_desc("N"),
            cl::desc("Also the N events after each match, on any thread")),
      Thread("thread", cl::sub(Owner), cl::value_desc("ID"),
             cl::desc("Only the events of this thread")),
      Depth("depth", cl::sub(Owner), cl::value_desc("N"),
            cl::desc("Only N levels of callees")),
      WithCallers(
          "callers", cl::sub(Owner),
          cl::desc("Also the calls above each match, with their arguments")),
      WithBranches(
          "branches", cl::sub(Owner),
          cl::desc("Also each test and its value; needs --lstrace-flow")) {}

Expected<Filters> FilterOptions::parse() const {
  Filters Wanted;
  Wanted.Functions.assign(Functions.begin(), Functions.end());
  Wanted.Instance = ifGiven(Instance);
  Wanted.Excluded.assign(Excluded.begin(), Excluded.end());
  Wanted.Call = ifGiven(Call);
  Wanted.WithCallers = WithCallers;
  Wanted.WithBranches = WithBranches;
  Wanted.Before = Before;
  Wanted.After = After;
  Wanted.First = ifGiven(First);
  Wanted.Last = ifGiven(Last);
  Wanted.Thread = ifGiven(Thread);
  Wanted.Depth = ifGiven(Depth);
  if (Error Failure = parseCondition(Where, Wanted.Where))
    return Failure;
  if (Error Failure = parseCondition(Ever, Wanted.Ever))
    return Failure;
  return Wanted;
}

ShowOptions::ShowOptions(Command &Owner)
    : Filtering(Owner), Styling(Owner),
      WithSource("source", cl::sub(Owner),
                 cl::desc("Print each source line above its values")),
      IsInterleaved(
          "interleave", cl::sub(Owner),
          cl::desc("Print all threads together, in the order of time")),
      AsJson(Owner) {}

Error ShowOptions::follow(const Traces &Input, const Filters &Wanted) const {
  if (Wanted.Before || Wanted.After || Wanted.First || WithSource)
    return createStringError(
        "--follow takes no --before, --after, --first or --source");
  Expected<uint64_t> Dropped =
      lstrace::follow(outs(), Input, Wanted,
                      AsJson ? std::nullopt : std::optional(Styling.style()));
  if (!Dropped)
    return createFileError(Input.Files.front()->path(), Dropped.takeError());
  if (*Dropped)
    note("left out the first " + counted(*Dropped, "line") +
         " of calls that were too long to hold");
  return Error::success();
}

Error ShowOptions::show(const Traces &Input, Filters Wanted) const {
  Expected<Selection> Chosen = Selection::create(Input, std::move(Wanted));
  if (!Chosen)
    return createFileError(Input.Files.front()->path(), Chosen.takeError());
  if (uint64_t Count = Chosen->undecidedCalls())
    note("left out " + counted(Count, "call") +
         " that met the condition only by values that may be out of date");
  if (AsJson) {
    printJsonLines(outs(), *Chosen);
    return Error::success();
  }
  Expected<bool> HasCalls =
      IsInterleaved
          ? printTimeline(outs(), *Chosen, Styling.style())
          : printCallTree(outs(), *Chosen, Styling.style(), WithSource);
  if (HasCalls && !*HasCalls)
    note("no call to show");
  return HasCalls.takeError();
}

} // namespace lstrace
