#include "explain/Symptom.h"

#include "explain/WrongOutput.h"
#include "reader/Details.h"
#include "render/Text.h"

#include <csignal>
#include <cstring>

using namespace llvm;

namespace lstrace {

using format::Trouble;

static std::string nameOfSignal(int Signal) {
  const char *Name = sigabbrev_np(Signal);
  return Name ? "SIG" + std::string(Name) : "signal " + std::to_string(Signal);
}

std::vector<Need> needsOf(Dependences &Run, ActId Act, PathRef Steps) {
  std::vector<Need> Needs;
  Run.run().visit(Act, [&](ActId, const Event &Step) {
    std::optional<Question> Asked = Question::about(Step, Steps);
    std::vector<Reading> Found;
    if (Asked)
      Found = Run.readings(*Asked);
    for (Reading &Each :
         Found.empty() ? Run.readings(Question::about(Step)) : Found)
      Needs.push_back({Act, std::move(Each)});
  });
  return Needs;
}

/// The operands of the assertion that failed at that act, in order.
static SmallVector<ActId, 2> operandsOf(const Execution &Run, ActId Failure) {
  SmallVector<ActId, 2> Operands;
  uint32_t Line = Run.spotOf(Failure).Line;
  // An assertion's own events have its first line, and its operands' later
  // ones.
  for (ActId Id = Run[Failure].Previous; Id != NoAct && Operands.size() < 2;
       Id = Run[Id].Previous) {
    const Spot &There = Run.spotOf(Id);
    if (There.Kind == EventKind::Enter)
      continue;
    if (There.Line < Line ||
        (There.Kind == EventKind::Check && !Operands.empty() &&
         Run[Id].Spot == Run[Operands.front()].Spot))
      break;
    if (There.Kind == EventKind::Check)
      Operands.insert(Operands.begin(), Id);
  }
  return Operands;
}

namespace {

/// Where two operands first differ.
struct FirstDifference {
  FirstDifference(const Value &Left, const Value &Right) {
    for (std::array Both = {&Left, &Right}; Both[0]->Is == Both[1]->Is;) {
      const Value &A = *Both[0], &B = *Both[1];
      if (A.Is == Value::Form::String) {
        findInText(A.Text, B.Text);
        return;
      }
      auto [InA, InB] = std::ranges::mismatch(A.Parts, B.Parts);
      HasEnded = {InA == A.Parts.end(), InB == B.Parts.end()};
      if (HasEnded[0] && HasEnded[1]) {
        HasEnded = {};
        return;
      }
      const Value::Part &Part = HasEnded[0] ? *InB : *InA;
      Steps.push_back(A.Is == Value::Form::Array ? PathStep::element(Part.Index)
                                                 : PathStep::member(Part.Name));
      if (HasEnded[0] || HasEnded[1])
        return;
      Both = {&InA->Held, &InB->Held};
    }
  }

  void findInText(StringRef A, StringRef B) {
    size_t Index = std::ranges::mismatch(A, B).in1 - A.begin();
    if (A == B)
      return;
    Steps.push_back(PathStep::element(int64_t(Index)));
    HasEnded = {Index == A.size(), Index == B.size()};
    LacksText = {lacksText(A.substr(Index), B.substr(Index)),
                 lacksText(B.substr(Index), A.substr(Index))};
  }

