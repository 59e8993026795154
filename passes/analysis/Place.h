// Memory as the source names it: a root, and the steps from there. No text is
// made of it here; the reader spells it.
#ifndef LSTRACE_PASSES_ANALYSIS_PLACE_H
#define LSTRACE_PASSES_ANALYSIS_PLACE_H

#include "analysis/Addresses.h"
#include "analysis/VariableDiscovery.h"
#include "format/Table.h"

#include <memory>

namespace lstrace {

struct PathRoot {
  enum Kind : uint8_t {
    Unnamed, ///< The place is known by its address alone.
    Local,
    Capture,
    Global,
    Result, ///< Of a free function.
  };
  Kind Is = Unnamed;
  std::string Name = "";
  const llvm::DIType *Type = nullptr;
  /// For Local.
  const Variable *Source = nullptr;
  /// For a Global that another file defines, and so may have marked as skipped.
  const llvm::GlobalVariable *External = nullptr;

  bool operator==(const PathRoot &) const = default;
};

/// The argument of `operator[]` or `at`, where it is no plain index.
struct Key {
  /// Null for a plain index that is secret.
  llvm::CallBase *Call;
  /// Null for a key that cannot be shown.
  llvm::Value *Argument = nullptr;
  const llvm::DIType *Type = nullptr;
  /// `Argument` is the key's address.
  bool IsInMemory = false;

  bool operator==(const Key &) const = default;
};

struct PathStep {
  format::StepKind Kind;
  /// Of a Member or a Call.
  std::string Name = "";
  /// Of a Cast or a Base.
  const llvm::DIType *Type = nullptr;
  /// A Subscript has one of these.
  LinearSum Index = {};
  std::optional<Key> By = {};

  bool operator==(const PathStep &) const = default;
};

/// The smallest named thing that holds an access.
struct Place {
  PathRoot Root;
  llvm::SmallVector<PathStep, 2> Steps;
  const llvm::DIType *Type = nullptr;
  /// It starts at `Base` + `Offset`.
  llvm::Value *Base = nullptr;
  LinearSum Offset;

  /// It lies outside the call's own variables.
  bool IsIndirect = false;
  /// It is part of the value that its root shows.
  bool IsInRoot = true;
  /// The access is to all of it, and to nothing else.
  bool IsExact = false;
  bool IsBitField = false;
  /// A run-time offset is left over, which may take the access out of it.
  bool MayBeMissed = false;
  bool IsConst = false;
  /// The debug info does not give its type, which is made from the IR's.
  bool IsTypeGuessed = false;
  /// Its path passes through something that has LSTRACE_SKIP.
  bool IsSkipped = false;
  /// An index of its path is made from something skipped, and its address would
  /// give that away.
  bool HasSecretAddress = false;
  /// It is the compiler's own, or an object that is still being made.
  bool IsTemporary = false;

  /// The outermost standard container that owns it as an element.
  llvm::Value *Owner = nullptr;
  /// For an iterator, or what `data()` points at: its container.
  std::shared_ptr<const Place> Range;

  static Place of(const Variable &Local);

  bool isRecorded() const { return !IsSkipped && !IsTemporary; }
  /// The variable that it is in, unless it is indirect.
  const Variable *local() const { return IsIndirect ? nullptr : Root.Source; }
  bool hasPathOf(const Place &Other) const {
    return Root == Other.Root && Steps == Other.Steps;
  }
  bool hasVariableSubscript() const {
    return llvm::any_of(
        Steps, [](const PathStep &Step) { return !Step.Index.Terms.empty(); });
  }
  bool endsIn(format::StepKind Kind) const {
    return !Steps.empty() && Steps.back().Kind == Kind;
  }

  void addStep(format::StepKind Kind, llvm::StringRef Name = "") {
    Steps.push_back({Kind, Name.str()});
  }
  void addSubscript(const LinearSum &Index) {
    Steps.push_back({.Kind = format::StepKind::Subscript, .Index = Index});
  }
  void addCast(const llvm::DIType *Pointee) {
    Steps.push_back({.Kind = format::StepKind::Cast, .Type = Pointee});
  }
  /// It is now the object at `Pointer`, and no part of what it was.
  void moveTo(llvm::Value *Pointer) {
    Base = Pointer;
    Offset = {};
    IsIndirect = true;
    IsInRoot = IsTemporary = IsBitField = IsConst = false;
    Owner = nullptr;
  }
};

inline Place Place::of(const Variable &Local) {
  Place Whole;
  Whole.Root = {PathRoot::Local, Local.name().str(), Local.type(), &Local};
  Whole.Type = Local.type();
  Whole.Base = Local.Storage;
  Whole.Offset.Constant = int64_t(Local.Offset);
  Whole.IsSkipped = Local.IsSkipped;
  return Whole;
}

} // namespace lstrace

#endif
