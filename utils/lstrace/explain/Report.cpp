#include "explain/Report.h"

#include "query/Strands.h"
#include "reader/Output.h"
#include "render/Json.h"
#include "render/Sources.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {

static std::optional<Value> valueOf(const Event &Step) {
  if (Step.isStore())
    return decodeStore(Step).shownAtEvent();
  if (Step.Kind == EventKind::Output)
    return Output(Step).value();
  if (is_contained({EventKind::Return, EventKind::Branch, EventKind::Check},
                   Step.Kind))
    return decodeResult(Step);
  return std::nullopt;
}

/// The function's first line, with the finding's in its place.
static Site placeOf(const Finding &Step) {
  Site Place = Step.Owner->Start;
  Place.Line = Step.Line;
  return Place;
}

namespace {

/// The values that the findings' partners have in the passing run.
class ExpectedValues {
public:
  ExpectedValues(const Execution *Passed, ArrayRef<Finding> Steps) {
    std::vector<ActId> Partners;
    for (const Finding &Each : Steps)
      if (Each.Partner != NoAct)
        Partners.push_back(Each.Partner);
    if (!Partners.empty())
      Passed->visit(Partners, [&](ActId Id, const Event &Step) {
        Values[Id] = valueOf(Step);
      });
  }

  /// Null if it is the same, addresses aside.
  const Value *insteadOf(const Finding &Own, const Event &Step) const {
    auto Found = Values.find(Own.Partner);
    std::optional<Value> Ours = valueOf(Step);
    return Found != Values.end() && Found->second && Ours &&
                   hashOf(*Found->second) != hashOf(*Ours)
               ? &*Found->second
               : nullptr;
  }

private:
  std::map<ActId, std::optional<Value>> Values;
};

/// Calls `Visit(Index, Event)` for each finding.
void visitEvents(Executions Runs, ArrayRef<Finding> Steps,
                 function_ref<void(size_t, const Event &)> Visit) {
  for (Side Of : {Failing, Passing}) {
    std::multimap<ActId, size_t> Indices;
    for (auto [Index, Each] : enumerate(Steps))
      if (Each.Of == Of)
        Indices.emplace(Each.Act, Index);
    if (!Indices.empty())
      Runs[Of]->visit(to_vector(make_first_range(Indices)),
                      [&](ActId Id, const Event &Step) {
                        for (auto [Act, Index] :
                             make_range(Indices.equal_range(Id)))
                          Visit(Index, Step);
                      });
  }
}

/// Describes findings in a line each.
class FindingDescriber {
public:
  FindingDescriber(Executions Runs, ArrayRef<Finding> Steps, TextStyle Style)
      : Files(Runs[Failing]->traces()), Style(Style), Texts(Steps.size()) {
    ExpectedValues Expected(Runs[Passing], Steps);
    // A test or a call says little without the values that it read.
    std::vector<Finding> All(Steps.begin(), Steps.end());
    std::vector<size_t> Readers;
    for (auto [Index, Each] : enumerate(Steps))
      for (auto [Source, By] : ArrayRef(Each.Sources).take_front(MostInputs))
        if (By != Link::Condition) {
          All.push_back({Each.Of, Source, nullptr, 0});
          Readers.push_back(Index);
        }
    Inputs.resize(Steps.size());
    visitEvents(Runs, All, [&](size_t Index, const Event &Step) {
      std::string Text = Style.describe(Step);
      if (Index >= Steps.size()) {
        if (Step.Kind == EventKind::Return)
          Text = printable(Step.In->Callee->Name) +
                 "() = " + Style.value(valueOf(Step).value_or(Value()));
        // How the value once came about is beside the point here.
        else if (Step.isStore())
          Text.resize(Text.size() - Style.origin(Step).size());
        Inputs[Readers[Index - Steps.size()]].push_back(Text);
        return;
      }
      if (const Value *Right = Expected.insteadOf(Steps[Index], Step))
        Text += ", where the passing run has " + Style.value(*Right);
      Texts[Index] = Steps[Index].Of == Passing ? "missing: " + Text : Text;
    });
  }

  const std::string &textOf(size_t Index) const { return Texts[Index]; }

  /// The place, the source line, the step, and what it read.
  void printInFull(raw_ostream &OS, size_t Index, const Finding &Step) {
    OS << lstrace::placeOf(placeOf(Step)) << " in "
       << Style.paint(Ink::Function, printable(Step.Owner->Name)) << '\n';
    constexpr size_t MostCode = 110;
    StringRef Code = Files.fileOf(Step.Owner->Start).line(Step.Line).trim();
    if (!Code.empty())
      OS << "     "
         << Style.paint(Ink::Faint,
                        "| " + printable(Style.IsFull
                                             ? Code
                                             : Code.take_front(MostCode)))
         << '\n';
    OS << "     " << Texts[Index];
    if (!Inputs[Index].empty())
      OS << "; it read " << join(Inputs[Index], ", ");
    OS << '\n';
  }

private:
  static constexpr size_t MostInputs = 3;

  Sources Files;
  TextStyle Style;
  std::vector<std::string> Texts;
  std::vector<std::vector<std::string>> Inputs;
};

} // namespace

std::vector<Finding> stepsOf(const Explanation &Answer, size_t Limit) {
  std::vector<Finding> Steps;
  auto IsListed = [&](const Finding &Step) {
    return any_of(Steps, [&](const Finding &Each) {
      return Each.Of == Step.Of && Each.Act == Step.Act;
    });
  };
  const Finding &Symptom = Answer.Chain.back();
  for (const Finding &Each : concat<const Finding>(Answer.Causes, Answer.Chain))
    if (!IsListed(Each) &&
        (Each.IsSymptom || Steps.size() + !IsListed(Symptom) < Limit))
      Steps.push_back(Each);
  return Steps;
}

