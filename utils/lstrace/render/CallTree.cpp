#include "render/CallTree.h"

#include "query/Folding.h"
#include "render/Outline.h"
#include "render/Sources.h"

#include "llvm/Support/Path.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

constexpr size_t GutterWidth = 5;
/// Deeper calls have their depth as a number.
constexpr uint32_t MaxIndent = 40;

struct Node;

/// The text of a thread, or of a coroutine and its plain callees.
struct Strand {
  explicit Strand(Outline::Passage Text) : Text(std::move(Text)) {}
  Strand(const Strand &) = delete;
  ~Strand() { Text.flush(); }

  Outline::Passage Text;
  /// The serial number of the call that a reader takes the next line to be in.
  uint64_t Current = 0;
  /// The thread of its last line, and how often that had switched fibers.
  std::pair<uint32_t, uint32_t> Fiber;
  /// A call whose line waits for the rest of its arguments.
  Node *Unannounced = nullptr;
  const Site *LastSource = nullptr;
  /// The cause, while the last line is a gap.
  std::optional<GapCause> LastGap;
};

struct Node {
  const Call *Open = nullptr;
  uint64_t Serial = 0;
  Node *Creator = nullptr;
  uint64_t CreatorSerial = 0;
  uint32_t Depth = 0;
  /// Null until the call has a line.
  std::shared_ptr<Strand> In;
  uint64_t SuspendedAt = 0;
  uint32_t SuspendedOn = 0;
  bool HasShownEntry = false;

  Node *creator() const {
    return Creator && Creator->Serial == CreatorSerial ? Creator : nullptr;
  }
};

class TreePrinter {
public:
  TreePrinter(raw_ostream &OS, const Selection &Chosen, TextStyle Style,
              bool WithSource)
      : Chosen(Chosen), Events(Chosen), Style(Style),
        Whole(OS, /*MayWriteFiles=*/!Chosen.traces().Files.front()->packed()) {
    if (WithSource)
      Files.emplace(Chosen.traces());
  }

  Expected<bool> print() {
    std::vector<Fold> Folds;
    if (!Style.IsFull)
      Folds = findFolds(Chosen);
    FoldFilter Folding(Folds);
    while (const Event *Next = Events.next()) {
      FoldFilter::Verdict Given = Folding.judge(*Next, Events);
      if (Given.Begun)
        printFold(*Given.Begun, *Given.Looping, *Next->On);
      // A call that is folded from its start needs no state.
      if (!Given.IsFolded || (Given.Looping == Next->In))
        observe(*Next, Events.isShown() && !Given.IsFolded);
    }
    for (Node &Each : Nodes)
      release(Each);
    Threads.clear();
    if (Error Failure = Whole.finish())
      return Failure;
    return HasCalls;
  }

private:
  void observe(const Event &Next, bool IsShown) {
    if (!Next.Where) {
      Values.observe(Next);
      if (IsShown)
        printOutsideCalls(Next);
      return;
    }
    Node &Own = Nodes[*Next.In];
    if (Next.startsCall())
      start(Own, *Next.In);
    // What is behind a pointer is never given as an old value.
    if (!IsShown && Next.isStore() && !Next.isArgument() &&
        variableOf(Next).IsIndirect)
      return;
    std::optional<Store> Stored;
    std::optional<Value> Old;
    if (Next.isStore()) {
      Stored = decodeStore(Next);
      Old = Values[*Next.In].Variables.before(Next, *Stored);
    }
    Values.observe(Next, Stored ? &*Stored : nullptr);

    Own.HasShownEntry |= IsShown && Next.startsCall();
    if (IsShown && Next.Kind == EventKind::Enter)
      begin(Own, *Next.On);
    else if (IsShown && !(Next.isArgument() && isUnannounced(Own)))
      printEvent(Own, Next,
                 Stored ? Style.describe(Next, *Stored, Old)
                        : Style.describe(Next) + describeHop(Own, Next));
    if (Next.Kind == EventKind::Suspend) {
      Own.SuspendedAt = Next.Time;
      Own.SuspendedOn = Next.On->Id;
    }
    if (Next.endsCall())
      release(Own);
  }

