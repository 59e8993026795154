// What LSTRACE and LSTRACE_SKIP leave in the IR.
#ifndef LSTRACE_PASSES_SELECTION_ANNOTATIONS_H
#define LSTRACE_PASSES_SELECTION_ANNOTATIONS_H

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicInst.h"

namespace lstrace {

inline constexpr llvm::StringLiteral GlobalAnnotations =
    "llvm.global.annotations";

enum class Annotation : uint8_t { Foreign, Select, Skip };

/// `User` is an entry of the global annotations, or a call of an annotation
/// intrinsic. In each, operand 0 is the subject, and operand 1 the text.
inline Annotation annotationOf(const llvm::User &User) {
  llvm::StringRef Text;
  llvm::getConstantStringInfo(User.getOperand(1), Text);
  if (Text == "lstrace")
    return Annotation::Select;
  return Text == "lstrace.skip" ? Annotation::Skip : Annotation::Foreign;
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

} // namespace lstrace

#endif