void printFindingsAsJson(raw_ostream &OS, Executions Runs,
                         ArrayRef<Finding> Steps) {
  ExpectedValues Expected(Runs[Passing], Steps);
  std::vector<std::string> Lines(Steps.size());
  visitEvents(Runs, Steps, [&](size_t Index, const Event &Step) {
    const Finding &Own = Steps[Index];
    raw_string_ostream Line(Lines[Index]);
    printJsonLine(Line, [&](JsonWriter &Json) {
      Site Place = placeOf(Own);
      bool IsMoved =
          Own.Of == Passing || (Step.Where && Own.Line != Step.line());
      writeEventFields(Json, Step, IsMoved ? &Place : nullptr);
      writeStrings(Json, "sources",
                   map_range(make_first_range(Own.Sources), [&](ActId Id) {
                     return spell(Runs[Own.Of]->idOf(Id));
                   }));
      if (Own.Rest.Kind != Origin::None)
        writeAttribute(Json, "origin", nameOf(Own.Rest.Kind));
      if (const Value *Right = Expected.insteadOf(Own, Step))
        writeAttribute(Json, "expected", *Right);
      if (Own.Of == Passing)
        Json.attribute("missing", true);
      if (Own.IsSymptom)
        Json.attribute("symptom", true);
      if (!Own.Reason.empty())
        writeAttribute(Json, "reason", Own.Reason);
    });
  });
  interleave(Lines, OS, "");
}

/// Each line once. A long chain keeps its two ends.
static std::vector<Finding> shorten(ArrayRef<Finding> Chain, size_t &LeftOut,
                                    bool IsFull) {
  std::vector<Finding> Kept;
  for (const Finding &Each : Chain)
    if (IsFull || Each.IsSymptom || none_of(Kept, [&](const Finding &Other) {
          return Other.Owner == Each.Owner && Other.Line == Each.Line;
        }))
      Kept.push_back(Each);
  constexpr size_t AtEachEnd = 3;
  LeftOut = IsFull ? 0 : Kept.size() - std::min(Kept.size(), 2 * AtEachEnd);
  if (LeftOut)
    Kept.erase(Kept.begin() + AtEachEnd, Kept.end() - AtEachEnd);
  return Kept;
}

static void printRow(raw_ostream &OS, const Finding &Step, StringRef Text) {
  OS << formatv("{0,-22} ", placeOf(placeOf(Step))) << Text << '\n';
}

void printExplanation(raw_ostream &OS, Executions Runs,
                      const Explanation &Answer, size_t Limit,
                      StringRef TracePath, TextStyle Style) {
  constexpr size_t InFull = 3;
  ArrayRef<Finding> Causes = ArrayRef(Answer.Causes).take_front(Limit);
  assert(!Causes.empty() && Answer.Chain.back().IsSymptom);
  size_t LeftOut = 0;
  std::vector<Finding> Chain = shorten(Answer.Chain, LeftOut, Style.IsFull);
  std::vector<Finding> All(Causes.begin(), Causes.end());
  append_range(All, Chain);
  FindingDescriber Steps(Runs, All, Style);

  const Finding &Symptom = Chain.back();
  OS << (Symptom.Line ? placeOf(placeOf(Symptom)) + ": " : "")
     << Style.paint(Ink::Alarm, Answer.Found.Sentence + '.') << "\n\n"
     << "The likeliest causes. Their values are recorded; their order is a "
        "guess.\n";
  for (auto [Index, Each] : enumerate(Causes)) {
    OS << formatv("{0,3}. ", Index + 1);
    if (Index >= InFull && !Style.IsFull) {
      printRow(OS, Each, Steps.textOf(Index));
      continue;
    }
    Steps.printInFull(OS, Index, Each);
    if (!Each.Reason.empty())
      OS << "     Suspect because " << Each.Reason << ".\n";
  }
  if (size_t More = Answer.Causes.size() - Causes.size())
    OS << "     ... and " << counted(More, "more line")
       << "; --steps N shows N causes\n";
  if (Chain.size() > 1) {
    bool IsOfFirst = Chain.front().Act == Causes.front().Act;
    OS << "\nHow "
       << (IsOfFirst ? "the first" : placeOf(placeOf(Chain.front())))
       << " reaches the failure, as recorded:\n";
    for (auto [Index, Each] : enumerate(Chain)) {
      if (LeftOut && 2 * Index == Chain.size())
        OS << "     ... " << counted(LeftOut, "more line") << '\n';
      printRow(OS.indent(5), Each, Steps.textOf(Causes.size() + Index));
    }
  }
  const Finding &First =
      Causes.front().Of == Failing ? Causes.front() : Symptom;
  if (TracePath.empty())
    OS << "\nTo look closer, run this again with --keep=FOLDER.\n";
  else
    OS << "\nTo look closer: lstrace stack " << printable(TracePath) << " --at "
       << spell(Runs[Failing]->idOf(First.Act)) << '\n';
}

void printObstacles(raw_ostream &OS, const Execution &Run,
                    const Obstacles &Answer, size_t Limit, TextStyle Style) {
  ArrayRef<Finding> Shown = ArrayRef(Answer.Steps).take_front(Limit);
  FindingDescriber Steps({&Run, nullptr}, Shown, Style);
  OS << "These kept the line from running, the last first:\n";
  for (auto [Index, Each] : enumerate(Shown)) {
    if (Index == Answer.TestCount)
      OS << "\nWhat they read came from:\n";
    if (Index < Answer.TestCount)
      Steps.printInFull(OS.indent(2), Index, Each);
    else
      printRow(OS.indent(2), Each, Steps.textOf(Index));
  }
}

} // namespace lstrace
