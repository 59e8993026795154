// lstrace diff: the first event at which two runs differ.
#include "cli/Options.h"
#include "query/Divergence.h"
#include "render/Stack.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> diff();
static Command Diff("diff", "Find the first event at which two runs differ",
                    diff);
static Operand PathA(Diff, "A");
static Operand PathB(Diff, "B");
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

static Expected<int> diff() {
  Expected<Traces> A = openTraces({PathA});
  if (!A)
    return A.takeError();
  Expected<Traces> B = openTraces({PathB});
  if (!B)
    return B.takeError();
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
    note("events are missing, so this may not be where the runs part; "
         "record both with mode=all");
  return Result.differs() ? 1 : 0;
}
