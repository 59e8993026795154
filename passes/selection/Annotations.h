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

inline Annotation variableAnnotationOf(const llvm::Instruction &I) {
  const auto *Call = llvm::dyn_cast<llvm::IntrinsicInst>(&I);
  return Call && Call->getIntrinsicID() == llvm::Intrinsic::var_annotation
             ? annotationOf(*Call)
             : Annotation::Foreign;
}

} // namespace lstrace

#endif
