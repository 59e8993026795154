// What the user said of a class or of its members, kept as annotations in the
// debug info, so that every question about a type sees it.
#ifndef LSTRACE_PASSES_TYPES_TYPEMARKS_H
#define LSTRACE_PASSES_TYPES_TYPEMARKS_H

#include "llvm/IR/DebugInfoMetadata.h"

#include <optional>

namespace lstrace {

void markSkipped(llvm::DIDerivedType &Member);
bool isSkipped(const llvm::DIDerivedType &Member);

/// The front end marks a typedef of a vector of bools, which clang describes as
/// a vector of chars.
bool isVectorOfBits(const llvm::DIDerivedType &Typedef);

/// The two data members that make a class a view.
struct ViewMembers {
  llvm::StringRef Pointer;
  llvm::StringRef Length;
  /// It is a container, and so changes with its elements.
  bool OwnsElements = false;
};

/// The class has a data member or a base.
void markView(llvm::DICompositeType &Class, ViewMembers Names);
std::optional<ViewMembers> viewMembersOf(const llvm::DICompositeType &Class);

} // namespace lstrace

#endif
