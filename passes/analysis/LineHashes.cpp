#include "analysis/LineHashes.h"

#include "analysis/UserTests.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {

static void describeGlobal(const GlobalVariable &Global, const DILocation &At,
                           raw_ostream &Out) {
  const auto *Data =
      Global.isConstant() && Global.hasInitializer()
          ? dyn_cast<ConstantDataSequential>(Global.getInitializer())
          : nullptr;
  bool NamesItsPlace =
      Global.getName().starts_with("__PRETTY_FUNCTION__") ||
      Global.getName().starts_with("__func__") ||
      (Data && Data->isCString() &&
       Data->getAsCString().ends_with(sys::path::filename(At.getFilename())));
  if (Data && !NamesItsPlace)
    Out << xxh3_64bits(Data->getRawDataValues());
  // The symbol of a static local has its function's name in it.
  else if (!Global.hasLocalLinkage() && !Global.getName().starts_with("_ZZ"))
    Out << Global.getName();
}

/// A call's Line event names its callee, which lets the reader allow for one
/// that was renamed. A library's small operator has no such event.
static void describeCallee(const Function &Callee, raw_ostream &Out) {
  const DISubprogram *Info = Callee.getSubprogram();
  // Two characters tell the operators apart, and leave out template arguments.
  if (StringRef Name = Info ? Info->getName() : "";
      Name.consume_front("operator"))
    Out << Name.take_front(2);
}

static void describeOperand(const Value &Operand, const DILocation &At,
                            raw_ostream &Out) {
  // Clang names the blocks of `&&` and `||` "land" and "lor".
  bool IsShortCircuit =
      isa<BasicBlock>(Operand) && Operand.getName().starts_with("l");
  if (const auto *Integer = dyn_cast<ConstantInt>(&Operand))
    Out << Integer->getValue();
  else if (const auto *Real = dyn_cast<ConstantFP>(&Operand))
    Out << Real->getValue().bitcastToAPInt();
  else if (const auto *Global = dyn_cast<GlobalVariable>(&Operand))
    describeGlobal(*Global, At, Out);
  else if (const auto *Callee = dyn_cast<Function>(&Operand))
    describeCallee(*Callee, Out);
  else if (isa<AllocaInst, GetElementPtrInst>(Operand) || IsShortCircuit)
    Out << stemOf(Operand);
  Out << ',';
}

static void describe(const Instruction &I, raw_ostream &Out) {
  const DILocation &At = *I.getDebugLoc();
  const auto *Member = dyn_cast<GetElementPtrInst>(&I);
  // Whether a call is an invoke depends on the statements before it.
  Out << (isa<CallBase>(I) ? "call" : I.getOpcodeName());
  if (const auto *Compare = dyn_cast<CmpInst>(&I))
    Out << Compare->getPredicate();
  for (const Value *Operand : I.operand_values()) {
    const auto *Integer = dyn_cast<ConstantInt>(Operand);
    bool IsOffset = Integer && Member && Member->getNumIndices() == 2 &&
                    Member->getSourceElementType()->isStructTy();
    bool IsOwnLine =
        Integer && isa<CallBase>(I) && Integer->equalsInt(At.getLine());
    if (!IsOffset && !IsOwnLine &&
        !(isa<BasicBlock>(Operand) && isa<CallBase>(I)))
      describeOperand(*Operand, At, Out);
  }
}

/// Such code has the line of whichever statement comes last in its scope.
static bool isBookkeeping(const Instruction &I) {
  const Value *Slot = getLoadStorePointerOperand(&I);
  const auto *Branch = dyn_cast<BranchInst>(&I);
  return I.isLifetimeStartOrEnd() || (Branch && Branch->isUnconditional()) ||
         (Slot && Slot->getName() == "cleanup.dest.slot") ||
         is_contained({"lpad", "ehcleanup", "eh.resume", "terminate.lpad"},
                      stemOf(*I.getParent()));
}

/// The operators and the constants of the source that the instruction stands
/// for. Clang's own comparisons and offsets have names of their own.
static unsigned countOperations(const Instruction &I) {
  StringRef Stem = stemOf(I);
  bool IsOperator = (isa<BinaryOperator>(I) && !Stem.starts_with("sub.ptr")) ||
                    (isa<CmpInst>(I) && Stem == "cmp") ||
                    is_contained({"add.ptr", "incdec.ptr"}, Stem);
  bool TakesLiterals =
      isa<StoreInst, ReturnInst, CallBase, SelectInst>(I) ||
      Stem == "arrayidx" ||
      (IsOperator && !Stem.starts_with("inc") && Stem != "dec");
  bool HasLiteral = TakesLiterals && !isa<IntrinsicInst>(I) &&
                    any_of(I.operand_values(), [](const Value *Operand) {
                      const auto *Global = dyn_cast<GlobalVariable>(Operand);
                      return isa<ConstantInt, ConstantFP>(Operand) ||
                             (Global && Global->isConstant());
                    });
  return IsOperator + HasLiteral;
}

std::vector<format::LineHash> hashLines(const Function &F) {
  std::map<uint32_t, std::string> Descriptions;
  DenseMap<uint32_t, uint32_t> Operations;
  for (const Instruction &I : instructions(F))
    if (const DebugLoc &At = I.getDebugLoc();
        At && At.getLine() && At->getFile() == F.getSubprogram()->getFile() &&
        !isBookkeeping(I)) {
      raw_string_ostream Out(Descriptions[At.getLine()]);
      describe(I, Out);
      Operations[At.getLine()] += countOperations(I);
    }
  std::vector<format::LineHash> Hashes;
  for (const auto &[Line, Description] : Descriptions)
    Hashes.push_back(
        {Line, uint32_t(xxh3_64bits(Description)), Operations[Line]});
  return Hashes;
}

} // namespace lstrace
