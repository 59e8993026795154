// What the tables say of a program's tests: which statements each one governs,
// and what those statements write and call.
//
// That answers what a test has left out. The regions that its other ways govern
// are gathered, with those nested in them, and so are the targets of their
// stores and of their callees' stores.
#ifndef LSTRACE_EXPLAIN_REGIONS_H
#define LSTRACE_EXPLAIN_REGIONS_H

#include "reader/TraceFile.h"

#include "llvm/ADT/DenseSet.h"

#include <map>

namespace lstrace {

/// Names what a store writes by its variable or its member, and so stands for
/// that member of any object.
using Target = uint64_t;

class Regions {
public:
  explicit Regions(const TraceFile &File);

  llvm::ArrayRef<const Site *> sitesIn(const Region &Within) const;
  /// The sites that call a function of that name, or a member that it may
  /// override.
  std::vector<const Site *> callsOf(const Function &Callee) const;

  /// Empty unless the site is a store's. A store of a whole struct has a target
  /// for each member too.
  llvm::SmallVector<Target, 2> targetsOf(const Site &Store) const;
  /// What the test's other ways could have written, with their callees, and
  /// this way could not.
  const llvm::DenseSet<Target> &omittedBy(Guard Taken);

private:
  /// Adds all that the way governs, short of the test's next turn.
  void addGoverned(Guard Way, llvm::DenseSet<const Region *> &Found) const;
  void addTargets(const Site &Where, llvm::DenseSet<Target> &Found,
                  unsigned CallsLeft, bool IsInCallee) const;

  llvm::DenseMap<const Region *, std::vector<const Site *>> Sites;
  llvm::DenseMap<const Function *, std::vector<const Site *>> SitesOfFunction;
  llvm::DenseMap<const Site *, std::vector<const Region *>> Governed;
  /// For the sites of changes from elsewhere that are always to one variable.
  llvm::DenseMap<const Site *, const Variable *> Changed;
  llvm::StringMap<const Function *> Functions;
  /// By the last part of the callee's name.
  llvm::StringMap<std::vector<const Site *>> Calls;
  std::map<std::pair<const Site *, uint32_t>, llvm::DenseSet<Target>> Omitted;
};

} // namespace lstrace

#endif
