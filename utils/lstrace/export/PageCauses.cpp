#include "export/PageCauses.h"

#include "render/Causes.h"

#include "llvm/ADT/MapVector.h"

using namespace llvm;

namespace lstrace {
namespace {

/// What a row is about: some bits of the nodes of one step.
using Part = std::vector<Reading>;

/// Two parts with the same sources have the same key.
uint64_t keyOf(const Part &Read) {
  uint64_t Key = 0;
  for (const Reading &Each : Read) {
    // Each bit of a node that is no copy has all of its sources.
    size_t Bits = Each.Node.Tag.IsCopy ? std::hash<NodeMask>()(Each.Bits) : 0;
    Key += hash_combine(Each.Node.Name, Bits);
  }
  // A DenseMap keeps the two largest keys for itself.
  return Key >> 1;
}

class CauseLister {
public:
  CauseLister(const Selection &Chosen, PageTables &Tables)
      : Chosen(Chosen), Tables(Tables),
        Graph(*Chosen.traces().Files.front(),
              *Chosen.traces().indexOf(*Chosen.traces().Files.front())) {}

  std::vector<PageRow> list() {
    int64_t Index = 0;
    for (Selection::Cursor Events(Chosen);
         const Event *Next = Events.nextShown(); ++Index)
      if (Next->isStore() ||
          (Next->Kind == EventKind::Return && decodeResult(*Next)))
        addStep(*Next, Index);
    // A source on another thread may come later in the page than its reader, so
    // the parts have waited until each step has its index.
    int64_t Steps = Rows.size();
    for (; !Parts.empty(); Parts.pop_front())
      addPart(Parts.front());
    for (PageRow &Row : Rows)
      for (int64_t &Source : drop_begin(Row, FirstSource))
        Source = Source < 0 ? Steps + ~Source : Source;
    return std::move(Rows);
  }

private:
  static constexpr size_t FirstSource = 3;

  void addStep(const Event &Step, int64_t Index) {
    Indices[Step.id()] = Index;
    Part Whole = readingsOf(Graph, Question::about(Step));
    RowIds.try_emplace(keyOf(Whole), Rows.size());
    TrailEnd Rest;
    if (Whole.empty())
      Rest.Kind = Step.id().IsInferred ? Origin::Lost : Origin::Outside;
    addRow(Index, Whole, Rest);
  }

  void addPart(const Part &Read) {
    const FlowNode &Node = Read.front().Node;
    if (auto Shown = Indices.find(Node.Step); Shown != Indices.end())
      return addRow(Shown->second, Read, {});
    Rows.push_back(
        {-1,
         Tables.text(printable(Node.Where->Owner->Name) + ' ' +
                     placeOf(*Node.Where) + ", which is not in this page"),
         0});
  }

  void addRow(int64_t Index, const Part &Read, TrailEnd Rest) {
    MapVector<EventId, Part, std::map<EventId, unsigned>> Sources;
    auto OnStep = [&](Reading Found, format::SourceRole) {
      Part &Same = Sources[Found.Node.Step];
      auto Earlier = find_if(Same, [&](const Reading &Other) {
        return Other.Node.Name == Found.Node.Name;
      });
      if (Earlier == Same.end())
        Same.push_back(std::move(Found));
      else
        Earlier->Bits |= Found.Bits;
    };
    auto OnEnd = [&](const TrailEnd &End, format::SourceRole) {
      Rest.add(End);
    };
    // A loop of unselected code can join all that it has ever read, and a page
    // would list all of that again for each turn.
    constexpr unsigned MostJoins = 48;
    bool IsWhole = true;
    for (const Reading &Each : Read)
      IsWhole &= visitSources(Graph, Each, bitOf(format::SourceRole::Data),
                              {OnStep, OnEnd, nullptr, MostJoins});
    if (Sources.empty())
      Rest.add({Origin::Constant});

    PageRow &Row = Rows.emplace_back(PageRow{Index, 0, 0});
    if (!IsWhole)
      Row[2] = Tables.text("and from more, which `lstrace why` lists");
    else if (Rest.Kind != Origin::None)
      Row[2] = Tables.text((Sources.empty() ? "" : "partly ") + describe(Rest));
    for (Part &Each : make_second_range(Sources)) {
      auto [Entry, IsNew] = RowIds.try_emplace(keyOf(Each), ~PartCount);
      Row.push_back(Entry->second);
      if (IsNew) {
        Parts.push_back(std::move(Each));
        ++PartCount;
      }
    }
  }

  const Selection &Chosen;
  PageTables &Tables;
  FlowGraph Graph;
  std::map<EventId, int64_t> Indices;
  /// By keys. Until `list` ends, the row of part number N is given as ~N.
  DenseMap<uint64_t, int64_t> RowIds;
  std::vector<PageRow> Rows;
  /// The parts of steps that have been read, and have no rows yet.
  std::deque<Part> Parts;
  int64_t PartCount = 0;
};

} // namespace

std::optional<std::vector<PageRow>> listCauses(const Selection &Chosen,
                                               PageTables &Tables) {
  // An event's id names it only within one process.
  if (Chosen.traces().Files.size() > 1 ||
      errorToBool(checkHasFlow(Chosen.traces())))
    return std::nullopt;
  return CauseLister(Chosen, Tables).list();
}

} // namespace lstrace
