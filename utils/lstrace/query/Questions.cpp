#include "query/Questions.h"

#include "query/Condition.h"
#include "query/Names.h"
#include "query/Seeking.h"
#include "reader/Details.h"

#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

bool isInFile(const Site &Where, StringRef Name) {
  StringRef File = Where.File;
  Name = sys::path::remove_leading_dotslash(Name);
  return Name.ends_with(("/" + File).str()) ||
         (File.consume_back(Name) && (File.empty() || File.back() == '/'));
}

namespace {

class QuestionFinder {
public:
  QuestionFinder(const StepFilter &Wanted, const FunctionSet &Functions)
      : Wanted(Wanted), Functions(Functions) {}

  void observe(const Event &Next) {
    bool IsResult = Next.Kind == EventKind::Return &&
                    Next.Source->Fields.size() > Next.Where->trailingFields();
    // A test or an output is no variable's, so only its id asks about it.
    if (Next.id() == Wanted.At && !Wanted.Steps && !Wanted.Line &&
        is_contained({EventKind::Branch, EventKind::Check, EventKind::Output},
                     Next.Kind)) {
      Last = Question::about(Next);
      return;
    }
    if ((!Next.isStore() && !IsResult) ||
        !Functions.contains(Next.In->Callee) ||
        (Wanted.Call && Next.In->Number != Wanted.Call) ||
        (Wanted.Line &&
         (Next.line() != Wanted.Line || !isInFile(*Next.Where, Wanted.File))))
      return;
    if (!Wanted.Steps) {
      Last = Question::about(Next);
      return;
    }
    PathRef Asked = *Wanted.Steps;
    if (Asked.front().Name !=
        (IsResult ? StringRef(Condition::Result) : variableOf(Next).Name))
      return;
    Path Stored = IsResult                 ? Path{Asked.front()}
                  : Next.isFromElsewhere() ? decodeStore(Next).Steps
                                           : pathOf(Next);
    if (!startsWith(Stored, Asked) && !startsWith(Asked, Stored))
      return;
    // The pointer is not what it points at.
    if (any_of(
            PathRef(Stored).drop_front(std::min(Asked.size(), Stored.size())),
            [](const PathStep &Each) {
              return Each.Kind == StepKind::Dereference;
            }))
      return;
    if (auto Found = Question::about(
            Next, Asked.drop_front(std::min(Asked.size(), Stored.size()))))
      Last = std::move(Found);
  }

  std::optional<Question> Last;

private:
  const StepFilter &Wanted;
  const FunctionSet &Functions;
};

} // namespace

/// Reads the last chunks first, as that is where most steps are asked about.
static std::optional<Question> findNearEnd(const Traces &Input,
                                           QuestionFinder Finder) {
  Focus Needed;
  uint64_t ExactFrom = focusOnLastEvents(Input, 1, std::nullopt, Needed);
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next())
    if (!Next->IsPicked && Next->Time >= ExactFrom)
      Finder.observe(*Next);
  return Finder.Last;
}

static std::optional<Question> findAnywhere(const Traces &Input,
                                            const StepFilter &Wanted,
                                            const FunctionSet &Functions) {
  Focus Needed;
  if (Wanted.At) {
    // Only for choosing the chunks: the end itself would hide a return.
    Needed.End = Wanted.At;
    focusOnLastCalls(Input, 0, Needed);
    Needed.End.reset();
    Needed.IsStepwise = true;
  }
  if (Wanted.Steps || Wanted.Line || Wanted.Call)
    for (const Function *Each : Functions)
      Needed.Functions[Each] = Detail::Own;
  QuestionFinder Finder(Wanted, Functions);
  Reader Events(Input, &Needed);
  while (const Event *Next = Events.next()) {
    bool IsEnd = (Next->Record || !Next->isHidden()) && Next->id() == Wanted.At;
    if (IsEnd || !Needed.Functions.empty())
      Finder.observe(*Next);
    if (IsEnd)
      break;
  }
  return Finder.Last;
}

Expected<Question> findQuestion(const Traces &Input, const StepFilter &Wanted) {
  Expected<FunctionSet> Functions =
      findFunctions(Input, Wanted.FunctionGlob ? ArrayRef(*Wanted.FunctionGlob)
                                               : ArrayRef<std::string>());
  if (!Functions)
    return Functions.takeError();
  if (Wanted.Line) {
    // A function may have its events in other files than its own.
    FunctionSet InFile;
    forEachSite(Input, *Functions, [&](const Site &Where) {
      if ((Where.Line == Wanted.Line || Where.Flags & format::SiteHasLine) &&
          isInFile(Where, Wanted.File))
        InFile.insert(Where.Owner);
    });
    *Functions = std::move(InFile);
  }
  if (Wanted.At)
    if (Error Failure = checkEvent(Input, *Wanted.At))
      return Failure;
  std::optional<Question> Found;
  if (!Wanted.At)
    Found = findNearEnd(Input, {Wanted, *Functions});
  if (!Found)
    Found = findAnywhere(Input, Wanted, *Functions);
  if (Found && !Found->Route.empty()) {
    const TraceFile &File = *Input.Files.front();
    FlowGraph Graph(File, *Input.indexOf(File));
    if (!Found->Step.IsInferred && readingsOf(Graph, *Found).empty())
      return createStringError(
          "the last value has no such element among its first " +
          Twine(File.header().ContentsLimit) +
          " bytes, which is the limit of the `contents` option");
  }
  if (Found)
    return *Found;
  if (Wanted.Steps && Wanted.Steps->front().Name != Condition::Result)
    if (Error Failure = KnownNames(Input, *Functions).check(*Wanted.Steps))
      return Failure;
  return createStringError("no such store or return was recorded");
}

} // namespace lstrace
