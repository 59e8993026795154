#include "explain/Builds.h"

#include "explain/Sequences.h"

#include "llvm/Support/Path.h"

#include <set>

using namespace llvm;

namespace lstrace {
namespace {

StringRef fileOf(const Function &Own) {
  return sys::path::filename(Own.Start.File);
}

/// What a store writes, as far as the site says.
uint64_t hashOfTarget(const Site &Where) {
  uint64_t Hash = 0;
  for (const PathStep &Each : Where.Steps)
    Hash = hash_combine(Hash, Each.Kind, Each.Name);
  return Hash;
}

class Build {
public:
  explicit Build(const TraceFile &File) {
    for (const std::shared_ptr<Table> &Each : File.tables()) {
      for (const Function &Own : Each->Functions)
        ByName[Own.Name].push_back(&Own);
      for (const Site &Where : Each->Sites)
        Sites[Where.Owner].push_back(&Where);
    }
  }

  ArrayRef<const Site *> sitesOf(const Function &Own) const {
    auto Found = Sites.find(&Own);
    return Found == Sites.end() ? ArrayRef<const Site *>()
                                : ArrayRef(Found->second);
  }

  /// Tells a spot from the others of its line.
  uint64_t identify(const Spot &Own) const {
    const Site &Where = *Own.Where;
    if (Own.Kind != Where.Kind)
      return uint8_t(Own.Kind);
    size_t Alike = 0;
    for (const Site *Each : sitesOf(*Where.Owner)) {
      if (Each == &Where || &Where == &Where.Owner->Start)
        break;
      Alike += Each->Line == Where.Line && Each->Kind == Where.Kind &&
               hashOfTarget(*Each) == hashOfTarget(Where);
    }
    return hash_combine(Own.Kind, hashOfTarget(Where), Alike);
  }

  StringMap<std::vector<const Function *>> ByName;

private:
  DenseMap<const Function *, std::vector<const Site *>> Sites;
};

uint32_t keyOf(StringRef File, uint32_t Line, uint64_t Identity) {
  return hash_combine(File, Line, Identity);
}

struct LineFacts {
  uint32_t Code = 0;
  /// Of the stores, entries and returns that it makes, with or without flow.
  uint32_t Events = 0;
  SmallVector<StringRef, 1> Callees;
};
using FunctionLines = std::map<uint32_t, LineFacts>;

/// Where a line is in the other build.
struct LineMatch {
  uint32_t Line;
  bool IsPaired;
  bool IsChanged;
};

class Matcher {
public:
  Matcher(const TraceFile &Failed, const TraceFile &Passed)
      : Builds{Build(Failed), Build(Passed)} {}

  Statement describe(Side Of, const Spot &Own) {
    const Function &Owner = *Own.Where->Owner;
    if (!Own.isInCall())
      return {0, /*IsChanged=*/false, &Owner, 0};
    const Function *Partner = partnerOf(Of, Owner);
    LineMatch Match = {Own.Line, /*IsPaired=*/false, /*IsChanged=*/true};
    if (Partner)
      Match = matchOf(Of, Owner, *Partner, Own.Line);
    uint64_t Identity = Builds[Of].identify(Own);
    if (Of == Failing)
      return {keyOf(fileOf(Owner), Own.Line, Identity), Match.IsChanged, &Owner,
              Own.Line};
    return {Match.IsPaired ? keyOf(fileOf(*Partner), Match.Line, Identity)
                           : keyOf("", Own.Line, Identity),
            Match.IsChanged, Partner, Match.Line};
  }

private:
  const FunctionLines &linesOf(Side Of, const Function &Own) {
    auto [Known, IsNew] = Lines[Of].try_emplace(&Own);
    FunctionLines &All = Known->second;
    if (!IsNew)
      return All;
    for (const format::LineHash &Each : Own.Lines)
      All[Each.Line].Code = Each.Hash;
    for (const Site *Where : Builds[Of].sitesOf(Own)) {
      LineFacts &Facts = All[Where->Line];
      if (Where->Kind == EventKind::Line && !Where->Detail.empty())
        Facts.Callees.push_back(Where->Detail);
      else if (!has(Where->Kind, format::IsHidden))
        Facts.Events =
            hash_combine(Facts.Events, Where->Kind, hashOfTarget(*Where));
    }
    return All;
  }

