// Finds the functions and variables that a user names, or the nearest ones.
#ifndef LSTRACE_QUERY_NAMES_H
#define LSTRACE_QUERY_NAMES_H

#include "query/Path.h"
#include "reader/Reader.h"

#include "llvm/ADT/DenseSet.h"

namespace lstrace {

using FunctionSet = llvm::DenseSet<const Function *>;
using VariableSet = llvm::DenseSet<const Variable *>;

/// With no globs, every function. A glob that matches none is an error.
llvm::Expected<FunctionSet> findFunctions(const Traces &Input,
                                          llvm::ArrayRef<std::string> Globs);

/// Those that the functions store to. One that only changes from elsewhere is
/// not tied to its function until an event names it.
VariableSet variablesOf(const Traces &Input, const FunctionSet &Functions);

/// An error unless the path can be read from one of the variables.
llvm::Error checkPath(PathRef Steps, const VariableSet &Variables);

/// The enumerator of that name, if any type has one.
std::optional<Value> findEnumerator(const Traces &Input, llvm::StringRef Name);

} // namespace lstrace

#endif
