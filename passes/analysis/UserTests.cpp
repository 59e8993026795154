#include "analysis/UserTests.h"

#include "types/DebugTypes.h"

#include "llvm/IR/CFG.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace llvm;

namespace lstrace {

/// The value of a test that leads to the block, if the block is a test's.
static std::optional<bool> valueLeadingTo(const BasicBlock &Block) {
  StringRef Stem = stemOf(Block);
  if (is_contained({"if.then", "land.lhs.true", "land.rhs", "cond.true",
                    "for.body", "while.body"},
                   Stem))
    return true;
  if (is_contained({"lor.lhs.false", "lor.rhs", "for.cond.cleanup",
                    "while.exit", "do.end"},
                   Stem))
    return false;
  return std::nullopt;
}

static std::optional<UserTest> asUserTest(BranchInst &Branch) {
  if (!Branch.isConditional())
    return std::nullopt;
  // Only the block that comes next belongs to this very test. In `!(a && b)`,
  // the other target of `a` is the body of the `if`.
  const BasicBlock *Next = Branch.getParent()->getNextNode();
  if (!Next || !is_contained(Branch.successors(), Next))
    Next = Branch.getSuccessor(0);
  std::optional<bool> Leading = valueLeadingTo(*Next);
  if (!Leading)
    return std::nullopt;
  return UserTest{&Branch, *Leading != (Next == Branch.getSuccessor(0))};
}

static bool isUserSwitch(const SwitchInst &Switch) {
  // A `break` out of a scope reaches `sw.epilog` through a cleanup's switch.
  return stemOf(*Switch.getCondition()) != "cleanup.dest" &&
         any_of(successors(&Switch), [](const BasicBlock *Case) {
           return Case->getName().starts_with("sw.");
         });
}

/// The source's type where a variable or a result is tested, so that an enum
/// shows by name. Otherwise a number of the same size.
static const DIType *typeOfTested(Value &Promoted, PlaceFinder &Finder) {
  auto *Extended = dyn_cast<CastInst>(&Promoted);
  Value *Tested = isa_and_nonnull<SExtInst, ZExtInst>(Extended)
                      ? Extended->getOperand(0)
                      : &Promoted;
  const DIType *Named = nullptr;
  if (auto *Load = dyn_cast<LoadInst>(Tested)) {
    Named = Finder.objectAt(Load->getPointerOperand(), *Load).Type;
  } else if (auto *Call = dyn_cast<CallBase>(Tested)) {
    const Callee *Called = Finder.calleeAt(*Call);
    Named = Called ? Called->resultType() : nullptr;
  }
  if (Named && !isAggregate(Named) &&
      8 * sizeOf(Named) == Tested->getType()->getIntegerBitWidth())
    return Named;
  return Finder.Index.typeFor(Promoted.getType(), isa<ZExtInst>(Promoted));
}

std::vector<UserTest> findUserTests(Function &F, PlaceFinder &Finder) {
  std::vector<UserTest> Tests;
  for (Instruction &I : instructions(F)) {
    if (auto *Branch = dyn_cast<BranchInst>(&I)) {
      if (std::optional<UserTest> Found = asUserTest(*Branch))
        Tests.push_back(*Found);
    } else if (auto *Switch = dyn_cast<SwitchInst>(&I)) {
      if (isUserSwitch(*Switch))
        Tests.push_back(
            {Switch, false, typeOfTested(*Switch->getCondition(), Finder)});
    } else if (isa<SelectInst>(I) && stemOf(I) == "cond" &&
               I.getOperand(0)->getType()->isIntegerTy(1)) {
      Tests.push_back({&I});
    }
  }
  return Tests;
}

} // namespace lstrace
