// lstrace explain: from a failure to its likeliest causes.
#include "cli/Launch.h"
#include "cli/Options.h"
#include "explain/Report.h"
#include "explain/WrongOutput.h"
#include "query/Why.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

#include <sys/wait.h>

using namespace llvm;
using namespace lstrace;

static Expected<int> explainFailure();
static Command Explain("explain",
                       "Find the lines that caused a failed test, a crash or "
                       "wrong output",
                       explainFailure, Command::TakesProgram);
static cl::opt<std::string> Trace(cl::Positional, cl::sub(Explain),
                                  cl::desc("[TRACE]"));
static cl::list<std::string>
    Against("against", cl::sub(Explain), cl::value_desc("TRACE"),
            cl::desc("A run that passed, of this build or another"));
static cl::opt<std::string> ExpectedFile(
    "expect", cl::sub(Explain), cl::value_desc("FILE"),
    cl::desc("Start where standard output differs from this file"));
static cl::opt<std::string>
    PrintedWords("output", cl::sub(Explain), cl::value_desc("TEXT"),
                 cl::desc("Start where this text was first printed"));
static cl::opt<std::string> TestName("test", cl::sub(Explain),
                                     cl::value_desc("NAME"),
                                     cl::desc("Start at this test's failure"));
static cl::opt<unsigned> Steps("steps", cl::sub(Explain), cl::init(40),
                               cl::value_desc("N"),
                               cl::desc("Give at most N steps"));
static cl::opt<std::string> Keep(
    "keep", cl::sub(Explain), cl::value_desc("FOLDER"),
    cl::desc("Keep the program's traces, in a new folder within this one"));
static StyleOptions Styling(Explain);
static JsonFlag AsJson(Explain);
static AgentTool ForAgents(
    Explain,
    "Use it first, when a test fails, a program crashes or its output is "
    "wrong: give `trace`. The program must be built with --lstrace-flow. A "
    "passing run in `against` makes the answer much surer.",
    {&Keep});

static int symptomsNamed() {
  return ExpectedFile.getNumOccurrences() + PrintedWords.getNumOccurrences() +
         TestName.getNumOccurrences();
}

static Expected<std::optional<Symptom>> compareWithFile(const Execution &Run) {
  auto File = MemoryBuffer::getFile(ExpectedFile);
  if (!File)
    return createFileError(ExpectedFile, File.getError());
  return findWrongOutput(
      Run, cleanExpectedText((*File)->getBuffer(), Run.Out.Text), ExpectedFile);
}

static Expected<std::optional<Symptom>> findSymptom(Explainer &Runs,
                                                    int Signal) {
  const Execution &Run = Runs.failing().run();
  if (symptomsNamed())
    if (Error Failure = checkHasFlow(Run.traces()))
      return Failure;
  if (ExpectedFile.getNumOccurrences())
    return compareWithFile(Run);
  if (PrintedWords.getNumOccurrences())
    return findPrintedText(Run, PrintedWords);
  if (symptomsNamed())
    return findFailureOfTest(Runs.failing(), TestName);
  if (std::optional<Symptom> Found = findFailure(Runs.failing(), Signal))
    return Found;
  if (const Execution *Passed = Runs.compared())
    if (auto Found =
            findWrongOutput(Run, Passed->Out.Text, "the passing run's");
        !Found || *Found)
      return Found;
  return findBadStatus(Run);
}

/// Says what would have made the answer better.
static void advise(const Execution &Run, const Explanation &Answer) {
  if (Error Failure = checkHasFlow(Run.traces()))
    note(toString(std::move(Failure)) + " to get the causes");
  else if (Answer.Causes.size() == 1 && !Run.spotOf(Answer.Found.At).isInCall())
    note("the failure is in code that is not selected; select that too, as "
         "--lstrace-all does");
  else if (Answer.Rest.Kind == Origin::Lost)
    note("a trail leads to events that the ring has lost; record with "
         "mode=all, or use lstrace explain -- PROGRAM");
  else if (Answer.Rest.IsUsersFunction)
    note("a trail ends in " + Answer.Rest.Function +
         "; compile that with --lstrace-flow too");
}

static bool hasTests(const TraceFile &File) {
  return any_of(File.tables(), [](const std::shared_ptr<Table> &Each) {
    return any_of(Each->Functions,
                  [](const Function &Own) { return !Own.Test.empty(); });
  });
}