  void start(Node &Own, const Call &Started) {
    Own = {.Open = &Started, .Serial = Started.Serial, .In = nullptr};
    if (const Call *Creator = Events.creatorOf(Started)) {
      Own.Creator = &Nodes[*Creator];
      Own.CreatorSerial = Creator->Serial;
    }
  }

  void release(Node &Own) {
    if (Own.In) {
      announce(*Own.In);
      if (Own.In->Current == Own.Serial)
        Own.In->Current = Own.CreatorSerial;
    }
    Own = {};
  }

  static bool isUnannounced(const Node &Own) {
    return Own.In && Own.In->Unannounced == &Own;
  }

  const std::shared_ptr<Strand> &strandOf(const Thread &On) {
    std::shared_ptr<Strand> &Found = Threads[{On.Index, On.Process}];
    if (Found)
      return Found;
    Found = std::make_shared<Strand>(Whole.add());
    std::string Title = "process " + std::to_string(On.Process);
    if (!On.IsWholeProcess)
      Title += ", thread " + std::to_string(On.Id);
    Found->Text.write((Threads.size() > 1 ? "\n" : "") +
                      Style.paint(Ink::Faint, Title) + '\n');
    return Found;
  }

  /// Gives the call a line, after any of its creators that have none yet.
  void begin(Node &Own, const Thread &On) {
    SmallVector<Node *> Chain = {&Own};
    while (Chain.back()->creator() && !Chain.back()->creator()->In)
      Chain.push_back(Chain.back()->creator());
    for (Node *Each : reverse(Chain)) {
      if (!Each->In)
        place(*Each, On);
      announce(*Each->In);
      Each->In->Unannounced = Each;
      Each->In->Current = Each->Serial;
      Each->In->Fiber = {On.Index, On.Switches};
    }
    HasCalls = true;
  }

  void place(Node &Own, const Thread &On) {
    Node *Creator = Own.creator();
    Own.Depth = Creator ? Creator->Depth + 1 : 0;
    Own.In = Creator ? Creator->In : strandOf(On);
    if (Creator)
      returnTo(*Creator, On);
    announce(*Own.In);
    if (Own.Open->Callee->IsCoroutine)
      Own.In = std::make_shared<Strand>(Own.In->Text.nest());
  }

  /// Prints the line of the call that was waiting for its arguments.
  void announce(Strand &In) {
    Node *Own = std::exchange(In.Unannounced, nullptr);
    if (!Own)
      return;
    const Frame &Called = Values[*Own->Open];
    const Site &Start = Called.Where->Owner->Start;
    std::string Notes = "  " + printable(sys::path::filename(Start.File));
    Notes += ", call " + std::to_string(Called.Number);
    if (Called.Instance)
      Notes += ", instance " + std::to_string(*Called.Instance);
    if (Called.IsRestated || !Own->HasShownEntry)
      Notes += ", entered earlier";
    if (Files)
      Notes += describeSource(Files->fileOf(Start));
    printLine(In, Start.Line, Own->Depth,
              Style.signature(Called) + Style.paint(Ink::Faint, Notes));
  }

  static StringRef describeSource(const SourceFile &File) {
    if (File.Lines.empty())
      return " (not found)";
    return File.IsNewer ? " (newer than the trace)" : "";
  }

  /// Says so if the last lines were another call's: a fiber's, or those of a
  /// callee whose own caller the filters have left out.
  void returnTo(Node &Own, const Thread &On) {
    announce(*Own.In);
    std::pair Fiber(On.Index, On.Switches);
    bool HasSwitched = On.Switches && Own.In->Fiber != Fiber;
    Own.In->Fiber = Fiber;
    if (std::exchange(Own.In->Current, Own.Serial) != Own.Serial)
      printLine(
          *Own.In, 0, Own.Depth,
          Style.paint(Ink::Keyword, HasSwitched ? "back in " : "still in ") +
              Style.signature(Values[*Own.Open]));
  }

