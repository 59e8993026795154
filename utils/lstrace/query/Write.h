// What an event does to memory, whichever name it was made by.
#ifndef LSTRACE_QUERY_WRITE_H
#define LSTRACE_QUERY_WRITE_H

#include "query/Location.h"
#include "query/Moment.h"

#include "llvm/ADT/DenseSet.h"

namespace lstrace {

/// A trace has the values of a container's elements, but not their addresses.
/// So a store through a pointer may be to an element, with nothing to tell but
/// its type. An AliasKey stands for a type, or for a member's name. 0 is none.
using AliasKey = uint32_t;

AliasKey typeKey(const Type &Layout);
/// Adds the keys of all the stores that could be to an object of that type.
void addAliasKeys(const Type &Layout, llvm::DenseSet<AliasKey> &Keys);
/// The key of the pointers that are members or globals of that name.
AliasKey pointerKey(llvm::StringRef Name);
/// The types of the containers within an object of that type, at any depth.
llvm::SmallVector<const Type *, 0> containersIn(const Type &Layout);

/// What is known of an event's effect on memory without decoding its value.
struct WriteOutline {
  enum Kind : uint8_t {
    Nothing,
    Store,
    /// It only shows what is there, as the binding of a reference does.
    Sighting,
    /// From here on, the memory holds a new object.
    Renewal,
    /// The life of a local has ended with its call.
    Expiry,
    /// Events are missing, which may have written anywhere.
    Loss,
  };

  /// Most stores are to a local that no pointer reaches.
  bool concernsMemory() const { return Is == Loss || Target.HasAddress; }

  Kind Is = Nothing;
  Moment At = {};
  /// All that the store may have written. It may be empty.
  Extent Target = {};
  /// The object that the store's path starts from, if that path leads into a
  /// container; and how many of its steps lead to that object.
  Extent Anchor = {};
  size_t AnchorSteps = 0;
  /// Unless the target is known not to be an element of a container.
  AliasKey Alias = 0;
  /// Whether `Alias` names a member, and is not the key of a mere type.
  bool IsMember = false;
  /// If it stores to a pointer that is no local.
  AliasKey Repointed = 0;
  bool IsFromElsewhere = false;
};

/// For an event that ends a call.
llvm::SmallVector<WriteOutline, 0> expiriesOf(const Event &Ended);

/// A decoded write. It owns its data, so it can be kept after its event is
/// gone.
struct Write : WriteOutline {
  /// `Stored` is what decodeStore() gives, or null if the event is no store.
  Write(const WriteOutline &Outline, const Event &From,
        const lstrace::Store *Stored);

  /// Whether it gives a value to that location, or to a part of it.
  bool touches(const Location &Watched) const;

  /// The container that the target is in, and the way from there.
  std::optional<Location> Element;
  /// The memory whose value the event holds. That is more than the target where
  /// a whole object was compared, and only a part had changed.
  Extent Shown;
  Value New;
  /// It is given again after a gap, in which others may have written there.
  bool IsRestated;
};

/// Follows where the references and the containers of the open calls are.
class WriteLocator {
public:
  /// Takes every event of a reading, with those that renew memory.
  WriteOutline observe(const Event &Next);
  /// Whether observe() can be left out for that event, by a user who follows no
  /// local without an address. That holds for most events.
  bool skips(const Event &Next) {
    if (!Next.isStore())
      return !Next.startsCall() && !Next.renewsMemory() &&
             Next.Kind != EventKind::Gap;
    return !Next.Where->hasAddress() && Anchors[*Next.In].empty() &&
           (Next.In->Addresses.empty() || !mayHaveMemory(Next));
  }
  /// Of a member function's `this`, or null.
  static const Type *classOf(const Call &Open);

private:
  struct SiteFacts {
    bool IsKnown = false;
    /// Later paths may lead through its target into a container.
    bool IsAnchor = false;
    /// Its path leaves the bytes of the object that it starts from.
    bool IsIndirect = false;
    bool IsMember = false;
    AliasKey Alias = 0, Repointed = 0;
    /// What was last found of a path that starts at an anchor of so many steps:
    /// whether it leads to an element, and the anchor's own key.
    size_t AnchorSteps = 0;
    bool IsElement = false;
    AliasKey AnchorAlias = 0;
  };

  SiteFacts &factsOf(const Event &Stored);
  void findAnchor(const Event &Stored, SiteFacts &Known, WriteOutline &Found);

  /// By the sites' numbers.
  std::vector<SiteFacts> Facts;
  /// The last address at each site that is an anchor.
  PerCall<llvm::SmallVector<std::pair<const Site *, uint64_t>, 2>> Anchors;
  /// Likewise for globals, by thread as well for the sake of thread-locals.
  llvm::DenseMap<std::pair<const Variable *, uint32_t>, uint64_t> Globals;
};

} // namespace lstrace

#endif
