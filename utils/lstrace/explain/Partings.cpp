#include "explain/Partings.h"

#include <variant>

using namespace llvm;

namespace lstrace {

using Pair = Alignment::Pair;
/// A parting to report, or two calls to compare.
using Pending = std::variant<Parting, Pair>;

static std::vector<Pending> compareCalls(Alignment &Pairs, Pair Entries) {
  std::array Acts = {Pairs.run(Failing).actsOf(Entries[Failing]),
                     Pairs.run(Passing).actsOf(Entries[Passing])};
  std::array<ArrayRef<ActId>, 2> Rest = {Acts[Failing], Acts[Passing]};
  std::vector<Pair> Aligned = Pairs.alignCalls(Entries);
  Aligned.push_back({NoAct, NoAct});
  std::vector<Pending> Found;
  for (Pair Next : Aligned) {
    Parting Between;
    for (Side Of : {Failing, Passing}) {
      Between.Count[Of] = find(Rest[Of], Next[Of]) - Rest[Of].begin();
      if (Between.Count[Of])
        Between.First[Of] = Rest[Of].front();
      Rest[Of] = Rest[Of].drop_front(Between.Count[Of] + (Next[Of] != NoAct));
    }
    if (Between.Count[Failing] || Between.Count[Passing])
      Found.emplace_back(Between);
    if (Next[Failing] == NoAct)
      break;
    if (Pairs.run(Failing).spotOf(Next[Failing]).Kind == EventKind::Enter)
      Found.emplace_back(Next);
    else if (Pairs.run(Failing)[Next[Failing]].Value !=
             Pairs.run(Passing)[Next[Passing]].Value)
      Found.emplace_back(Parting{Next, {1, 1}});
  }
  return Found;
}

static std::vector<Pending> compareRoots(Alignment &Pairs) {
  std::vector<Pending> Found;
  for (ActId Root : Pairs.run(Failing).Roots)
    if (ActId Partner = Pairs.partnerOf(Failing, Root); Partner != NoAct)
      Found.emplace_back(Pair{Root, Partner});
    else
      Found.emplace_back(Parting{{Root, NoAct}, {1, 0}});
  for (ActId Root : Pairs.run(Passing).Roots)
    if (Pairs.partnerOf(Passing, Root) == NoAct)
      Found.emplace_back(Parting{{NoAct, Root}, {0, 1}});
  return Found;
}

std::vector<Parting> findPartings(Alignment &Pairs, Pair Entries,
                                  size_t Limit) {
  std::vector<Parting> Found;
  std::vector<Pending> Work;
  auto Add = [&](const std::vector<Pending> &More) {
    Work.insert(Work.end(), More.rbegin(), More.rend());
  };
  Add(Entries[Failing] == NoAct ? compareRoots(Pairs)
                                : compareCalls(Pairs, Entries));
  while (!Work.empty() && Found.size() < Limit) {
    Pending Next = Work.back();
    Work.pop_back();
    if (const auto *Calls = std::get_if<Pair>(&Next))
      Add(compareCalls(Pairs, *Calls));
    else
      Found.push_back(std::get<Parting>(Next));
  }
  return Found;
}

} // namespace lstrace
