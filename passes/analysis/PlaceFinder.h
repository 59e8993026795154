// Names the memory at an address, by following the IR back to where the source
// began: `box.inner.y`, `*out`, `stock["pear"]`, `find().total`.
#ifndef LSTRACE_PASSES_ANALYSIS_PLACEFINDER_H
#define LSTRACE_PASSES_ANALYSIS_PLACEFINDER_H

#include "analysis/ModuleIndex.h"
#include "analysis/Place.h"

namespace lstrace {

class PlaceFinder {
public:
  PlaceFinder(const llvm::Function &F, const FunctionVariables &Variables,
              const llvm::DominatorTree &Dominators, ModuleIndex &Index)
      : Index(Index), Variables(Variables), F(F), Layout(F.getDataLayout()),
        Dominators(Dominators) {}

  /// Usually one, and several where bindings share what is written. There is
  /// none only between the bindings of one object.
  llvm::SmallVector<Place, 1> placesOf(const Address &Where, const Access &What,
                                       const llvm::Instruction &At);

  /// The object that a pointer or reference argument gives to the callee.
  Place objectOf(llvm::CallBase &Call, unsigned Argument);
  /// Null if the call is indirect, and not through a known slot of a vtable.
  const Callee *calleeAt(llvm::CallBase &Call);

  /// The smallest place that holds all of an object at `Pointer`.
  Place objectAt(llvm::Value *Pointer, const llvm::Instruction &At);

  /// The container that the iterator or pointer in that memory was taken from,
  /// or the view that it is a copy of. It follows the variables that it was
  /// kept in.
  std::optional<Place> rangeIn(llvm::Value &Slot, const llvm::Instruction &At,
                               unsigned Depth = 0);

  /// A reference to something that is skipped is skipped too, from now on.
  void noteBinding(Place &Reference, llvm::StoreInst &Binding);

  /// Whether the value is skipped data, is made from it, or points at it.
  bool isSecret(llvm::Value &Used, const llvm::Instruction &At);
  /// Whether something secret is written straight to that unnamed memory.
  bool isGivenSecret(llvm::Value &Pointer);
  /// Whether the callee copies data, and is given a secret in one of its
  /// arguments from `FirstSource` on.
  bool copiesSecretFrom(llvm::CallBase &Call, unsigned FirstSource);
  /// Whether the function returns a reference to something that is skipped.
  static bool returnsSkipped(llvm::Function &F, ModuleIndex &Index);

  ModuleIndex &Index;
  const FunctionVariables &Variables;

private:
  // Each of these starts from one kind of base.
  std::optional<Place> inVariable(const Variable &Local, const Address &Where,
                                  const Access &What, llvm::LoadInst *Bound);
  Place inGlobal(llvm::GlobalVariable &Global, const Address &Where,
                 const Access &What);
  Place inTemporary(const Address &Where, const Access &What,
                    const llvm::Instruction &At);
  Place inEither(llvm::Instruction &Choice, const Address &Where,
                 const Access &What);
  Place behindLoad(llvm::LoadInst &Load, const Address &Where,
                   const Access &What);
  Place behindCall(llvm::CallBase &Call, const Address &Where,
                   const Access &What);

  bool addIndices(llvm::CallBase &Call, const Callee &Called, Place &Object);
  PathStep subscriptOf(llvm::CallBase &Call, const Callee &Called);
  /// The call's result as a value, which may be a pointer or a reference.
  Place resultOf(llvm::CallBase &Call);
  /// `Pointer` names the pointer or reference that is the address's base.
  Place behind(Place Pointer, const Address &Where, const Access &What);
  /// `Object` starts at the address's base. Nothing if the access may be to
  /// other memory.
  std::optional<Place> within(Place Object, const Address &Where,
                              const Access &What);
  std::optional<Place> inOtherClass(Place Object, const Address &Where,
                                    const Access &What);
  Place reinterpreted(Place Pointer, const Address &Where, const Access &What);
  Place unnamed(const Address &Where, const Access &What);
  const llvm::DIType *guessPointee(const Address &Where, const Access &What);

  bool leadsToSecret(llvm::Value &Pointer, const Access &What,
                     const llvm::Instruction &At);
  void hideSecretIndices(Place &Found, const llvm::Instruction &At);

  const llvm::Function &F;
  const llvm::DataLayout &Layout;
  const llvm::DominatorTree &Dominators;
  llvm::SmallPtrSet<const Variable *, 2> SkippedReferences;
  /// The phis and slots that are being followed.
  llvm::SmallPtrSet<const llvm::Value *, 4> Open;
  /// A chain of calls is named once, however many of its links are asked for.
  llvm::DenseMap<const llvm::CallBase *, Place> Results;
  llvm::DenseMap<std::pair<const llvm::Value *, const llvm::Instruction *>,
                 bool>
      Secrets;
};

} // namespace lstrace

#endif
