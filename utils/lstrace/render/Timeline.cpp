#include "render/Timeline.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {

static constexpr uint32_t MaxIndent = 20;

std::string Timeline::marginOf(const Event &Next) {
  if (!Start)
    Start = Next.Time;
  // An event with no time of its own lies after its thread's last one.
  std::string Time =
      Next.IsTimed ? duration(Next.Time - std::min(Next.Time, *Start)) : "";
  uint32_t Depth =
      Next.In ? Next.In->Depth + (Next.Kind != EventKind::Enter) : 0;
  return Style.paint(Ink::Faint,
                     formatv("{0,9} {1,7}  ", Time, Next.On->Id).str()) +
         std::string(2 * std::min(Depth, MaxIndent), ' ');
}

void Timeline::flush() {
  if (!Entered)
    return;
  OS << EnteredMargin << Style.signature(*Entered)
     << Style.paint(Ink::Faint,
                    "  " + placeOf(Entered->Where->Owner->Start) + ", call " +
                        std::to_string(Entered->Number) +
                        (Entered->IsRestated ? ", entered earlier" : ""))
     << '\n';
  Entered.reset();
}

void Timeline::observe(const Event &Next, bool IsShown) {
  std::optional<Store> Stored;
  std::optional<Value> Old;
  if (Next.isStore()) {
    Stored = decodeStore(Next);
    Old = Values[*Next.In].Variables.before(Next, *Stored);
  }
  Values.observe(Next, Stored ? &*Stored : nullptr);
  if (!IsShown)
    return;
  if (Next.isArgument() && Entered && Entered->Number == Next.In->Number &&
      Entered->Process == Next.On->Process) {
    Entered->Arguments = Values[*Next.In].Arguments;
    return;
  }
  flush();
  if (Next.Kind == EventKind::Enter) {
    Entered = Values[*Next.In];
    EnteredMargin = marginOf(Next);
    return;
  }
  OS << marginOf(Next)
     << (Stored ? Style.describe(Next, *Stored, Old) : Style.describe(Next));
  if (Next.Where)
    OS << Style.paint(Ink::Faint, "  " + printable(Next.In->Callee->Name) +
                                      ' ' + placeOf(*Next.Where, Next.line()));
  OS << '\n';
}

bool printTimeline(raw_ostream &OS, const Selection &Chosen, TextStyle Style) {
  Timeline Lines(OS, Style);
  bool HasCalls = false;
  for (Selection::Cursor Events(Chosen); const Event *Next = Events.next();) {
    Lines.observe(*Next, Events.isShown());
    HasCalls |= Events.isShown() && Next->Where;
  }
  return HasCalls;
}

} // namespace lstrace