  Path Steps;
  /// For each operand: it is too short to have that part; or the other has text
  /// there that this one leaves out.
  std::array<bool, 2> HasEnded = {}, LacksText = {};
};

} // namespace

static void addOperand(Dependences &Run, ActId Operand, Path Steps,
                       bool HasEnded, bool LacksText, Symptom &Found) {
  Found.Parts.emplace_back(Operand, Steps);
  if (!HasEnded)
    append_range(Found.Wrong, needsOf(Run, Operand, Steps));
  Found.IsOmission |= LacksText && !HasEnded;
  if (Steps.empty() || Steps.back().Kind == StepKind::Member)
    return;
  bool IsFirst = Steps.back().Index-- == 0;
  if (IsFirst)
    Steps.pop_back();
  // What is missing has no sources, so the trail starts at the part before it.
  if (HasEnded || LacksText || !IsFirst)
    append_range(HasEnded ? Found.Wrong : Found.Before,
                 needsOf(Run, Operand, Steps));
}

static Symptom describeFailedCheck(Dependences &Run, ActId Failure,
                                   StringRef Test) {
  SmallVector<ActId, 2> Operands = operandsOf(Run.run(), Failure);
  Symptom Found = {Operands.empty() ? Failure : Operands.front(), 0,
                   Test.empty() ? "An assertion failed"
                                : "The test " + printable(Test) + " failed"};
  Found.IsObserved = true;
  Found.IsOmission = Operands.empty();
  SmallVector<Value, 2> Values;
  Run.run().visit(Operands, [&](ActId, const Event &Checked) {
    Values.push_back(decodeResult(Checked).value_or(Value()));
  });
  if (Values.size() == 1) {
    Found.Sentence += ": the value was " + TextStyle().value(Values[0]);
    addOperand(Run, Operands[0], {}, false, false, Found);
  } else if (Values.size() == 2) {
    FirstDifference Where(Values[0], Values[1]);
    Found.Sentence += ": it compared " + TextStyle().value(Values[0]) +
                      " with " + TextStyle().value(Values[1]);
    // A path is spelt from a root, which an operand does not have.
    Path Rooted = {PathStep::member("_")};
    append_range(Rooted, Where.Steps);
    if (!Where.Steps.empty())
      Found.Sentence +=
          ", which first differ at " + printable(spell(Rooted).substr(1));
    for (auto [Index, Each] : enumerate(Operands))
      addOperand(Run, Each, Where.Steps, Where.HasEnded[Index],
                 Where.LacksText[Index], Found);
  }
  if (none_of(Found.Wrong,
              [&](const Need &Each) { return Each.Act == Found.At; }))
    Found.Wrong.push_back({Found.At, std::nullopt, /*IsControlOnly=*/true});
  return Found;
}

static Need sourcesOf(const Evidence &Trouble) {
  SmallVector<format::FlowSource, 2> Sources;
  for (size_t Index = 0; Index < std::size(Trouble.Found.Sources); ++Index)
    if (uint64_t Word = Trouble.Found.Sources[Index])
      Sources.push_back(std::bit_cast<format::FlowSource>(Word));
  return {Trouble.At, Dependences::madeOf(Sources)};
}

static const Evidence *evidenceAt(const Execution &Run, ActId Id) {
  auto Found = std::ranges::lower_bound(Run.Troubles, Id, {}, &Evidence::At);
  return Found != Run.Troubles.end() && Found->At == Id ? &*Found : nullptr;
}

/// The act that began the exception that is leaving calls at `Last`.
static ActId originOfException(const Execution &Run, ActId Last) {
  constexpr unsigned MostPassed = 100'000;
  ActId FirstUnwind = NoAct;
  ActId Oldest = Last - std::min(Last, MostPassed);
  for (ActId Id = Last + 1; Id-- > Oldest;) {
    EventKind Kind = Run.spotOf(Id).Kind;
    const Evidence *Trouble = evidenceAt(Run, Id);
    if (Kind == EventKind::Throw ||
        (Trouble && Trouble->Found.Kind == Trouble::Refusal))
      return Id;
    if (Kind == EventKind::Catch)
      break;
    if (Kind == EventKind::Unwind)
      FirstUnwind = Id;
  }
  // A library without flow has thrown.
  return FirstUnwind == NoAct ? NoAct : Run.callerOf(FirstUnwind);
}

static Symptom describeException(const Execution &Run, ActId Origin,
                                 std::string Sentence) {
  Symptom Found = {Origin, 0, std::move(Sentence), {{Origin}}};
  if (const Evidence *Refusal = evidenceAt(Run, Origin)) {
    Found.Wrong = {sourcesOf(*Refusal)};
    if (StringRef Callee = Run.spotOf(Origin).Where->Detail; !Callee.empty())
      Found.Sentence += ": " + printable(Callee) + " refused its arguments";
    return Found;
  }
  Run.visit(Origin, [&](ActId, const Event &Thrown) {
    Found.Sentence += ": " + TextStyle().describe(Thrown);
  });
  return Found;
}

static Symptom describeFailedTest(Dependences &Run, const TestRun &Test) {
  if (evidenceAt(Run.run(), Test.Failure))
    return describeFailedCheck(Run, Test.Failure, Test.Name);
  ActId Origin = originOfException(Run.run(), Test.Failure);
  return describeException(Run.run(), Origin == NoAct ? Test.Failure : Origin,
                           "An exception ended the test " +
                               printable(Test.Name));
}

/// With no label of the pointer, the call's last statement has to serve.
static Symptom describeTrap(const Execution &Run, const Evidence &Trap,
                            int Signal) {
  Symptom Found = {Trap.At, Trap.Found.Line, "", {sourcesOf(Trap)}};
  if (Trap.Found.Kind == Trouble::BadDivision) {
    Found.Sentence = "The program crashed with SIGFPE: it divided by zero, or "
                     "the least number by -1";
    return Found;
  }
  Found.Sentence = "The program crashed with " +
                   nameOfSignal(Signal ? Signal : SIGSEGV) +
                   ": it used the address " + spellAddress(Trap.Found.Address);
  // The pointer may be `this`, which is a source of the call that passed it.
  if (ActId Call = Run.callerOf(Run[Trap.At].Call);
      !Trap.Found.Sources[0] && Call != NoAct)
    Found.Wrong.push_back({Call});
  return Found;
}

static bool isCallOf(const Spot &There, ArrayRef<StringRef> Callees) {
  return There.Kind == EventKind::Line &&
         is_contained(Callees, There.Where->Detail);
}

static std::optional<Symptom> findCrash(const Execution &Run, int Signal) {
  if (!Signal)
    Signal = Run.file().signal();
  for (const Evidence &Each : reverse(Run.Troubles))
    if (Each.Found.Kind == Trouble::BadAccess ||
        Each.Found.Kind == Trouble::BadDivision)
      if (Signal == SIGSEGV || Signal == SIGBUS ||
          is_contained(Run.OpenEnds, Each.At))
        return describeTrap(Run, Each, Signal);
  for (ActId Last : Run.OpenEnds) {
    const Spot &There = Run.spotOf(Last);
    if (isCallOf(There, {"__assert_fail", "__assert", "__assert_perror_fail"}))
      return Symptom{Last, 0, "An assert failed (SIGABRT)", {{Last}}};
    if (isCallOf(There, {"abort", "std::terminate"}))
      return Symptom{Last, 0, "The program aborted (SIGABRT)", {{Last}}};
  }
  if (Run.OpenEnds.empty() ||
      Run.spotOf(Run.OpenEnds.front()).Where->Detail.starts_with("exec"))
    return std::nullopt;
  ActId Last = Run.OpenEnds.front();
  if (ActId Origin = originOfException(Run, Last); Origin != NoAct)
    return describeException(Run, Origin,
                             "Nothing caught an exception (SIGABRT)");
  return Symptom{Last,
                 0,
                 Signal ? "The program was ended by " + nameOfSignal(Signal)
                        : "The program crashed or was killed after this event",
                 {{Last}}};
}

std::optional<Symptom> findFailure(Dependences &Run, int Signal) {
  const Execution &Acts = Run.run();
  for (const TestRun &Test : Acts.Tests)
    if (Test.Failure != NoAct)
      return describeFailedTest(Run, Test);
  // A fixture's set-up is no part of the test's body.
  for (const Evidence &Each : Acts.Troubles)
    if (Each.Found.Kind == Trouble::FailedCheck)
      return describeFailedCheck(Run, Each.At, "");
  // Format 1 does not say how a process ended.
  if (Acts.file().exitStatus() || Acts.file().isLive() ||
      Acts.file().header().Version == 1)
    return std::nullopt;
  return findCrash(Acts, Signal);
}

std::optional<Symptom> findBadStatus(const Execution &Run) {
  int Status = Run.file().exitStatus().value_or(0);
  if (!Status || !Run.size())
    return std::nullopt;
  // Destructors may have run since.
  ActId At = Run.size() - 1;
  for (ActId Id = Run.size(); Id--;) {
    const Spot &There = Run.spotOf(Id);
    if (isCallOf(There, {"exit", "_exit", "_Exit", "quick_exit"}) ||
        (There.Kind == EventKind::Return &&
         There.Where->Owner->Name == "main")) {
      At = Id;
      break;
    }
  }
  return Symptom{At,
                 0,
                 "The program exited with status " + std::to_string(Status),
                 {{At}}};
}

Expected<std::optional<Symptom>> findFailureOfTest(Dependences &Run,
                                                   StringRef Name) {
  const TestRun *Nearest = nullptr;
  for (const TestRun &Test : Run.run().Tests) {
    if (Test.Name == Name && Test.Failure != NoAct)
      return describeFailedTest(Run, Test);
    if (Test.Name == Name && Test.Last == NoAct)
      return findCrash(Run.run(), 0);
    if (!Nearest ||
        Name.edit_distance(Test.Name) < Name.edit_distance(Nearest->Name))
      Nearest = &Test;
  }
  if (!Nearest)
    return createStringError("the trace has no test of GoogleTest, doctest or "
                             "Catch2 that was compiled with --lstrace-flow");
  if (Nearest->Name != Name)
    return createStringError("no test '" + Name + "' ran; did you mean '" +
                             Nearest->Name + "'?");
  return std::nullopt;
}

} // namespace lstrace