  /// A build without flow has no hashes of code.
  static uint32_t signatureOf(const LineFacts &Facts, bool HaveCode) {
    return HaveCode ? Facts.Code : Facts.Events;
  }
  static bool haveCode(const Function &Own, const Function &Other) {
    return !Own.Lines.empty() && !Other.Lines.empty();
  }

  /// The share of their lines that the two functions have in common.
  double likeness(Side Of, const Function &Own, const Function &Other) {
    const FunctionLines &Ours = linesOf(Of, Own);
    const FunctionLines &Theirs = linesOf(opposite(Of), Other);
    SmallDenseMap<uint64_t, int, 32> Unused;
    for (const LineFacts &Each : make_second_range(Ours))
      ++Unused[signatureOf(Each, haveCode(Own, Other))];
    size_t Common = count_if(make_second_range(Theirs), [&](auto &Each) {
      return Unused[signatureOf(Each, haveCode(Own, Other))]-- > 0;
    });
    return 2.0 * double(Common) / double(Ours.size() + Theirs.size() + 1);
  }

  const Function *partnerOf(Side Of, const Function &Own) {
    auto [Known, IsNew] = Partners[Of].try_emplace(&Own);
    if (!IsNew)
      return Known->second;
    const Build &Other = Builds[opposite(Of)];
    auto Namesakes = Other.ByName.find(Own.Name);
    bool IsRenamed = Namesakes == Other.ByName.end();
    constexpr double LeastLikenessOfRenamed = 0.5;
    double Best = IsRenamed ? LeastLikenessOfRenamed : -1;
    auto Consider = [&](ArrayRef<const Function *> Candidates) {
      for (const Function *Each : Candidates) {
        // Overloads and static functions share names.
        double Score = likeness(Of, Own, *Each);
        if (!IsRenamed)
          Score += (Each->LinkageName == Own.LinkageName) +
                   (fileOf(*Each) == fileOf(Own));
        if (Score > Best)
          std::tie(Best, Known->second) = std::pair(Score, Each);
      }
    };
    if (!IsRenamed)
      Consider(Namesakes->second);
    else
      for (const auto &Each : Other.ByName)
        if (!Builds[Of].ByName.contains(Each.first()))
          Consider(Each.second);
    return Known->second;
  }

  bool callsSame(Side Of, const LineFacts &Ours, const LineFacts &Theirs) {
    return std::ranges::equal(
        Ours.Callees, Theirs.Callees, [&](StringRef Own, StringRef Other) {
          if (Own == Other)
            return true;
          auto Renamed = Builds[Of].ByName.find(Own);
          const Function *Partner = Renamed == Builds[Of].ByName.end()
                                        ? nullptr
                                        : partnerOf(Of, *Renamed->second[0]);
          return Partner && Partner->Name == Other;
        });
  }

  using LinePairs = std::map<uint32_t, uint32_t>;
  using LineRange = iterator_range<FunctionLines::const_iterator>;

  /// Pairs lines by `Signature`, and hands the lines between to `Rest`.
  static void pairLines(LineRange Ours, LineRange Theirs, LinePairs &Pairs,
                        function_ref<uint32_t(const LineFacts &)> Signature,
                        function_ref<void(LineRange, LineRange)> Rest) {
    auto Own = Ours.begin(), Other = Theirs.begin();
    size_t OwnIndex = 0, OtherIndex = 0;
    alignSequences(to_vector(map_range(make_second_range(Ours), Signature)),
                   to_vector(map_range(make_second_range(Theirs), Signature)),
                   [&](size_t InOurs, size_t InTheirs) {
                     auto OwnEnd = std::next(Own, InOurs - OwnIndex);
                     auto OtherEnd = std::next(Other, InTheirs - OtherIndex);
                     Rest({Own, OwnEnd}, {Other, OtherEnd});
                     Pairs[OwnEnd->first] = OtherEnd->first;
                     Own = ++OwnEnd, Other = ++OtherEnd;
                     OwnIndex = InOurs + 1, OtherIndex = InTheirs + 1;
                   });
    Rest({Own, Ours.end()}, {Other, Theirs.end()});
  }

