// The last recorded values of some members, by their addresses. With them a
// condition can read `this->id` in a call that did not store it.
#ifndef LSTRACE_QUERY_MEMBERVALUES_H
#define LSTRACE_QUERY_MEMBERVALUES_H

#include "reader/Details.h"

#include <map>

namespace lstrace {

class MemberValues {
public:
  /// Keeps the members that those of the paths which start with `this->` name.
  explicit MemberValues(llvm::ArrayRef<Path> Paths);

  /// Takes every event, of whichever call.
  void observe(const Event &Next);
  /// `Object` is `this`, and `Steps` are those after `this->`.
  std::optional<Value> find(uint32_t Process, uint64_t Object,
                            const Type &Class, PathRef Steps) const;

private:
  void assign(uint32_t Process, uint64_t Address, const Store &Stored);

  struct Kept {
    llvm::StringRef Name;
    const Type *Layout;
    Value Held;
  };

  llvm::SmallVector<llvm::StringRef> Names;
  /// By process and address.
  std::map<std::pair<uint32_t, uint64_t>, Kept> Members;
};

} // namespace lstrace

#endif
