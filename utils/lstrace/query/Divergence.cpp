#include "query/Divergence.h"

#include "query/Pairing.h"
#include "query/ProgramState.h"
#include "query/Strands.h"

#include "llvm/ADT/Hashing.h"

#include <map>

using namespace llvm;

namespace lstrace {
namespace {

/// Hashes of more and more of a strand. Strands are paired by the longest that
/// they share.
struct StrandSummary {
  uint64_t IsCoroutine = 0;
  uint64_t FirstCall = 0;
  uint64_t FirstCallWithArguments = 0;
  uint64_t Whole = 0;

  uint64_t Length = 0;
  bool IsPastArguments = false;
  /// The other run's strand.
  std::optional<size_t> Partner;
};

using Summaries = std::vector<StrandSummary>;

Summaries summarize(const Traces &Input, bool &HasGaps) {
  Summaries All;
  StrandReader Events(Input);
  while (std::optional<StrandReader::Item> Next = Events.next()) {
    const Event &Happened = *Next->Happened;
    HasGaps |= Happened.Kind == EventKind::Gap;
    All.resize(std::max(All.size(), Next->Strand + 1));
    StrandSummary &Own = All[Next->Strand];
    Own.Whole = hash_combine(Own.Whole, fingerprint(Happened));
    if (Own.Length++ == 0) {
      Own.FirstCall = Own.Whole;
      Own.IsCoroutine = Happened.Where && Happened.In->Callee->IsCoroutine;
    } else {
      Own.IsPastArguments |= !Happened.isArgument();
    }
    if (!Own.IsPastArguments)
      Own.FirstCallWithArguments = Own.Whole;
  }
  return All;
}

void pairStrands(Summaries &A, Summaries &B) {
  auto KeysOf = [](const Summaries &All) {
    std::vector<std::array<uint64_t, 4>> Keys;
    for (const StrandSummary &Each : All)
      Keys.push_back({Each.Whole, Each.FirstCallWithArguments, Each.FirstCall,
                      Each.IsCoroutine});
    return Keys;
  };
  auto [OfA, OfB] = pairByKeys(KeysOf(A), KeysOf(B));
  for (auto [Each, Partner] : zip(A, OfA))
    Each.Partner = Partner;
  for (auto [Each, Partner] : zip(B, OfB))
    Each.Partner = Partner;
}

/// Gives the fingerprints of a run's strands, in any order among strands.
class Lookahead {
public:
  Lookahead(const Traces &Input, function_ref<bool(size_t)> IsWanted)
      : Events(Input), IsWanted(IsWanted) {}

  /// Nothing at the end of the trace.
  std::optional<uint64_t> take(size_t Strand) {
    std::deque<uint64_t> &Queue = Queues[Strand];
    while (Queue.empty()) {
      std::optional<StrandReader::Item> Next = Events.next();
      if (!Next)
        return std::nullopt;
      if (IsWanted(Next->Strand))
        Queues[Next->Strand].push_back(fingerprint(*Next->Happened));
    }
    uint64_t First = Queue.front();
    Queue.pop_front();
    return First;
  }

private:
  StrandReader Events;
  function_ref<bool(size_t)> IsWanted;
  std::map<size_t, std::deque<uint64_t>> Queues;
};

void findFirstParting(const Traces &InputA, const Summaries &A,
                      const Traces &InputB, const Summaries &B,
                      Comparison &Result) {
  auto DiffersInB = [&](size_t Strand) {
    return Strand < B.size() && B[Strand].Partner &&
           A[*B[Strand].Partner].Whole != B[Strand].Whole;
  };
  Lookahead Theirs(InputB, DiffersInB);
  std::vector<uint64_t> Compared(A.size());
  StrandReader Events(InputA);
  while (std::optional<StrandReader::Item> Next = Events.next()) {
    size_t Strand = Next->Strand;
    if (Strand >= A.size() || !A[Strand].Partner) {
      Result.A = {Strand, 0};
      return;
    }
    size_t Partner = *A[Strand].Partner;
    if (!DiffersInB(Partner))
      continue;
    uint64_t &Index = Compared[Strand];
    bool Agrees = Index < B[Partner].Length &&
                  Theirs.take(Partner) == fingerprint(*Next->Happened);
    Index += Agrees;
    if (!Agrees || Index == A[Strand].Length) {
      Result.A = {Strand, Index};
      Result.B = {Partner, Index};
      return;
    }
  }
}

/// Reads up to a position, and gives `Observe` the events before it. `Visit`
/// gets the event there, or null, and the innermost call that was open before
/// that.
void readUpTo(const Traces &Input, Position At,
              function_ref<void(const Event &)> Observe,
              function_ref<void(const Event *, const Call *)> Visit) {
  // The call that the strand's last event left it in.
  const Call *Left = nullptr;
  uint64_t Index = 0;
  StrandReader Events(Input);
  while (std::optional<StrandReader::Item> Next = Events.next(Observe)) {
    const Event &Happened = *Next->Happened;
    if (Next->Strand == At.Strand && Index++ == At.Index)
      return Visit(&Happened, Happened.startsCall() ? Happened.In->Parent.get()
                                                    : Happened.In);
    Observe(Happened);
    if (Happened.endsCall() && Happened.In == Left)
      Left = nullptr;
    if (Next->Strand == At.Strand)
      Left = Happened.endsCall() ? Happened.In->Parent.get() : Happened.In;
  }
  Visit(nullptr, Left && !Left->IsClosed ? Left : nullptr);
}

} // namespace

Comparison compare(const Traces &InputA, const Traces &InputB) {
  Comparison Result;
  Summaries A = summarize(InputA, Result.HasGaps);
  Summaries B = summarize(InputB, Result.HasGaps);
  pairStrands(A, B);
  for (const StrandSummary &Each : A)
    Result.Events += Each.Length;

  if (any_of(A, [&](const StrandSummary &Each) {
        return !Each.Partner || B[*Each.Partner].Whole != Each.Whole;
      }))
    findFirstParting(InputA, A, InputB, B, Result);
  auto Extra =
      find_if(B, [](const StrandSummary &Each) { return !Each.Partner; });
  if (!Result.differs() && Extra != B.end())
    Result.B = {size_t(Extra - B.begin()), 0};
  return Result;
}

void visitPosition(const Traces &Input, Position At,
                   function_ref<void(const Event *, ArrayRef<Frame>)> Visit) {
  // The first reading finds the calls, so that the second decodes only theirs.
  DenseSet<uint64_t> Serials;
  readUpTo(
      Input, At, [](const Event &) {},
      [&](const Event *, const Call *Open) {
        for (; Open; Open = Open->Parent.get())
          Serials.insert(Open->Serial);
      });
  ProgramState State(Input);
  PerCall<bool> IsOnStack;
  auto Observe = [&](const Event &Next) {
    if (Next.startsCall())
      IsOnStack[*Next.In] = Serials.contains(Next.In->Serial);
    State.observe(Next, Next.In && IsOnStack[*Next.In]);
  };
  readUpTo(Input, At, Observe, [&](const Event *Happened, const Call *Open) {
    std::vector<Frame> Stack;
    for (; Open; Open = Open->Parent.get())
      Stack.push_back(State.frameOf(*Open));
    if (!Stack.empty() && Happened && Happened->startsCall() &&
        Happened->In->CalledAt)
      Stack.front().moveTo(*Happened->In->CalledAt);
    Visit(Happened, Stack);
  });
}

} // namespace lstrace
