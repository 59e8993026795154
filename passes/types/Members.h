// A class's data members, with those of its bases.
#ifndef LSTRACE_PASSES_TYPES_MEMBERS_H
#define LSTRACE_PASSES_TYPES_MEMBERS_H

#include "types/ClassLayout.h"

namespace lstrace {

struct DataMember {
  /// Empty for an anonymous struct or union.
  std::string Name;
  const llvm::DIType *Type;
  uint64_t BitOffset;
  /// 0 unless it is a bit-field.
  uint32_t BitSize;
  /// It has LSTRACE_SKIP.
  bool IsSkipped = false;
  /// Its offset holds only in a complete object.
  bool IsInVirtualBase = false;
};

/// The members as they are declared, without those of virtual bases.
std::vector<DataMember> fieldsOf(const llvm::DICompositeType &Record);

/// The members as they are shown. A base that is shown by its meaning, such as
/// a vector, is one member with the base's name. No two have one name: one that
/// is hidden or ambiguous is `Base::name`, and a repeat of that `name#2`.
std::vector<DataMember> membersOf(const llvm::DICompositeType &Record);

/// Whether it is a union, of whose members none is known to be alive.
bool hasOverlaidMembers(const llvm::DICompositeType &Record);

} // namespace lstrace

#endif
