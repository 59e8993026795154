// The one model of a program's state: each open call's frame, and the memory
// that calls and threads share. It follows a reading, and keeps only the values
// that its user asks for.
#ifndef LSTRACE_QUERY_PROGRAMSTATE_H
#define LSTRACE_QUERY_PROGRAMSTATE_H

#include "query/StateView.h"

#include "llvm/ADT/StringSet.h"

namespace lstrace {

class ProgramState {
public:
  explicit ProgramState(const Traces &Input) : Types(Input) {}

  /// Unless this is set, a value is as its own call last saw it. With it, the
  /// reading has to leave out no store that comes after one that is kept.
  bool FollowsMemory = true;
  /// Keeps each member of that name, whichever call stores it.
  void keepMembers(llvm::StringRef Name) { MemberNames.insert(Name); }

  /// If it is set, it narrows down the stores and locals that are kept.
  std::function<bool(const Event &)> KeepsStore;

  /// Takes every event, with those that renew memory. `IsKept` says whether the
  /// values of the event's call are wanted. Returns whether kept memory
  /// changed.
  bool observe(const Event &Next, bool IsKept);

  /// As the call itself last saw its values.
  Frame &ownFrame(const Call &Open) { return Values[Open]; }
  /// With the values as they are now.
  Frame frameOf(const Call &Open);
  /// For the call's process. It lasts until the next event.
  StateView viewFor(const Call &Open);
  const KnownMemory &memoryOf(const Call &Open) { return *Homes[Open]; }

private:
  bool namesKeptMember(const Event &Stored);
  void dropUnneededCells();

  TypeFinder Types;
  Frames Values;
  WriteLocator Locator;
  std::map<const TraceFile *, KnownMemory> Memories;
  PerCall<KnownMemory *> Homes;
  /// The open calls whose values are kept.
  PerCall<const Call *> Kept;
  /// A call can still be looked at just after its last event.
  llvm::SmallVector<WriteOutline, 0> Expiring;
  KnownMemory *ExpiringIn = nullptr;
  size_t CellLimit = 0;
  llvm::StringSet<> MemberNames;
  /// By the site, or by the variable of a change from elsewhere.
  llvm::DenseMap<const void *, bool> NamesMember;
};

} // namespace lstrace

#endif
