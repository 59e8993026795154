#include "explain/Alignment.h"

#include "explain/Sequences.h"
#include "query/Pairing.h"

using namespace llvm;

namespace lstrace {

Alignment::Alignment(const Execution &Failed, const Execution &Passed)
    : Runs{&Failed, &Passed}, Known(pairStatements(Failed, Passed)) {
  pairRoots();
}

bool Alignment::hasChanges() const {
  return any_of(concat<const Statement>(Known[Failing], Known[Passing]),
                [](const Statement &Each) { return Each.IsChanged; });
}

static uint64_t hashOfArguments(const Execution &Run, ActId Entry) {
  uint64_t Hash = 0;
  for (ActId Id = Entry + 1; Id < Run.size() && Run[Id].Call == Entry &&
                             Run.spotOf(Id).Where->isArgument();
       ++Id)
    Hash = hash_combine(Hash, Run[Id].Value);
  return Hash;
}

/// Threads may start in any order. So a root goes with the first free root of
/// its function that has the same arguments, or else with the first.
void Alignment::pairRoots() {
  std::array<std::vector<std::array<uint64_t, 2>>, 2> Keys;
  for (Side Of : {Failing, Passing})
    for (ActId Root : run(Of).Roots) {
      uint32_t Callee = statementOf(Of, Root).Key;
      Keys[Of].push_back(
          {hash_combine(Callee, hashOfArguments(run(Of), Root)), Callee});
    }
  std::array<PartnerIndices, 2> Found =
      pairByKeys(Keys[Failing], Keys[Passing]);
  for (Side Of : {Failing, Passing})
    for (auto [Root, Partner] : zip_equal(run(Of).Roots, Found[Of]))
      Entries[Of][Root] = Partner ? run(opposite(Of)).Roots[*Partner] : NoAct;
}

std::vector<Alignment::Pair> Alignment::alignCalls(Pair Of) const {
  std::array<std::vector<ActId>, 2> Acts;
  std::array<std::vector<uint32_t>, 2> Keys;
  for (Side Each : {Failing, Passing}) {
    Acts[Each] = run(Each).actsOf(Of[Each]);
    for (ActId Id : Acts[Each])
      Keys[Each].push_back(statementOf(Each, Id).Key);
  }
  std::vector<Pair> Pairs;
  alignSequences(Keys[Failing], Keys[Passing], [&](size_t Own, size_t Other) {
    Pairs.push_back({Acts[Failing][Own], Acts[Passing][Other]});
  });
  return Pairs;
}

ActId Alignment::partnerWithin(Side Of, ActId Id, ActId Entry) {
  if (Entry == NoAct)
    return NoAct;
  assert(run(opposite(Of)).spotOf(Entry).Kind == EventKind::Enter);
  Pair Both;
  Both[Of] = run(Of)[Id].Call;
  Both[opposite(Of)] = Entry;
  auto [Aligned, IsNew] = Calls.try_emplace(Both[Failing]);
  if (IsNew)
    Aligned->second = alignCalls(Both);
  auto Found = partition_point(Aligned->second,
                               [&](const Pair &Each) { return Each[Of] < Id; });
  return Found != Aligned->second.end() && (*Found)[Of] == Id
             ? (*Found)[opposite(Of)]
             : NoAct;
}

ActId Alignment::partnerOf(Side Of, ActId Id) {
  // No recursion here, since the program's own may be deep.
  SmallVector<ActId> Unknown;
  for (; Id != NoAct && !Entries[Of].contains(Id); Id = run(Of)[Id].Call)
    Unknown.push_back(Id);
  ActId Partner = Id == NoAct ? NoAct : Entries[Of][Id];
  for (ActId Each : reverse(Unknown)) {
    Partner = partnerWithin(Of, Each, Partner);
    if (run(Of).spotOf(Each).Kind == EventKind::Enter)
      Entries[Of][Each] = Partner;
  }
  return Partner;
}

} // namespace lstrace
