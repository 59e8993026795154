#include "render/Follow.h"

#include "query/LiveSelection.h"
#include "render/Json.h"
#include "render/Timeline.h"

#include <thread>

using namespace llvm;

namespace lstrace {
namespace {

class Follower {
public:
  Follower(raw_ostream &OS, const Traces &Input, const Filters &Wanted,
           std::optional<TextStyle> Style)
      : OS(OS), Wanted(Wanted),
        Chosen(Input, Wanted, [this](StringRef Text) { print(Text); }) {
    if (Style)
      Lines.emplace(Rendered, *Style);
    if (Wanted.Last)
      Backlog.emplace();
  }

  void drain(Reader &Events) {
    Chosen.findFunctions();
    while (const Event *Next = Events.next(/*WithRenewals=*/true))
      if (Next->renewsMemory())
        Chosen.observe(*Next);
      else
        take(*Next);
    endOpening();
  }

  /// `--last` limits only what had happened before the start.
  void flush() {
    if (Backlog)
      for (const std::string &Text : *Backlog)
        OS << Text;
    Backlog.reset();
    OS.flush();
  }

  LiveSelection &selection() { return Chosen; }

private:
  void take(const Event &Next) {
    bool ContinuesOpening =
        Next.isArgument() && Opened && OpenedSerial == Next.In->Serial;
    if (!ContinuesOpening)
      endOpening();
    LiveSelection::Owner In = Chosen.observe(Next);
    bool IsShown = Chosen.mayShow(Next, In);
    if (Lines)
      Lines->observe(Next, IsShown);
    else if (IsShown)
      printJsonLine(Rendered, Next);
    if (Next.Kind == EventKind::Enter) {
      Opened = In;
      OpenedSerial = Next.In->Serial;
    }
    pass(In, Next.Kind == EventKind::Enter || ContinuesOpening);
    Chosen.settle(Next);
  }

  /// As text, an entry is rendered only once its arguments have come.
  void endOpening() {
    if (Lines)
      Lines->flush();
    pass(std::exchange(Opened, nullptr), /*IsOpening=*/true);
  }

  void pass(const LiveSelection::Owner &In, bool IsOpening) {
    if (!Text.empty())
      Chosen.add(In, std::exchange(Text, ""), IsOpening);
  }

  void print(StringRef Line) {
    if (!Backlog) {
      OS << Line;
      return;
    }
    Backlog->push_back(Line.str());
    if (Backlog->size() > *Wanted.Last)
      Backlog->pop_front();
  }

  raw_ostream &OS;
  const Filters &Wanted;
  LiveSelection Chosen;
  std::string Text;
  raw_string_ostream Rendered{Text};
  std::optional<Timeline> Lines;
  LiveSelection::Owner Opened;
  uint64_t OpenedSerial = 0;
  std::optional<std::deque<std::string>> Backlog;
};

} // namespace

Expected<uint64_t> follow(raw_ostream &OS, const Traces &Input,
                          const Filters &Wanted,
                          std::optional<TextStyle> Style) {
  constexpr std::chrono::milliseconds Pause(40);
  TraceFile &File = *Input.Files.front();
  if (Error Failure = File.refresh())
    return Failure;
  Reader Events(Input, Reader::Following());
  Follower Printer(OS, Input, Wanted, Style);
  for (Printer.drain(Events); File.isLive(); Printer.drain(Events)) {
    Printer.flush();
    std::this_thread::sleep_for(Pause);
    if (Error Failure = File.refresh())
      return Failure;
    Events.resume();
  }
  Error Unmatched = Printer.selection().finish();
  Printer.flush();
  if (Unmatched)
    return Unmatched;
  return Printer.selection().droppedLines();
}

} // namespace lstrace
