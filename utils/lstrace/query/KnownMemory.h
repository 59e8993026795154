// What a trace knows of one process's memory, as its events are applied.
//
// Memory is kept in cells that do not overlap. A cell has the type of the store
// that made it. A store to a part of a cell changes that part, whichever name
// the store used. A read puts a value together from the cells that it covers.
// The memory of a new object has no cells.
//
// A value is kept, but is no longer certain, if something may have changed it:
//  - Events were lost, on any thread.
//  - Its memory was written as another type.
//  - It is an element of a container, and a store of the element's type went
//    through a pointer, which may have pointed to this element.
//  - It may lie in a container that untraced code has changed, as by sorting.
//  - It is an element past those that are compared, and the program passes
//    containers of that type to an untraced algorithm.
//
// Visiting every cell for the third and fourth cases would be slow. So only the
// time of the last such write is noted, for each AliasKey. That time is
// compared with a cell's own when the cell is next used.
#ifndef LSTRACE_QUERY_KNOWNMEMORY_H
#define LSTRACE_QUERY_KNOWNMEMORY_H

#include "query/KnownValue.h"
#include "query/Locals.h"
#include "query/Write.h"
#include "reader/TraceFile.h"

#include <map>
#include <set>

namespace lstrace {

class KnownMemory {
public:
  explicit KnownMemory(const TraceFile &File);

  /// Takes every event. An event that is not wanted adds no cell, and is
  /// decoded only if it overlaps one.
  void observe(const Event &Next, const WriteOutline &Made, bool IsWanted);
  /// Likewise, for a write that has outlasted its event.
  void observe(const Write &Made, bool IsWanted);
  /// Forgets the cells that overlap none of these.
  void keepOnly(llvm::ArrayRef<Extent> Needed);

  KnownValue read(const Location &Wanted) const;
  /// What one of a frame's entries, which lies at `Where`, is now, whoever has
  /// written it since.
  KnownValue read(const Locals::Entry &Own, const Extent &Where,
                  const Frame &In) const;
  /// Whether read() would give the entry just as its own call last saw it.
  bool agreesWith(const Locals::Entry &Own, const Extent &Where,
                  const Frame &In) const;
  /// Applies read() to each entry of a frame from ProgramState::frameOf.
  void update(Frame &Old) const;

  size_t cellCount() const { return Cells.size(); }
  /// It grows whenever a cell changes.
  uint64_t version() const { return Version; }

  /// For another thread's write that may or may not have happened by now.
  void doubt(const Write &Made);

  /// The moment that is being asked about.
  Moment Now = Moment::first();

private:
  struct Cell {
    Extent Where;
    KnownValue Known;
    Moment At;
    /// Of a member that may be in an element of some container.
    AliasKey Alias = 0;
    /// It is a local, and has been written since its own call last saw it.
    bool IsAhead = false;
    /// The container that it is known to be in.
    std::optional<Location> Element = {};
    bool IsUnwatched = false;
  };

  template <typename Map>
  static auto overlapping(Map &All, const Extent &Wanted);
  bool concerns(const WriteOutline &Made) const;
  void note(const WriteOutline &Made);
  void apply(const Write &Made);
  void doubtElementsIn(const Extent &Holders);
  bool isUnwatched(const Location &Element) const;
  void renew(const WriteOutline &Made, bool IsWanted);
  Cell *put(const Write &Made, const KnownValue &New);
  void putElement(const Location &Element, const Write &Made,
                  const KnownValue &New);
  /// Applies the doubts that have arisen since that moment.
  void age(KnownValue &Known, const Type &Layout, Moment Since,
           AliasKey Alias) const;
  llvm::ArrayRef<AliasKey> keysOfElements(const Type &Layout,
                                          bool OnlyMovable) const;

  /// By their first bits.
  std::map<uint64_t, Cell> Cells;
  /// The first bits of a container, and of a cell that is in it.
  std::set<std::pair<uint64_t, uint64_t>> Elements;
  /// When each key was last written through a pointer, and when a container
  /// that may move such objects was last changed.
  llvm::DenseMap<AliasKey, Moment> Written, Moved;
  Moment LastWritten = Moment::first(), LostAt = Moment::first();
  /// Until this time, some thread ran whose events the ring has dropped.
  uint64_t BlindUntil = 0;
  /// The trace does not say in which order its threads' stores were made.
  bool IsUnordered;
  uint32_t ContentsLimit;
  /// The keys of the elements that untraced algorithms are given.
  llvm::DenseSet<AliasKey> HandedOver;
  uint64_t Version = 0;
  mutable llvm::DenseMap<std::pair<const Type *, unsigned>,
                         std::vector<AliasKey>>
      ElementKeys;
};

} // namespace lstrace

#endif
