// Finds the functions and variables that a user names, or the nearest ones.
#ifndef LSTRACE_QUERY_NAMES_H
#define LSTRACE_QUERY_NAMES_H

#include "reader/Path.h"
#include "reader/Reader.h"

#include "llvm/ADT/DenseSet.h"

namespace lstrace {

using FunctionSet = llvm::DenseSet<const Function *>;

/// With no globs, every function. A glob that matches none is an error.
llvm::Expected<FunctionSet> findFunctions(const Traces &Input,
                                          llvm::ArrayRef<std::string> Globs);

void forEachSite(const Traces &Input, const FunctionSet &Functions,
                 llvm::function_ref<void(const Site &)> Visit);

/// The names that paths in some functions can start with.
class KnownNames {
public:
  KnownNames(const Traces &Input, const FunctionSet &Functions);

  /// A variable that only changes from elsewhere is not tied to its function
  /// until an event names it.
  void add(const Variable &Seen) { Variables.insert(&Seen); }
  bool has(llvm::StringRef Name) const;
  /// An error unless the path can be read from one of the variables.
  llvm::Error check(PathRef Steps) const;

private:
  llvm::DenseSet<const Variable *> Variables;
  /// The classes of the functions that have a `this`, and the members of it
  /// that they store to.
  llvm::DenseSet<const Type *> Classes;
  llvm::DenseSet<llvm::StringRef> StoredMembers;
};

/// A table gives no pointer its target's layout, so that is found by its name.
class TypeFinder {
public:
  explicit TypeFinder(const Traces &Input) : Input(Input) {}

  /// What a pointer or a smart pointer of that type leads to, or null.
  const Type *pointeeOf(const Type &Pointer);

private:
  const Traces &Input;
  /// Null for a name that layouts of several sizes have.
  llvm::StringMap<const Type *> ByName;
};

/// For a path that starts with `this->`: the steps after that.
PathRef stepsInThis(PathRef Steps);

/// The enumerator of that name, if any type has one.
std::optional<Value> findEnumerator(const Traces &Input, llvm::StringRef Name);

} // namespace lstrace

#endif