  const LinePairs &pairsOf(Side Of, const Function &Own,
                           const Function &Other) {
    auto [Known, IsNew] = Paired[Of].try_emplace(&Own);
    LinePairs &Pairs = Known->second;
    if (!IsNew)
      return Pairs;
    auto ByPlace = [&](LineRange Ours, LineRange Theirs) {
      if (range_size(Ours) == range_size(Theirs))
        for (auto [Our, Their] : zip(Ours, Theirs))
          Pairs[Our.first] = Their.first;
    };
    auto ByEvents = [&](LineRange Ours, LineRange Theirs) {
      pairLines(
          Ours, Theirs, Pairs,
          [](const LineFacts &Each) { return Each.Events; }, ByPlace);
    };
    pairLines(
        linesOf(Of, Own), linesOf(opposite(Of), Other), Pairs,
        [&](const LineFacts &Each) {
          return signatureOf(Each, haveCode(Own, Other));
        },
        ByEvents);
    // However the two begin, their calls are calls of one function.
    Pairs[Own.Start.Line] = Other.Start.Line;
    return Pairs;
  }

  LineMatch matchOf(Side Of, const Function &Own, const Function &Other,
                    uint32_t Line) {
    const LinePairs &Pairs = pairsOf(Of, Own, Other);
    auto After = Pairs.upper_bound(Line);
    auto Before = After == Pairs.begin() ? After : std::prev(After);
    uint32_t Nearest = Before->second + (Line - Before->first);
    const FunctionLines &Ours = linesOf(Of, Own);
    const FunctionLines &Theirs = linesOf(opposite(Of), Other);
    // A `return` with no code of its own is in neither list.
    if (!Ours.contains(Line))
      return {Nearest, /*IsPaired=*/true, /*IsChanged=*/false};
    if (Before->first != Line)
      return {After == Pairs.end() ? Nearest : std::min(Nearest, After->second),
              /*IsPaired=*/false, /*IsChanged=*/true};
    auto Their = Theirs.find(Nearest);
    bool HaveCode = haveCode(Own, Other);
    bool IsSame = Their != Theirs.end() &&
                  signatureOf(Ours.at(Line), HaveCode) ==
                      signatureOf(Their->second, HaveCode) &&
                  (!HaveCode || callsSame(Of, Ours.at(Line), Their->second));
    return {Nearest, /*IsPaired=*/true, !IsSame};
  }

  std::array<Build, 2> Builds;
  std::array<std::map<const Function *, FunctionLines>, 2> Lines;
  std::array<std::map<const Function *, const Function *>, 2> Partners;
  std::array<std::map<const Function *, LinePairs>, 2> Paired;
};

} // namespace

Statements pairStatements(const Execution &Failed, const Execution &Passed) {
  Matcher Pairs(Failed.file(), Passed.file());
  Statements All;
  for (const Spot &Each : Failed.spots())
    All[Failing].push_back(Pairs.describe(Failing, Each));
  for (const Spot &Each : Passed.spots())
    All[Passing].push_back(Pairs.describe(Passing, Each));
  return All;
}

/// By the files' names without their folders.
static StringMap<std::set<StringRef>> checksumsOf(const TraceFile &File) {
  StringMap<std::set<StringRef>> All;
  for (const std::shared_ptr<Table> &Each : File.tables())
    for (const auto &[Name, Checksum] : Each->Checksums)
      if (!Checksum.empty())
        All[sys::path::filename(Name)].insert(Checksum);
  return All;
}

bool haveEditedSources(const TraceFile &One, const TraceFile &Other) {
  StringMap<std::set<StringRef>> Theirs = checksumsOf(Other);
  return any_of(checksumsOf(One), [&](const auto &Ours) {
    auto Found = Theirs.find(Ours.first());
    return Found != Theirs.end() && Found->second != Ours.second;
  });
}

std::vector<uint32_t> keysOf(const Execution &Run) {
  Build Own(Run.file());
  std::vector<uint32_t> Keys;
  for (const Spot &Each : Run.spots())
    Keys.push_back(
        keyOf(fileOf(*Each.Where->Owner), Each.Line, Own.identify(Each)));
  return Keys;
}

} // namespace lstrace
