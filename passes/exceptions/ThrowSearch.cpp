#include "exceptions/ThrowSearch.h"

#include "CalleeName.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/IR/CFG.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace llvm;

namespace lstrace {

/// Keeps the search's own recursion off the end of the compiler's stack.
static constexpr unsigned MaxSearchDepth = 64;
/// Inlining grows the catcher's frame as well as its code.
static constexpr uint64_t StackBytesPerInstruction = 16;

StringRef profileName(const Function &F) {
  return GlobalValue::dropLLVMManglingEscape(F.getName()).split('.').first;
}

Function *calleeOf(const CallBase &Call) {
  Value *Target = Call.getCalledOperand();
  if (auto *Alias = dyn_cast<GlobalAlias>(Target))
    Target = Alias->isInterposable() ? nullptr : Alias->getAliasee();
  auto *Callee = dyn_cast_or_null<Function>(Target);
  if (Callee && Callee->getFunctionType() == Call.getFunctionType())
    return Callee;
  return nullptr;
}

bool isThrow(const CallBase &Call) {
  return calleeName(Call) == "__cxa_throw" && Call.arg_size() == 3;
}

static bool isRethrow(const Instruction &I) {
  return calleeName(I) == "__cxa_rethrow";
}

static bool beginsHandler(const Instruction &I) {
  return calleeName(I) == "__cxa_begin_catch";
}

bool hasHandler(const Function &F) {
  return any_of(instructions(F), beginsHandler);
}

static bool describes(const Value *TypeInfo, StringRef Type) {
  auto WithoutSpaces = [](std::string Text) {
    llvm::erase_if(Text, isSpace);
    return Text;
  };
  return WithoutSpaces(demangle(TypeInfo->getName())) ==
         WithoutSpaces("typeinfo for " + Type.str());
}

static bool throws(const Instruction &I, StringRef Type) {
  const auto *Call = dyn_cast<CallBase>(&I);
  return Call && isThrow(*Call) &&
         (Type.empty() || describes(Call->getArgOperand(1), Type));
}

bool hasThrow(const Function &F, StringRef Type) {
  return any_of(instructions(F), [Type](const Instruction &I) {
    return isRethrow(I) || throws(I, Type);
  });
}

/// Whether a `Type` from `Call` plainly stops in the function that makes it.
static bool isCaughtAtOnce(const CallBase &Call, StringRef Type) {
  const auto *Invoke = dyn_cast<InvokeInst>(&Call);
  const LandingPadInst *Pad = Invoke ? Invoke->getLandingPadInst() : nullptr;
  return Pad && any_of(Pad->operands(), [Type](const Value *Clause) {
           return isa<ConstantPointerNull>(Clause) || describes(Clause, Type);
         });
}

uint64_t inlineSize(const Function &F) {
  uint64_t Size = 0;
  for (const Instruction &I : instructions(F)) {
    Size += !calleeName(I).starts_with("__lstrace_");
    if (const auto *Local = dyn_cast<AllocaInst>(&I))
      if (auto Bytes = Local->getAllocationSize(F.getDataLayout()))
        Size += Bytes->getKnownMinValue() / StackBytesPerInstruction;
  }
  return Size;
}

ThrowSearch::ThrowSearch(const ProfileEntry &Entry, Function &Catcher,
                         FunctionAnalysisManager &Analyses)
    : Entry(Entry), Catcher(Catcher), Analyses(Analyses) {
  // A frame that has since been renamed is as good as an untraced one.
  for (const std::string &Name : Entry.Through)
    if (Catcher.getParent()->getFunction(Name))
      Frames.push_back(Name);
}

ThrowSearch::Progress ThrowSearch::enter(const Function &Callee,
                                         Progress Above) const {
  return Above +
         (Above < Frames.size() && Frames[Above] == profileName(Callee));
}

std::string ThrowSearch::inlineObstacle(CallBase &Call) const {
  Function &Callee = *calleeOf(Call);
  auto Refuse = [&Callee](StringRef Reason) {
    return "'" + demangle(profileName(Callee)) +
           "' cannot be inlined: " + Reason.str();
  };
  auto LibraryOf = [this](Function &F) -> const TargetLibraryInfo & {
    return Analyses.getResult<TargetLibraryAnalysis>(F);
  };
  if (Callee.hasOptNone())
    return Refuse("it is compiled without optimization");
  if (std::optional<InlineResult> Decision = getAttributeBasedInliningDecision(
          Call, &Callee, Analyses.getResult<TargetIRAnalysis>(Callee),
          LibraryOf);
      Decision && !Decision->isSuccess())
    return Refuse(Decision->getFailureReason());
  if (InlineResult Viable = isInlineViable(Callee); !Viable.isSuccess())
    return Refuse(Viable.getFailureReason());
  // Inlined, such a frame would be given back on return but not on a throw.
  if (any_of(instructions(Callee), [](const Instruction &I) {
        const auto *Local = dyn_cast<AllocaInst>(&I);
        return Local && !Local->isStaticAlloca();
      }))
    return Refuse("its frame has no fixed size");
  return "";
}

std::optional<Route> ThrowSearch::routeFrom(CallBase &Call, Progress Above,
                                            const Function &WrittenIn) {
  if (isThrow(Call) || isRethrow(Call)) {
    if (Above < Frames.size() ||
        (!Entry.Thrower.empty() && Entry.Thrower != profileName(WrittenIn)))
      return std::nullopt;
    if (isRethrow(Call))
      return Route{0, "it is a rethrow"};
    return throws(Call, Entry.Type) ? std::optional(Route()) : std::nullopt;
  }

  Function *Callee = calleeOf(Call);
  if (!Callee || Callee->isDeclaration() || Call.doesNotThrow())
    return std::nullopt;
  std::optional<Route> Found = routeInside(*Callee, enter(*Callee, Above));
  if (Found && Found->Obstacle.empty())
    Found->Obstacle = inlineObstacle(Call);
  return Found;
}

std::optional<Route> ThrowSearch::routeInside(Function &F, Progress Above) {
  if (Depth == MaxSearchDepth)
    return std::nullopt;
  // The empty entry also ends a cycle of calls.
  if (auto [Known, IsNew] = Routes.try_emplace({&F, Above}); !IsNew)
    return Known->second;
  SaveAndRestore Deeper(Depth, Depth + 1);

  auto Rank = [](const Route &R) {
    return std::pair(!R.Obstacle.empty(), R.Size);
  };
  std::optional<Route> Best;
  for (Instruction &I : instructions(F))
    if (auto *Call = dyn_cast<CallBase>(&I))
      if (std::optional<Route> Found = routeFrom(*Call, Above, F))
        if (!isCaughtAtOnce(*Call, Entry.Type) &&
            (!Best || Rank(*Found) < Rank(*Best)))
          Best = std::move(Found);
  if (Best)
    Best->Size += inlineSize(F);
  return Routes[{&F, Above}] = Best;
}

/// How many lines lie between `Offset` and the nearest handler that `Pad`
/// leads to. 0 without line tables; nothing if it leads to no handler.
static std::optional<uint64_t> distanceToHandler(BasicBlock &Pad,
                                                 uint32_t Offset) {
  const DISubprogram *Source = Pad.getParent()->getSubprogram();
  std::optional<uint64_t> Nearest;
  SmallSetVector<BasicBlock *, 8> Reached;
  Reached.insert(&Pad);
  for (size_t Next = 0; Next < Reached.size(); ++Next) {
    BasicBlock &Block = *Reached[Next];
    auto Handler = find_if(Block, beginsHandler);
    if (Handler == Block.end()) {
      Reached.insert(succ_begin(&Block), succ_end(&Block));
      continue;
    }
    uint64_t Distance = 0;
    if (const DebugLoc &Where = Handler->getDebugLoc(); Where && Source)
      Distance =
          std::abs(int64_t(Where.getLine()) - Source->getLine() - Offset);
    Nearest = std::min(Distance, Nearest.value_or(Distance));
  }
  return Nearest;
}

SmallVector<InvokeInst *> ThrowSearch::callsUnderHandler() {
  // If edits have moved the handler, it is the nearest that has such a throw.
  uint64_t Nearest = UINT64_MAX;
  SmallVector<InvokeInst *> Calls;
  for (BasicBlock &Block : Catcher) {
    auto *Call = dyn_cast<InvokeInst>(Block.getTerminator());
    if (!Call)
      continue;
    std::optional<uint64_t> Distance =
        distanceToHandler(*Call->getUnwindDest(), Entry.HandlerOffset);
    if (!Distance || *Distance > Nearest)
      continue;
    bool Leads = routeFrom(*Call, 0, Catcher).has_value();
    if (*Distance < Nearest && (Leads || *Distance == 0)) {
      Nearest = *Distance;
      Calls.clear();
    }
    if (Leads)
      Calls.push_back(Call);
  }
  return Calls;
}

} // namespace lstrace
