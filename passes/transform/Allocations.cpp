#include "transform/Allocations.h"

#include "Markers.h"
#include "Traceable.h"
#include "analysis/TypeQueries.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {
namespace {

class AllocationMarker {
public:
  AllocationMarker(SymbolTable &Symbols, ModuleIndex &Index)
      : Symbols(Symbols), Index(Index) {}

  /// Notes the class that a variable of traced code points to, if any.
  void follow(const DIType *Type) {
    while (isPointer(Type) || isReference(Type) ||
           (isRecord(Type) && asLibraryType(Type)))
      Type = isRecord(Type) ? firstTypeArgument(Type) : pointeeOf(Type);
    if (isRecord(Type) &&
        !StringRef(templateName(*stripped(Type))).starts_with("std::"))
      Followed.insert(stripped(Type));
  }

  void markLocal(const DeclaredLocal &Declared) {
    const Variable &Local = *Declared.Local;
    // A tail call that has become a jump is no longer there.
    if (auto *Next = dyn_cast_or_null<Instruction>(Declared.Declaration);
        Next && isFollowed(Local.type()) && isAddressTaken(Local))
      markObject(*Next, Local.Storage, Local.type());
  }

  void markFunction(Function &F, bool IsTraced) {
    markConstruction(F);
    for (Instruction &I : make_early_inc_range(instructions(F)))
      if (auto *Call = dyn_cast<CallBase>(&I);
          Call && !Call->isMustTailCall() && !isHook(I) &&
          (IsTraced || isFollowed(dyn_cast_or_null<DIType>(
                           I.getMetadata("heapallocsite")))))
        markCall(*Call);
  }

private:
  bool isFollowed(const DIType *Type) const {
    return Type && Followed.contains(stripped(Type));
  }

  /// A constructor, or a function by which the library runs one in raw memory.
  void markConstruction(Function &F) {
    auto Signature = F.getSubprogram()->getType()->getTypeArray();
    if (Signature.size() < 2 || !isPointer(Signature[1]) ||
        !isFollowed(pointeeOf(Signature[1])) || F.hasStructRetAttr() ||
        F.arg_empty() || !F.getArg(0)->getType()->isPointerTy())
      return;
    const Callee &Called = Index.calleeOf(F);
    if (Called.IsConstructor ||
        (Called.isStandard() &&
         is_contained({"_Construct", "construct_at"}, StringRef(Called.Name))))
      markObject(*F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca(), F.getArg(0),
                 pointeeOf(Signature[1]));
  }

  /// A call that allocates, or a `delete` that says how much it frees.
  void markCall(CallBase &Call) {
    const Function *Target = Call.getCalledFunction();
    if (Target && Target->getName().starts_with("_ZdlPvm"))
      return mark(Call, Call.getArgOperand(0), Call.getArgOperand(1));
    Attribute Sized = Call.getFnAttr(Attribute::AllocSize);
    std::optional<BasicBlock::iterator> Next =
        Sized.isValid() && Call.getType()->isPointerTy()
            ? Call.getInsertionPointAfterDef()
            : std::nullopt;
    if (!Next || (isa<InvokeInst>(Call) &&
                  !(*Next)->getParent()->getSinglePredecessor()))
      return;
    IRBuilder<> Builder(&**Next);
    auto Argument = [&](unsigned Number) {
      return Builder.CreateZExtOrTrunc(Call.getArgOperand(Number),
                                       Builder.getInt64Ty());
    };
    auto [Size, Count] = Sized.getAllocSizeArgs();
    mark(**Next, &Call,
         Count ? Builder.CreateMul(Argument(Size), Argument(*Count))
               : Argument(Size));
  }

  void markObject(Instruction &Next, Value *Address, const DIType *Class) {
    if (uint64_t Size = dataSizeOf(Class))
      mark(Next, Address,
           ConstantInt::get(Type::getInt64Ty(Next.getContext()), Size));
  }

  /// The event belongs to no call, so all share a site, and each has a tracker
  /// that nothing else uses.
  void mark(Instruction &Next, Value *Address, Value *Size) {
    Function &F = *Next.getFunction();
    if (!Site)
      Site = Symbols.site({format::EventKind::Allocate});
    IRBuilder<> Builder(&F.getEntryBlock(),
                        F.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
    Value *Unused = Builder.CreateAlloca(Builder.getInt64Ty());
    Builder.SetInsertPoint(&Next);
    emitMarker(Builder, MarkerEvent::Allocate, ValueForm::None, Unused,
               Builder.getInt32(*Site), {Address, Size});
    widenEffects(F);
  }

  SymbolTable &Symbols;
  ModuleIndex &Index;
  DenseSet<const DIType *> Followed;
  std::optional<format::SiteId> Site;
};

} // namespace

std::vector<DeclaredLocal>
findDeclaredLocals(const std::deque<TracePlan> &Plans) {
  std::vector<DeclaredLocal> Found;
  for (const TracePlan &Plan : Plans)
    for (const Variable &Local : Plan.Variables.all())
      // A local that others may write has a Locate event instead.
      if (Local.Declaration && !Local.Offset && !Local.Bits &&
          !Local.IsBoundThroughPointer && !Plan.watchOf(Local))
        Found.push_back({&Local, Local.Declaration});
  return Found;
}

void markAllocations(const std::deque<TracePlan> &Plans,
                     ArrayRef<DeclaredLocal> Locals, SymbolTable &Symbols,
                     ModuleIndex &Index, bool InUntracedCode) {
  AllocationMarker Marks(Symbols, Index);
  for (const TracePlan &Plan : Plans)
    for (const Variable &Local : Plan.Variables.all())
      if (!isRecord(Local.type()) || asLibraryType(Local.type()))
        Marks.follow(Local.type());
  for (const DeclaredLocal &Each : Locals)
    Marks.markLocal(Each);
  for (Function &F : *Plans.front().F.getParent())
    if (bool IsTraced = F.hasFnAttribute(TracedAttribute);
        IsTraced || (InUntracedCode && !F.isDeclaration() &&
                     F.getSubprogram() && !F.hasFnAttribute(Attribute::Naked)))
      Marks.markFunction(F, IsTraced);
}

} // namespace lstrace