  Strand &prepare(Node &Own, const Thread &On) {
    if (!Own.In)
      begin(Own, On);
    returnTo(Own, On);
    return *Own.In;
  }

  std::string describeHop(const Node &Own, const Event &Next) const {
    if (Next.Kind != EventKind::Resume && Next.Kind != EventKind::Destroy)
      return "";
    std::string Notes;
    if (Own.SuspendedAt && Next.Time >= Own.SuspendedAt)
      Notes = " after " + duration(Next.Time - Own.SuspendedAt);
    if (Next.On->Id != Own.SuspendedOn)
      Notes += " on thread " + std::to_string(Next.On->Id);
    return Style.paint(Ink::Faint, Notes);
  }

  void printEvent(Node &Own, const Event &Next, StringRef Text) {
    Strand &In = prepare(Own, *Next.On);
    const Site &Where = *Next.Where;
    uint32_t Line = Next.line();
    const Site *Last = std::exchange(In.LastSource, &Where);
    if (Files && (!Last || Last == &Where || Last->Line != Line ||
                  Last->File != Where.File))
      if (StringRef Code = Files->fileOf(Where).line(Line); !Code.empty())
        printLine(In, Line, Own.Depth + 1,
                  Style.paint(Ink::Faint, "| " + Code.ltrim().str()));
    std::string Elsewhere;
    if (Where.File != Where.Owner->Start.File)
      Elsewhere = Style.paint(Ink::Faint, "  " + placeOf(Where, Line));
    printLine(In, Line, Own.Depth + 1, Text.str() + Elsewhere);
  }

  void printFold(const Fold &Begun, const Call &Looping, const Thread &On) {
    Node &Own = Nodes[Looping];
    std::string Text = "... " + counted(Begun.Events, "event") +
                       " of this loop folded (--full shows them)";
    Strand &In = prepare(Own, On);
    printLine(In, 0, Own.Depth + 1, Style.paint(Ink::Faint, Text));
  }

  /// A gap, or a mark that is in no call.
  void printOutsideCalls(const Event &Next) {
    Node *Own = Next.In ? &Nodes[*Next.In] : nullptr;
    bool IsInCall = Own && Own->In;
    Strand &In = IsInCall ? *Own->In : *strandOf(*Next.On);
    announce(In);
    bool IsGap = Next.Kind == EventKind::Gap;
    if (IsGap && In.LastGap == Next.Cause)
      return;
    printLine(In, 0, IsInCall ? Own->Depth + 1 : 0, Style.describe(Next));
    if (IsGap)
      In.LastGap = Next.Cause;
  }

  void printLine(Strand &In, uint32_t Number, uint32_t Depth, StringRef Text) {
    std::string Gutter = Number ? std::to_string(Number) : "";
    Gutter.insert(0, GutterWidth - std::min(GutterWidth, Gutter.size()), ' ');
    Gutter.append(2 + 2 * std::min(Depth, MaxIndent), ' ');
    if (Depth > MaxIndent)
      Gutter += '[' + std::to_string(Depth) + "] ";
    In.Text.write(Style.paint(Ink::Faint, Gutter).append(Text) += '\n');
    In.LastGap.reset();
  }

  const Selection &Chosen;
  Selection::Cursor Events;
  TextStyle Style;
  std::optional<Sources> Files;
  Outline Whole;
  /// By index, and by process as well for the sake of vfork.
  std::map<std::pair<uint32_t, uint32_t>, std::shared_ptr<Strand>> Threads;
  PerCall<Node> Nodes;
  Frames Values;
  bool HasCalls = false;
};

} // namespace

Expected<bool> printCallTree(raw_ostream &OS, const Selection &Chosen,
                             TextStyle Style, bool WithSource) {
  return TreePrinter(OS, Chosen, Style, WithSource).print();
}

} // namespace lstrace
