#include "analysis/WriteEffects.h"

#include "CalleeName.h"
#include "analysis/Addresses.h"
#include "analysis/LibraryCalls.h"
#include "analysis/TypeQueries.h"

#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/Support/SaveAndRestore.h"
#include "llvm/Transforms/Utils/BuildLibCalls.h"

using namespace llvm;

namespace lstrace {

/// Keeps one range for each base: the smallest that covers them all.
static void include(Regions &All, Region More) {
  for (Region &Known : All.Known)
    if (Known.Base == More.Base) {
      Known.Bytes = Known.Bytes.hull(More.Bytes);
      return;
    }
  All.Known.push_back(More);
}

static void includeWrite(Regions &All, const Regions &Pointer,
                         ByteRange Written) {
  All.Unknown |= Pointer.Unknown;
  for (const Region &Target : Pointer.Known)
    include(All, {Target.Base, Target.Bytes.then(Written)});
}

WriteEffects::WriteEffects(const Function &F, CalleeSummaries &Callees)
    : Callees(Callees),
      Origins(F, [&](const CallBase &Call) -> const CallEffect & {
        return Callees.of(Call);
      }) {}

Regions WriteEffects::of(const Instruction &I) const {
  Regions Written;
  if (const Value *Pointer = writtenPointer(I)) {
    auto Size = int64_t(std::min<uint64_t>(Access::of(I).Size, ByteRange::Far));
    includeWrite(Written, Origins.of(Pointer),
                 {0, Size ? Size : ByteRange::Far});
  } else if (const auto *Call = dyn_cast<CallBase>(&I)) {
    const CallEffect &Effect = Callees.of(*Call);
    Written.Unknown = Effect.IsHavoc;
    for (const Use &Operand : Call->args())
      if (Operand->getType()->isPointerTy() &&
          !Call->isByValArgument(Operand.getOperandNo()))
        if (auto Bytes = Effect.argument(Operand.getOperandNo()).Written)
          includeWrite(Written, Origins.of(Operand), *Bytes);
  } else if (isa<VAArgInst>(I)) {
    includeWrite(Written, Origins.of(I.getOperand(0)), {});
  }
  return Written;
}

bool WriteEffects::writesOnlyItsObject(const CallBase &Call) const {
  const CallEffect &Effect = Callees.of(Call);
  return Effect.KeepsToObjects && !Call.hasStructRetAttr() &&
         none_of(drop_begin(Call.args()), [&](const Use &Operand) {
           return Operand->getType()->isPointerTy() &&
                  Effect.argument(Operand.getOperandNo()).Written;
         });
}

Regions WriteEffects::of(const Loop &L) const {
  Regions Written;
  for (const BasicBlock *Block : L.blocks())
    for (const Instruction &I : *Block)
      includeWrite(Written, of(I), {0, 1});
  return Written;
}

CalleeSummaries::CalleeSummaries(Module &M, FunctionAnalysisManager &Analyses,
                                 const Selection &Selected, bool IsDormant,
                                 ModuleIndex &Index)
    : Analyses(Analyses), Selected(Selected), IsDormant(IsDormant),
      Index(Index), Scratch("", M.getContext()) {
  Scratch.setDataLayout(M.getDataLayout());
  Scratch.setTargetTriple(M.getTargetTriple());
  Harmless = {/*IsHavoc=*/false,
              /*ReturnsUnknown=*/false,
              /*MaySwitch=*/false,
              /*NeedsLine=*/false,
              {}};
  Harmless.Arguments.assign(
      8, {/*Escapes=*/false, /*IsReturned=*/false, std::nullopt});
  Harmless.KeepsToLibrary = true;
}

bool CalleeSummaries::isTraced(const CallBase &Call) const {
  Function *Callee = Call.getCalledFunction();
  return Callee && !IsDormant && Selected.Traced.contains(Callee) &&
         !Callee->isInterposable();
}

const CallEffect &CalleeSummaries::of(const CallBase &Call) {
  if (isMereAnnotation(Call))
    return Harmless;
  const Function *Callee = Call.getCalledFunction();
  // Bounds the compiler's own stack.
  constexpr unsigned MaxDepth = 100;
  if (!Callee || (Depth > MaxDepth && !Summaries.contains(Callee)))
    return Unknown;
  auto [Entry, IsNew] = Summaries.try_emplace(Callee);
  if (!IsNew)
    return Entry->second;
  // A traced function puts the thread's current call back by itself. Until the
  // summary is done, a recursive call finds the rest of it to be the worst.
  bool IsTraced = isTraced(Call);
  Entry->second.MaySwitch = !IsTraced;
  SaveAndRestore Deeper(Depth, Depth + 1);
  // A body that only some -O levels see would make the levels' checks differ.
  bool HasBody = !Callee->isDeclarationForLinker() &&
                 !Callee->isInterposable() && !Callee->isPresplitCoroutine() &&
                 !Callee->hasFnAttribute(Attribute::Naked);
  std::optional<CallEffect> Accessor = summarizeAccessor(*Callee);
  CallEffect Summary = Accessor ? *Accessor
                       : HasBody
                           ? summarizeBody(*Callee)
                           : summarizeDeclaration(*Callee, *Call.getFunction());
  applyLibraryRules(Call, HasBody, Summary);
  // One that is dormant or can be replaced may be traced all the same.
  Summary.NeedsLine |= Selected.Traced.contains(Call.getCalledFunction());
  Summary.MaySwitch &= !IsTraced;
  return Entry->second = std::move(Summary);
}

void CalleeSummaries::applyLibraryRules(const CallBase &Call, bool HasBody,
                                        CallEffect &Summary) {
  const Function &F = *Call.getCalledFunction();
  // Nothing is compared after the process has ended.
  if (F.doesNotReturn() && F.doesNotThrow()) {
    Summary.IsHavoc = Summary.MaySwitch = false;
    for (ArgumentEffect &Each : Summary.Arguments)
      Each.Written.reset();
  }
  bool MayBeStandard =
      F.getName().starts_with("_Z") &&
      (F.getName().contains("St") || F.getName().contains("Sa") ||
       F.getName().contains("Ss") || F.getName().contains("__gnu_cxx"));
  const Callee *Called = MayBeStandard ? &Index.calleeOf(F) : nullptr;
  if (!Called || !Called->isStandard()) {
    // An allocator of the program's may hand out a variable's memory.
    bool MayAllocate = HasBody && Summary.ReturnsUnknown;
    Summary.KeepsToLibrary = !Summary.IsHavoc && !MayAllocate;
    return;
  }
  if (!HasBody) {
    Summary.KeepsToLibrary = !Summary.IsHavoc || isContainerSupport(*Called);
    Summary.MaySwitch &= !Summary.KeepsToLibrary;
  }
  Summary.KeepsToObjects =
      Summary.KeepsToLibrary && keepsToItsArguments(*Called);
  if (!Summary.KeepsToObjects || !std::exchange(Summary.IsHavoc, false))
    return;
  bool OnlyReadsText =
      Called->className().starts_with("basic_string") && Called->Name != "copy";
  for (auto [Number, Effect] : enumerate(Summary.Arguments)) {
    const DIType *Type = Called->parameterType(Call, Number);
    bool IsObject =
        Number <= firstArgument(Call) || F.getParamDereferenceableBytes(Number);
    bool IsConst =
        (Number == firstArgument(Call) && Called->IsConst) ||
        ((isPointer(Type) || isReference(Type)) && isConst(pointeeOf(Type)));
    Effect.Written = IsConst || (OnlyReadsText && !IsObject)
                         ? std::nullopt
                         : std::optional(ByteRange());
  }
}

/// A container's `operator[]` and its like may have no body here, or one with a
/// check that calls out.
std::optional<CallEffect>
CalleeSummaries::summarizeAccessor(const Function &F) {
  if (!F.getName().starts_with("_ZNSt") && !F.getName().starts_with("_ZNKSt"))
    return std::nullopt;
  const Callee &Called = Index.calleeOf(F);
  if (effectOnObject(Called) != ObjectEffect::OnlyFinds)
    return std::nullopt;
  CallEffect Summary = Harmless;
  Summary.ReturnsUnknown = Called.className() != "array";
  Summary.NeedsLine = Called.Name == "at";
  bool ReturnsInMemory = F.hasStructRetAttr();
  if (ReturnsInMemory)
    Summary.Arguments.front().Written = ByteRange();
  Summary.Arguments[ReturnsInMemory].Escapes = ReturnsInMemory;
  Summary.Arguments[ReturnsInMemory].IsReturned =
      F.getReturnType()->isPointerTy();
  return Summary;
}

CallEffect CalleeSummaries::summarizeBody(const Function &F) {
  WriteEffects Effects(F, *this);
  const PointerOrigins &Origins = Effects.origins();
  CallEffect Summary = {false, Origins.Returned.Unknown, false, false, {}};
  Summary.KeepsToLibrary = true;
  for (const Argument &Parameter : F.args())
    Summary.Arguments.push_back(
        {Origins.escapes(&Parameter), false, std::nullopt});
  for (const Region &Result : Origins.Returned.Known)
    if (const auto *Parameter = dyn_cast<Argument>(Result.Base))
      Summary.Arguments[Parameter->getArgNo()].IsReturned = true;

  for (const Instruction &I : instructions(F)) {
    if (const auto *Call = dyn_cast<CallBase>(&I)) {
      const CallEffect &Inner = of(*Call);
      // The library catches only to throw again, which destroys nothing.
      if (Call->getCalledFunction() != &F)
        Summary.KeepsToLibrary &=
            Inner.KeepsToLibrary || calleeName(I) == "__cxa_end_catch";
      Summary.MaySwitch |= Inner.MaySwitch;
      Summary.NeedsLine |= Inner.NeedsLine;
      for (const Use &Operand : Call->args())
        if (Inner.argument(Operand.getOperandNo()).MayFree)
          for (const Region &Target : Origins.of(Operand).Known)
            if (const auto *Parameter = dyn_cast<Argument>(Target.Base))
              Summary.Arguments[Parameter->getArgNo()].MayFree = true;
    }
    Regions Written = Effects.of(I);
    Summary.IsHavoc |= Written.Unknown;
    for (const Region &Target : Written.Known)
      if (const auto *Parameter = dyn_cast<Argument>(Target.Base)) {
        auto &Bytes = Summary.Arguments[Parameter->getArgNo()].Written;
        Bytes = Bytes.value_or(Target.Bytes).hull(Target.Bytes);
      }
  }
  return Summary;
}

/// What was freed holds the allocator's bytes, which are no value of its type.
static bool mayFree(StringRef Name) {
  return Name.starts_with("_Zd") || Name.ends_with("D0Ev") ||
         is_contained({"munmap", "mremap", "closedir"}, Name) ||
         any_of(
             std::array{"free", "realloc", "destroy", "delete", "unref"},
             [&](StringRef Word) { return Name.contains_insensitive(Word); });
}

CallEffect CalleeSummaries::summarizeDeclaration(const Function &F,
                                                 const Function &Caller) {
  const Function *Known = &F;
  if (!F.isIntrinsic()) {
    Function *Copy = Function::Create(
        F.getFunctionType(), Function::ExternalLinkage, F.getName(), Scratch);
    Copy->setAttributes(F.getAttributes().removeFnAttribute(
        F.getContext(), Attribute::OptimizeNone));
    if (F.isDeclaration())
      inferNonMandatoryLibFuncAttrs(*Copy,
                                    Analyses.getResult<TargetLibraryAnalysis>(
                                        const_cast<Function &>(Caller)));
    Known = Copy;
  }
  StringRef Name = F.getName();
  bool OnlyFrees =
      Name == "free" || Name.starts_with("_Zdl") || Name.starts_with("_Zda");
  bool Allocates = Name == "malloc" || Name == "calloc" ||
                   Name.starts_with("_Znw") || Name.starts_with("_Zna");
  // These touch only the runtimes' own memory, and a va_list.
  bool IsInert =
      OnlyFrees || Allocates ||
      is_contained({"__cxa_allocate_exception", "__cxa_begin_catch",
                    "__cxa_free_exception", "__cxa_get_exception_ptr",
                    "__cxa_guard_release", "__cxa_throw", "__cxa_rethrow",
                    "llvm.stacksave.p0", "llvm.stackrestore.p0"},
                   Name) ||
      Name.starts_with("llvm.va_") || Name.starts_with("__ubsan_handle_");
  CallEffect Summary;
  Summary.ReturnsUnknown = !Allocates;
  Summary.IsHavoc = !IsInert && !Known->onlyReadsMemory() &&
                    !Known->onlyAccessesInaccessibleMemOrArgMem();
  Summary.MaySwitch = Summary.IsHavoc && !F.isIntrinsic() &&
                      !Known->willReturn() && !Name.starts_with("__cxa_") &&
                      !Name.starts_with("_Zn") && !Name.starts_with("_Zd");
  // Arithmetic, such as `sqrt`, can neither crash nor call back.
  Summary.NeedsLine = !F.isIntrinsic() && !Name.starts_with("__cxa_") &&
                      !Name.starts_with("__ubsan_") &&
                      !Name.starts_with("_Zd") &&
                      !(Known->willReturn() &&
                        none_of(Known->args(), [](const Argument &Parameter) {
                          return Parameter.getType()->isPointerTy();
                        }));
  for (const Argument &Parameter : Known->args()) {
    ArgumentEffect Effect;
    // A reference, or `this`, is seldom what is freed.
    Effect.MayFree = mayFree(Name) && (Name.ends_with("D0Ev") ||
                                       !Parameter.getDereferenceableBytes());
    if (Parameter.getType()->isPointerTy()) {
      Effect.Escapes = !IsInert && !Parameter.hasNoCaptureAttr();
      if (OnlyFrees || Known->onlyReadsMemory() ||
          Parameter.onlyReadsMemory() ||
          Known->onlyAccessesInaccessibleMemory())
        Effect.Written.reset();
    }
    Summary.Arguments.push_back(Effect);
  }
  return Summary;
}

} // namespace lstrace
