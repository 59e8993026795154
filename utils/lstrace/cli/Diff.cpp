// lstrace diff: the first event at which two runs differ.
#include "cli/Options.h"
#include "explain/PartingsReport.h"
#include "query/Divergence.h"
#include "render/Stack.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> diff();
static Command Diff("diff", "Find the first event at which two runs differ",
                    diff);
static Operand PathA(Diff, "A");
static cl::opt<std::string> PathB(cl::Positional, cl::sub(Diff),
                                  cl::desc("[B]"));
static cl::opt<bool> All("all", cl::sub(Diff),
                         cl::desc("Go on past each difference"));
static cl::list<uint64_t>
    Calls("call", cl::sub(Diff), cl::value_desc("N"),
          cl::desc("Given twice: compare a call of A with one of B, or of A"));
static StyleOptions Styling(Diff);
static JsonFlag AsJson(Diff);
static AgentTool ForAgents(Diff, "Use it when two runs of the same build "
                                 "behave differently, as a flaky test's do.");

static void writeSide(JsonWriter &Json, StringRef Key, const Traces &Input,
                      std::optional<Position> At) {
  if (!At)
    return;
  visitPosition(Input, *At, [&](const Event *Happened, ArrayRef<Frame> Stack) {
    Json.attributeObject(Key, [&] {
      if (Happened)
        writeEventFields(Json, *Happened);
      writeObjects(Json, "stack", Stack,
                   [&](const Frame &Each) { writeFrameFields(Json, Each); });
    });
  });
}

static void printSide(const Traces &Input, std::optional<Position> At) {
  TextStyle Style = Styling.style();
  outs() << '\n' << printable(Input.Files.front()->path()) << ": ";
  if (!At) {
    outs() << "no such thread or coroutine\n";
    return;
  }
  visitPosition(Input, *At, [&](const Event *Happened, ArrayRef<Frame> Stack) {
    outs() << (Happened ? Style.describe(*Happened) : "no more events");
    if (Happened && Happened->Where)
      outs() << Style.paint(
          Ink::Faint, "  " + placeOf(*Happened->Where, Happened->line()) +
                          ", in " + printable(Happened->In->Callee->Name));
    outs() << '\n';
    printFrames(outs(), Stack, Style);
  });
}

static void printAsText(const Comparison &Result, const Traces &A,
                        const Traces &B) {
  if (Result.differs()) {
    outs() << "The runs part after "
           << counted((Result.A ? Result.A : Result.B)->Index, "event")
           << " of one thread or coroutine.\n";
    printSide(A, Result.A);
    printSide(B, Result.B);
  } else {
    outs() << "No difference in " << counted(Result.Events, "event") << ".\n";
  }
}

static void noteGaps() {
  note("events are missing, so this may not be where the runs part; "
       "record both with mode=all");
}

static Expected<int> diffAligned(const Traces &A, const Traces &B) {
  for (const Traces *Each : {&A, &B})
    if (Each->Files.size() > 1)
      return createFileError(
          Each->Files.front()->path(),
          createStringError("--all and --call take one process's trace"));
  Execution First(A, Execution::Values::AllShown);
  std::optional<Execution> Other;
  const Execution &Second =
      &A == &B ? First : Other.emplace(B, Execution::Values::AllShown);
  Alignment Pairs(First, Second);
  Alignment::Pair Entries = {NoAct, NoAct};
  for (auto [Of, Number] : enumerate(Calls)) {
    const Execution &Run = Pairs.run(Side(Of));
    if (Error Failure = Run.findCall(Number).moveInto(Entries[Of]))
      return createFileError(Run.file().path(), std::move(Failure));
  }
  constexpr size_t OnScreen = 20;
  bool IsWhole = AsJson || Styling.style().IsFull;
  size_t Limit = !All ? 1 : IsWhole ? SIZE_MAX - 1 : OnScreen;
  std::vector<Parting> Found = findPartings(Pairs, Entries, Limit + 1);
  ArrayRef<Parting> Shown = ArrayRef(Found).take_front(Limit);
  if (AsJson)
    printPartingsAsJson(outs(), Pairs, Shown);
  else
    printPartings(outs(), Pairs, Shown, Styling.style());
  if (Found.size() > Limit && !AsJson)
    note(Twine("more differences follow; see them with ") +
         (All ? "--full" : "--all"));
  if (First.HasGaps || Second.HasGaps)
    noteGaps();
  return Found.empty() ? 0 : 1;
}

static Expected<int> diff() {
  if (!Calls.empty() && Calls.size() != 2)
    return createStringError("give --call twice: one call for each side");
  if (PathB.empty() && Calls.empty())
    return createStringError("give two traces, or one and --call twice");
  Expected<Traces> A = openTraces({PathA});
  if (!A)
    return A.takeError();
  if (PathB.empty())
    return diffAligned(*A, *A);
  Expected<Traces> B = openTraces({PathB});
  if (!B)
    return B.takeError();
  if (All || !Calls.empty())
    return diffAligned(*A, *B);
  Comparison Result = compare(*A, *B);
  if (AsJson)
    printJsonLine(outs(), [&](JsonWriter &Json) {
      Json.attribute("same", !Result.differs());
      Json.attribute("partial", Result.HasGaps);
      writeSide(Json, "a", *A, Result.A);
      writeSide(Json, "b", *B, Result.B);
    });
  else
    printAsText(Result, *A, *B);
  if (Result.HasGaps)
    noteGaps();
  return Result.differs() ? 1 : 0;
}
