#include "render/Stack.h"

#include "render/Ending.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

using namespace llvm;

namespace lstrace {

/// A longer list has this many entries from each of its ends.
static constexpr size_t KeptAtEachEnd = 20;

template <typename T>
static void printFolded(raw_ostream &OS, ArrayRef<T> All, TextStyle Style,
                        function_ref<void(const T &)> Print) {
  if (!Style.IsFull && All.size() > 2 * KeptAtEachEnd + 1) {
    for_each(All.take_front(KeptAtEachEnd), Print);
    OS << Style.paint(Ink::Faint, "  ... " +
                                      grouped(All.size() - 2 * KeptAtEachEnd) +
                                      " more (--full shows them)")
       << '\n';
    All = All.take_back(KeptAtEachEnd);
  }
  for_each(All, Print);
}

/// Whether its name means another variable where the call stands.
static bool isHidden(const Locals::Entry &Each, const Frame &Called) {
  return Each.Subject &&
         Called.Variables.holderOf(Each.Steps, Called.Line) != &Each;
}

static void printFrame(raw_ostream &OS, const Frame &Called, TextStyle Style,
                       StringRef Outcome = "") {
  std::string Notes = "  " + placeOf(*Called.Where, Called.Line) + ", call " +
                      std::to_string(Called.Number);
  if (Called.Instance)
    Notes += ", instance " + std::to_string(*Called.Instance);
  if (Called.This)
    Notes += ", this=" + (*Called.This ? spellAddress(*Called.This) : "null");
  OS << "  " << Style.signature(Called) << Outcome
     << Style.paint(Ink::Faint, Notes) << '\n';
  for (const Locals::Entry &Each : Called.Variables.entries()) {
    if (Each.IsArgument)
      continue;
    OS << "      "
       << Style.assignment(spell(Each.Steps), std::nullopt, Each.Held);
    if (isHidden(Each, Called))
      OS << Style.paint(Ink::Faint,
                        "  (of line " + utostr(Each.Subject->Line) + ")");
    if (Each.IsStale)
      OS << Style.paint(Ink::Alarm,
                        "  (" + printable(join(Each.StaleMembers, ", ")) +
                            (Each.StaleMembers.empty() ? "" : " ") +
                            "may be out of date)");
    OS << '\n';
  }
}

void printFrames(raw_ostream &OS, ArrayRef<Frame> Stack, TextStyle Style) {
  printFolded<Frame>(OS, Stack, Style,
                     [&](const Frame &Each) { printFrame(OS, Each, Style); });
}

static StringRef outcomeOf(EventKind Ending) {
  if (Ending == EventKind::Return)
    return "returned";
  return Ending == EventKind::Unwind ? "unwound" : "destroyed";
}

static void printThread(raw_ostream &OS, const FinalState::ThreadState &Shown,
                        TextStyle Style) {
  OS << "Thread " << Shown.Id
     << (Shown.Open.empty() ? " had no open call.\n"
                            : " was in these calls, innermost first:\n");
  printFrames(OS, Shown.Open, Style);
  if (!Shown.Recent.empty())
    OS << "\nThe last calls that ended on it, latest first:\n";
  for (const FinalState::EndedCall &Each : Shown.Recent) {
    std::string Outcome = ' ' + Style.paint(Ink::Keyword, outcomeOf(Each.How));
    if (Each.Result)
      Outcome += ' ' + Style.value(*Each.Result);
    printFrame(OS, Each.Last, Style, Outcome);
  }
}

std::string describeEnding(const TraceFile &File, const FinalState &State) {
  const Site *Last = nullptr;
  for (const FinalState::ThreadState &Each : State.Threads)
    if (!Each.Open.empty() && (!Last || callsAbort(*Each.Open.front().Where)))
      Last = Each.Open.front().Where;
  std::string Text = describeEnding(File, /*HasOpenCalls=*/Last, Last);
  return !Text.empty()       ? Text
         : File.exitStatus() ? "exited with status 0"
                             : "ended";
}

void printFinalState(raw_ostream &OS, const FinalState &State, TextStyle Style,
                     StringRef Ending) {
  ListSeparator Blank("\n");
  if (!Ending.empty())
    OS << Blank << "The process " << Ending << ".\n";
  for (const FinalState::ThreadState &Each : State.Threads)
    printThread(OS << Blank, Each, Style);
  if (!State.Threads.empty() && State.Threads.front().Open.empty())
    OS << Blank
       << "Every call had ended. `stack --call N` gives one with its callers;\n"
          "`show --last 50`, `--function NAME` and `--where CONDITION` give "
          "their events.\n";
  if (State.Threads.empty())
    OS << Blank << "The trace holds no call.\n";
  if (!State.Parked.empty()) {
    OS << Blank << "Open on no thread, as in a fiber, latest first:\n";
    printFrames(OS, State.Parked, Style);
  }
  if (!State.Suspended.empty())
    OS << Blank << counted(State.Suspended.size(), "suspended coroutine")
       << ":\n";
  printFolded<FinalState::Coroutine>(
      OS, State.Suspended, Style, [&](const FinalState::Coroutine &Each) {
        printFrame(OS, Each.Last, Style,
                   Each.IsDoubtful
                       ? Style.paint(Ink::Alarm, " may have run on in a gap")
                       : "");
      });
  if (!State.Gaps.empty())
    OS << Blank;
  for (GapCause Cause : State.Gaps)
    OS << Style.gap(Cause) << '\n';
}

void writeFrameFields(JsonWriter &Json, const Frame &Called) {
  Json.attribute("process", Called.Process);
  Json.attribute("thread", Called.Thread);
  Json.attribute("call", Called.Number);
  writePlace(Json, *Called.Where, Called.Line);
  if (Called.Instance)
    Json.attribute("instance", *Called.Instance);
  if (Called.This == 0)
    Json.attribute("this", nullptr);
  else if (Called.This)
    writeAttribute(Json, "this", spellAddress(*Called.This));
  Json.attributeObject("arguments", [&] {
    for (const auto &[Name, Held] : Called.Arguments)
      writeAttribute(Json, Name, Held);
  });
  std::map<std::string, const Locals::Entry *> ByName;
  for (const Locals::Entry &Each : Called.Variables.entries())
    if (!isHidden(Each, Called))
      ByName[spell(Each.Steps)] = &Each;
    else if (const Variable &Hidden = *Each.Subject; Hidden.Column)
      ByName[formatv("{0}@{1}:{2}", Hidden.Name, Hidden.Line, Hidden.Column)] =
          &Each;
  Json.attributeObject("variables", [&] {
    for (const auto &[Name, Each] : ByName)
      writeAttribute(Json, Name, Each->Held);
  });
  auto ListNames = [&](StringRef Key, auto Applies) {
    auto Entries = make_filter_range(
        ByName, [&](const auto &Each) { return Applies(Each.second); });
    if (!Entries.empty())
      writeStrings(Json, Key, make_first_range(Entries));
  };
  ListNames("stale", [](const Locals::Entry *Each) { return Each->IsStale; });
  std::vector<std::string> StaleMembers;
  for (const auto &[Name, Each] : ByName)
    for (StringRef Member : Each->StaleMembers)
      StaleMembers.push_back(Name + '.' + Member.str());
  if (!StaleMembers.empty())
    writeStrings(Json, "stale_members", StaleMembers);
  ListNames("partial",
            [](const Locals::Entry *Each) { return Each->Held.isTruncated(); });
}

void printFinalStateAsJson(raw_ostream &OS, const FinalState &State,
                           StringRef Ending) {
  auto Print = [&](StringRef Name, const Frame &Called,
                   const std::optional<Value> &Result = std::nullopt) {
    printJsonLine(OS, [&](JsonWriter &Json) {
      Json.attribute("state", Name);
      writeFrameFields(Json, Called);
      if (Result)
        writeWithNotes(Json, "value", *Result);
      if (!Ending.empty())
        writeAttribute(Json, "ending", Ending);
    });
  };
  for (const FinalState::ThreadState &Each : State.Threads) {
    for (const Frame &Open : Each.Open)
      Print("open", Open);
    for (const FinalState::EndedCall &Ended : Each.Recent)
      Print(outcomeOf(Ended.How), Ended.Last, Ended.Result);
  }
  for (const Frame &Each : State.Parked)
    Print("parked", Each);
  for (const FinalState::Coroutine &Each : State.Suspended)
    Print(Each.IsDoubtful ? "unknown" : "suspended", Each.Last);
  for (GapCause Cause : State.Gaps)
    printJsonLine(OS, [&](JsonWriter &Json) {
      Json.attribute("state", "gap");
      Json.attribute("cause", nameOf(Cause));
    });
}

} // namespace lstrace
