// A call's variables as that call last saw them, put together from its own
// stores. ProgramState adds what other calls and threads have written since.
#ifndef LSTRACE_QUERY_LOCALS_H
#define LSTRACE_QUERY_LOCALS_H

#include "query/KnownValue.h"
#include "query/Moment.h"

namespace lstrace {

class Locals {
public:
  struct Entry {
    /// Null for a place that is in no variable's own bytes.
    const Variable *Subject;
    Path Steps;
    Value Held;
    /// It may have changed since, as in a gap.
    bool IsStale = false;
    /// Nothing has been stored in it since the call began.
    bool IsArgument = false;
    /// Of the last store to it, and of the last to all of it.
    Moment At = {}, Since = {};
    /// Of a local, only in a frame that ProgramState::frameOf has given.
    Extent Where = {};
    /// From KnownMemory::update: as KnownValue::staleMembers.
    std::vector<llvm::StringRef> StaleMembers = {};
    /// It has an element beyond the bytes that are compared, so a change from
    /// elsewhere would go unseen.
    bool IsPartlyWatched = false;
    /// Of a local that is or has a view: the DataKinds that the call has
    /// written since, perhaps to the elements that the view shows.
    uint8_t WrittenBehind = 0;
    /// Of a pointer that is shown as its text: where that text is, or 0.
    uint64_t TextAt = 0;

    bool isLocal() const {
      return Subject && !Subject->IsIndirect && !Subject->IsGlobal;
    }
    Extent extentIn(const Call &Open) const {
      return isLocal() ? Extent::ofLocal(Open, *Subject) : Where;
    }
    /// Whether some of its parts are certain, and others are not.
    bool isPartlyDoubted() const { return IsPartlyWatched || WrittenBehind; }
    KnownValue asSeen() const;
    bool isInScopeAt(uint32_t Line) const;
    /// Whether a name that both have means this one, at that line.
    bool hides(const Entry &Other, uint32_t Line) const;
  };

  void assign(const Event &From, const Store &Stored);
  /// A view or a `char *` keeps the contents that it had when it was stored.
  /// This notes that a store to something else may have changed them.
  void doubtBorrowed(const Event &Stored, uint8_t Kinds = ByteData | WiderData);
  void markStale();
  void clear() { Entries.clear(); }

  /// What the store is about to replace, if that is certain.
  std::optional<Value> before(const Event &From, const Store &Stored) const;
  /// The entry that the path means at that line, or null.
  const Entry *holderOf(PathRef Steps, uint32_t Line) const;
  llvm::MutableArrayRef<Entry> entries() { return Entries; }
  llvm::ArrayRef<Entry> entries() const { return Entries; }

private:
  /// Returns whether one of them now has the stored value.
  bool updateHolders(const Event &From, const Store &Stored);
  /// Stores to parts of it were lost.
  void forget(const PathStep &Root);
  void assignPlace(const Event &From, const Store &Stored);
  void assignBase(const Event &From, const Store &Stored);

  std::vector<Entry> Entries;
};

/// A call as it stands: what is shown of it in a stack.
struct Frame {
  /// Takes one of the call's own events. `Stored` is needed for a store.
  void observe(const Event &Next, const Store *Stored);
  void moveTo(const Site &Reached) {
    Where = &Reached;
    Line = Reached.Line;
  }

  /// From when on the writes of others matter to that entry.
  Moment neededSince(const Locals::Entry &Own) const {
    return Own.isLocal() && !HasThreads ? CheckedAt : Own.Since;
  }

  uint32_t Process = 0;
  uint32_t Thread = 0;
  uint64_t Number = 0;
  std::optional<uint64_t> Instance;
  /// The object of a member function, if it is known. It may be null.
  std::optional<uint64_t> This;
  /// Where it stands.
  const Site *Where = nullptr;
  uint32_t Line = 0;
  /// Another thread can write its locals even while it runs.
  bool HasThreads = false;
  /// When it last ran, and so reported the changes to its locals.
  Moment CheckedAt = Moment::first();
  /// Its entry was lost, and so may its arguments be.
  bool IsRestated = false;
  std::vector<std::pair<llvm::StringRef, Value>> Arguments;
  Locals Variables;
};

/// The frame of each open call.
class Frames {
public:
  void observe(const Event &Next);
  /// For a caller that has decoded the store already.
  void observe(const Event &Next, const Store *Stored);
  Frame &operator[](const Call &Open) { return All[Open]; }

private:
  PerCall<Frame> All;
};

} // namespace lstrace

#endif
