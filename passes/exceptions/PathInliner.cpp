#include "exceptions/PathInliner.h"

#include "llvm/ADT/MapVector.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;

namespace lstrace {
namespace {

/// One search's interest in a call.
struct Lead {
  size_t Search;
  ThrowSearch::Progress Above;
  uint64_t Size;
};

/// A call in the catcher that leads to hot throws.
struct PendingCall {
  /// By search, so the most frequent is first.
  SmallVector<Lead, 2> Leads;
  /// The catcher, and the functions that were inlined to expose the call.
  SmallVector<const Function *, 4> Callers;
};

class PathInliner {
public:
  PathInliner(Function &Catcher, MutableArrayRef<ThrowSearch> Searches,
              uint64_t Budget)
      : Catcher(Catcher), Searches(Searches), Budget(Budget),
        Results(Searches.size()) {}

  SmallVector<InlinedPaths> run() && {
    for (auto [Index, Search] : enumerate(Searches))
      for (InvokeInst *Call : Search.callsUnderHandler())
        follow(*Call, Index, 0, &Catcher);
    // The cheapest step comes next, so a route is finished once it is begun.
    while (!Pending.empty()) {
      auto *Next = min_element(Pending, [](const auto &A, const auto &B) {
        const Lead &First = A.second.Leads[0], &Second = B.second.Leads[0];
        return std::tie(First.Search, First.Size) <
               std::tie(Second.Search, Second.Size);
      });
      auto [Call, Taken] = *Next;
      Pending.erase(Next);
      take(*Call, Taken);
    }
    return std::move(Results);
  }

private:
  void follow(InvokeInst &Call, size_t Search, ThrowSearch::Progress Above,
              ArrayRef<const Function *> Callers) {
    std::optional<Route> Found =
        Searches[Search].routeFrom(Call, Above, *Callers.back());
    if (!Found)
      return;
    if (!Found->Obstacle.empty())
      return Results[Search].Obstacles.push_back(Found->Obstacle);
    if (isThrow(Call))
      return Results[Search].Throws.push_back(&Call);
    PendingCall &Next = Pending[&Call];
    Next.Leads.push_back({Search, Above, Found->Size});
    Next.Callers.assign(Callers.begin(), Callers.end());
  }

  void take(InvokeInst &Call, PendingCall &Taken) {
    Function &Callee = *calleeOf(Call);
    auto Refuse = [&](const Lead &Refused, const Twine &Reason) {
      Results[Refused.Search].Obstacles.push_back(
          ("'" + demangle(profileName(Callee)) + "' " + Reason).str());
    };
    llvm::erase_if(Taken.Leads, [&](const Lead &Next) {
      if (is_contained(Taken.Callers, &Callee))
        Refuse(Next, "is recursive");
      else if (Next.Size > Budget)
        Refuse(Next, "needs " + Twine(Next.Size) +
                         " instructions, and the budget has " + Twine(Budget));
      else
        return false;
      return true;
    });
    if (Taken.Leads.empty())
      return;

    Call.setCalledFunction(&Callee);
    InlineFunctionInfo Inlined;
    InlineResult Result =
        InlineFunction(Call, Inlined, /*MergeAttributes=*/true);
    if (!Result.isSuccess()) {
      for (const Lead &Next : Taken.Leads)
        Refuse(Next, Twine("cannot be inlined: ") + Result.getFailureReason());
      return;
    }
    Budget -= std::min(Budget, inlineSize(Callee));
    Taken.Callers.push_back(&Callee);
    for (const Lead &Next : Taken.Leads)
      for (CallBase *Exposed : Inlined.InlinedCallSites)
        if (auto *Invoke = dyn_cast<InvokeInst>(Exposed))
          follow(*Invoke, Next.Search,
                 Searches[Next.Search].enter(Callee, Next.Above),
                 Taken.Callers);
  }

  Function &Catcher;
  MutableArrayRef<ThrowSearch> Searches;
  uint64_t Budget;
  SmallVector<InlinedPaths> Results;
  MapVector<InvokeInst *, PendingCall> Pending;
};

} // namespace

SmallVector<InlinedPaths>
inlineThrowPaths(Function &Catcher, MutableArrayRef<ThrowSearch> Searches,
                 uint64_t Budget) {
  return PathInliner(Catcher, Searches, Budget).run();
}

} // namespace lstrace