/// A parent that fails has most often been told so by a child that crashed. But
/// a test's child may be meant to crash, and so was any whose parent ended
/// well.
static std::vector<Traces> inOrderOfInterest(Traces Input) {
  DenseSet<uint32_t> EndedWell;
  for (const std::unique_ptr<TraceFile> &File : Input.Files)
    if (File->exitStatus() == 0)
      EndedWell.insert(File->header().Process);
  std::multimap<std::pair<bool, bool>, Traces> Sorted;
  for (Traces &Each : std::move(Input).split()) {
    const TraceFile &File = *Each.Files.front();
    uint32_t Parent = File.header().ForkedFrom;
    bool ComesLast = Parent && (symptomsNamed() || hasTests(File));
    if (symptomsNamed() || !EndedWell.contains(Parent))
      Sorted.emplace(std::pair(ComesLast, File.exitStatus().has_value()),
                     std::move(Each));
  }
  std::vector<Traces> Processes;
  for (Traces &Each : make_second_range(Sorted))
    Processes.push_back(std::move(Each));
  return Processes;
}

static size_t causesInText() {
  constexpr size_t OnScreen = 8;
  return Steps.getNumOccurrences() || Styling.style().IsFull ? Steps : OnScreen;
}

/// Explains the first of the processes that has a symptom. Returns the status.
static Expected<int> explainTraces(Expected<Traces> Input, int Signal,
                                   bool StayOnDisk) {
  if (!Input)
    return Input.takeError();
  std::vector<Traces> Passed;
  for (const std::string &Path : Against) {
    Expected<Traces> Opened = openTraces(Path);
    if (!Opened)
      return Opened.takeError();
    for (Traces &Each : std::move(*Opened).split())
      Passed.push_back(std::move(Each));
  }
  std::vector<Traces> Processes = inOrderOfInterest(std::move(*Input));
  std::string Complaint;
  for (const Traces &Each : Processes) {
    Explainer Runs(Each, Passed);
    auto Found = findSymptom(Runs, Processes.size() == 1 ? Signal : 0);
    if (!Found)
      Complaint = toString(
          createFileError(Each.Files.front()->path(), Found.takeError()));
    if (!Found || !*Found)
      continue;
    Explanation Answer = Runs.explain(std::move(**Found));
    Executions Both = {&Runs.failing().run(), Runs.compared()};
    if (AsJson)
      printFindingsAsJson(outs(), Both, stepsOf(Answer, Steps));
    else
      printExplanation(outs(), Both, Answer, causesInText(),
                       StayOnDisk ? Each.Files.front()->path() : "",
                       Styling.style());
    advise(*Both[Failing], Answer);
    return 0;
  }
  if (!Complaint.empty())
    return createStringError(Complaint);
  note(ExpectedFile.getNumOccurrences()   ? "the output is as expected"
       : PrintedWords.getNumOccurrences() ? "that text was not printed"
       : TestName.getNumOccurrences()
           ? "that test passed"
           : "the run shows no failure; name one with --expect, --output or "
             "--against");
  return 1;
}

static Error checkUsage() {
  bool HasProgram = Explain.Program && Explain.Program[0];
  if (HasProgram == !Trace.empty())
    return createStringError("give either a trace or -- PROGRAM");
  if (symptomsNamed() > 1)
    return createStringError("give only one of --expect, --output and --test");
  if (PrintedWords.getNumOccurrences() && PrintedWords.empty())
    return createStringError("--output needs some text");
  if (!Steps)
    return createStringError("--steps needs at least 1");
  // Before the program runs, which may take long.
  std::vector<std::string> Needed = Against;
  if (ExpectedFile.getNumOccurrences())
    Needed.push_back(ExpectedFile);
  for (const std::string &Path : Needed)
    if (std::error_code Failure =
            sys::fs::access(Path, sys::fs::AccessMode::Exist))
      return createFileError(Path, Failure);
  return Error::success();
}

static Expected<int> explainFailure() {
  if (Error Failure = checkUsage())
    return Failure;
  if (!Trace.empty())
    return explainTraces(openTraces(Trace.getValue()), 0, /*StayOnDisk=*/true);
  std::optional<Expected<int>> Status;
  auto Read = [&](Expected<Traces> Input, int WaitStatus) {
    int Signal = WIFSIGNALED(WaitStatus) ? WTERMSIG(WaitStatus) : 0;
    Status = explainTraces(std::move(Input), Signal, !Keep.empty());
  };
  if (Error Failure =
          launch({Explain.Program, Keep, /*KeepsWholeRun=*/true, AsJson}, Read))
    return Failure;
  return std::move(*Status);
}
