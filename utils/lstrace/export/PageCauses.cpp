#include "export/PageCauses.h"

#include "query/Why.h"
#include "reader/FlowGraph.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {
namespace {

class CauseLister {
public:
  CauseLister(const Selection &Chosen, PageTables &Tables)
      : Chosen(Chosen), Tables(Tables),
        Graph(*Chosen.traces().Files.front(),
              *Chosen.traces().indexOf(*Chosen.traces().Files.front())) {}

  std::vector<PageRow> list() {
    forEachStep([&](const Event &Step, int64_t Index) {
      Indices[Step.id()] = Index;
      rowOf(Question::about(Step));
      Unexplained.clear();
    });
    forEachStep([&](const Event &Step, int64_t) {
      Question Asked = Question::about(Step);
      Unexplained.emplace_back(rowOf(Asked), Asked);
      while (!Unexplained.empty())
        explain(Unexplained.pop_back_val());
    });
    return std::move(Rows);
  }

private:
  void forEachStep(function_ref<void(const Event &, int64_t)> Visit) {
    int64_t Index = 0;
    for (Selection::Cursor Events(Chosen);
         const Event *Next = Events.nextShown(); ++Index)
      if (Next->isStore() ||
          (Next->Kind == EventKind::Return && decodeResult(*Next)))
        Visit(*Next, Index);
  }

  /// Where each stretch of set bits begins and ends.
  static SmallVector<int, 2> edgesOf(const BitVector &Bits) {
    SmallVector<int, 2> Edges;
    for (int At = Bits.find_first(); At >= 0;) {
      int End = Bits.find_next_unset(At);
      Edges.append({At, End});
      At = End < 0 ? End : Bits.find_next(End);
    }
    return Edges;
  }

  int64_t rowOf(const Question &Asked) {
    auto [Entry, IsNew] =
        RowIds.try_emplace({Asked.Step, edgesOf(Asked.Bits)}, Rows.size());
    if (!IsNew)
      return Entry->second;
    if (auto Shown = Indices.find(Asked.Step); Shown != Indices.end()) {
      Rows.push_back({Shown->second, 0, 0});
      Unexplained.emplace_back(Entry->second, Asked);
    } else {
      Rows.push_back(
          {-1,
           Tables.text(printable(Asked.Where->Owner->Name) + ' ' +
                       placeOf(*Asked.Where) + ", which is not in this page"),
           0});
    }
    return Entry->second;
  }

  void explain(const std::pair<int64_t, Question> &Next) {
    auto &[Row, Asked] = Next;
    DirectSources Found = directSourcesOf(Graph, Asked);
    if (Found.Rest != Origin::None)
      Rows[Row][2] =
          Tables.text(std::string(Found.Sources.empty() ? "" : "partly ") +
                      (Found.Rest == Origin::Outside ? "from " : "") +
                      nameOf(Found.Rest).str());
    for (const Question &Each : Found.Sources) {
      int64_t Source = rowOf(Each);
      Rows[Row].push_back(Source);
    }
  }

  const Selection &Chosen;
  PageTables &Tables;
  FlowGraph Graph;
  std::map<EventId, int64_t> Indices;
  std::map<std::pair<EventId, SmallVector<int, 2>>, int64_t> RowIds;
  std::vector<PageRow> Rows;
  SmallVector<std::pair<int64_t, Question>, 0> Unexplained;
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
