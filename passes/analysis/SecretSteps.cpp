// The part of PlaceFinder that tells whether a value is made from something
// skipped. It follows one expression of the source: through arithmetic, through
// the compiler's temporaries, and through the library's functions that copy.
// It stops at a variable, which is skipped only by a mark of its own.
#include "analysis/LibraryCalls.h"
#include "analysis/NamedWrites.h"
#include "types/DebugTypes.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;

namespace lstrace {

bool PlaceFinder::copiesSecretFrom(CallBase &Call, unsigned FirstSource) {
  const Callee *Called = calleeAt(Call);
  return Called && copiesArguments(*Called) &&
         any_of(drop_begin(Call.args(), std::min(FirstSource, Call.arg_size())),
                [&](Value *Argument) { return isSecret(*Argument, Call); });
}

/// `Pointer` is a temporary, or a part of one.
bool PlaceFinder::isGivenSecret(Value &Pointer) {
  return any_of(Pointer.uses(), [&](Use &U) {
    auto &Next = *cast<Instruction>(U.getUser());
    if (isa<GetElementPtrInst>(Next))
      return isGivenSecret(Next);
    if (isa<StoreInst>(Next))
      return U.getOperandNo() == 1 && isSecret(*Next.getOperand(0), Next) &&
             !objectAt(&Pointer, Next).IsSkipped;
    if (isa<MemTransferInst>(Next))
      return U.getOperandNo() == 0 && isSecret(*Next.getOperand(1), Next) &&
             !objectAt(&Pointer, Next).IsSkipped;
    auto *Call = dyn_cast<CallBase>(&Next);
    return Call && U.getOperandNo() == 0 && copiesSecretFrom(*Call, 1);
  });
}

bool PlaceFinder::leadsToSecret(Value &Pointer, const Access &What,
                                const Instruction &At) {
  Address Where(&Pointer, Layout);
  if (any_of(placesOf(Where, What, At),
             [](const Place &Each) { return Each.IsSkipped; }))
    return true;
  if (auto *Call = dyn_cast<CallBase>(Where.Base))
    return copiesSecretFrom(*Call, 0);
  return isa<AllocaInst>(Where.Base) && Variables.in(Where.Base, At).empty() &&
         isGivenSecret(*Where.Base);
}

bool PlaceFinder::isSecret(Value &Used, const Instruction &At) {
  if (!Index.hasSecrets() || isa<ConstantData>(Used))
    return false;
  // A value that is still being looked at counts as none, which ends cycles.
  if (auto [Known, IsNew] = Secrets.try_emplace({&Used, &At}, false); !IsNew)
    return Known->second;
  bool Result = false;
  auto *Made = dyn_cast<Instruction>(&Used);
  if (auto *Load = dyn_cast<LoadInst>(&Used))
    Result = leadsToSecret(
        *Load->getPointerOperand(),
        {Layout.getTypeStoreSize(Load->getType()), Load->getType()}, *Load);
  else if (isa<CastInst, BinaryOperator, UnaryOperator, ExtractValueInst,
               PHINode, SelectInst>(Used))
    Result = any_of(drop_begin(Made->operand_values(), isa<SelectInst>(Used)),
                    [&](Value *Operand) { return isSecret(*Operand, *Made); });
  else if (auto *Call = dyn_cast<CallBase>(&Used))
    Result = copiesSecretFrom(*Call, 0);
  if (!Result && Used.getType()->isPointerTy())
    Result = leadsToSecret(
        Used, Access::ofObject(Address(&Used, Layout), Layout), At);
  return Secrets[{&Used, &At}] = Result;
}

bool PlaceFinder::returnsSkipped(Function &F, ModuleIndex &Index) {
  if (!Index.hasSecrets() || F.isDeclarationForLinker() || !F.getSubprogram() ||
      !isReference(Index.calleeOf(F).resultType()))
    return false;
  if (auto [Known, IsNew] = Index.ReturnsSkipped.try_emplace(&F, false); !IsNew)
    return Known->second;
  DominatorTree Dominators(F);
  FunctionVariables Variables(F, Dominators);
  PlaceFinder Finder(F, Variables, Dominators, Index);
  // This finds the local references that are bound to something skipped.
  findNamedWrites(to_vector(make_pointer_range(instructions(F))), Finder);
  bool Result = any_of(F, [&](BasicBlock &Block) {
    auto *Return = dyn_cast<ReturnInst>(Block.getTerminator());
    return Return &&
           Finder.objectAt(Return->getReturnValue(), *Return).IsSkipped;
  });
  return Index.ReturnsSkipped[&F] = Result;
}

void PlaceFinder::hideSecretIndices(Place &Found, const Instruction &At) {
  for (PathStep &Step : Found.Steps)
    if (any_of(Step.Index.Terms, [&](const LinearSum::Term &Each) {
          return isSecret(*Each.Value, At);
        })) {
      Step.By = Key{nullptr};
      Found.HasSecretAddress = true;
    }
}

} // namespace lstrace
