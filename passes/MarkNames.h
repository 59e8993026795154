// The texts of the user's marks, as <lstrace/lstrace.h> writes them, and as the
// plugin's front end hands them to the passes.
#ifndef LSTRACE_PASSES_MARKNAMES_H
#define LSTRACE_PASSES_MARKNAMES_H

#include "llvm/ADT/StringRef.h"

namespace lstrace {

inline constexpr llvm::StringLiteral SelectMark = "lstrace";
inline constexpr llvm::StringLiteral SkipMark = "lstrace.skip";
/// On the variable that structured bindings share. One binding's name follows.
inline constexpr llvm::StringLiteral SkipBindingMark = "lstrace.skip ";
/// On a class's first field. The names of two members follow, with a comma.
/// For a container, so does OwnerSuffix.
inline constexpr llvm::StringLiteral ViewMark = "lstrace.view ";
inline constexpr llvm::StringLiteral OwnerSuffix = " owns";
/// On a typedef of a vector of bools.
inline constexpr llvm::StringLiteral BitsMark = "lstrace.bits";

} // namespace lstrace

#endif
