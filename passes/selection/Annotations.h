// What LSTRACE and LSTRACE_SKIP leave in the IR.
#ifndef LSTRACE_PASSES_SELECTION_ANNOTATIONS_H
#define LSTRACE_PASSES_SELECTION_ANNOTATIONS_H

#include "MarkNames.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

namespace lstrace {

inline constexpr llvm::StringLiteral GlobalAnnotations =
    "llvm.global.annotations";

enum class Annotation : uint8_t { Foreign, Select, Skip };

/// `User` is an entry of the global annotations, or a call of an annotation
/// intrinsic. In each, operand 0 is the subject, and operand 1 the text.
inline llvm::StringRef annotationText(const llvm::User &User) {
  llvm::StringRef Text;
  llvm::getConstantStringInfo(User.getOperand(1), Text);
  return Text;
}

inline Annotation annotationOf(const llvm::User &User) {
  llvm::StringRef Text = annotationText(User);
  if (Text == SelectMark)
    return Annotation::Select;
  return Text == SkipMark || Text.starts_with(SkipBindingMark)
             ? Annotation::Skip
             : Annotation::Foreign;
}

inline Annotation annotationOf(const llvm::Instruction &I,
                               llvm::Intrinsic::ID Kind) {
  const auto *Call = llvm::dyn_cast<llvm::IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == Kind ? annotationOf(*Call)
                                                : Annotation::Foreign;
}

inline Annotation variableAnnotationOf(const llvm::Instruction &I) {
  return annotationOf(I, llvm::Intrinsic::var_annotation);
}

/// Clang wraps each address of an annotated member in such a call.
inline Annotation memberAnnotationOf(const llvm::Instruction &I) {
  return annotationOf(I, llvm::Intrinsic::ptr_annotation);
}

/// The parameters and variables of one function that are skipped.
class SkippedLocals {
public:
  /// Takes any instruction, and notes it if it marks a variable.
  void add(const llvm::Instruction &I) {
    if (variableAnnotationOf(I) == Annotation::Skip)
      Marked.insert(
          {I.getOperand(0), annotationText(I).substr(SkipBindingMark.size())});
  }

  /// Structured bindings share their storage, and differ in their names.
  bool contains(const llvm::Value *Storage, llvm::StringRef Name) const {
    return Marked.contains({Storage, ""}) || Marked.contains({Storage, Name});
  }

private:
  /// An empty name stands for every variable in the storage.
  llvm::DenseSet<std::pair<const llvm::Value *, llvm::StringRef>> Marked;
};

} // namespace lstrace

#endif
