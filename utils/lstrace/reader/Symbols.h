// A table's contents after validation, with pointers in place of indices.
// format/Table.h explains the fields.
#ifndef LSTRACE_READER_SYMBOLS_H
#define LSTRACE_READER_SYMBOLS_H

#include "reader/Path.h"
#include "reader/RunShape.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringMap.h"

#include <memory>

namespace lstrace {

using format::EventKind;
struct Table;

struct Variable {
  llvm::StringRef Name;
  const Type *Layout;
  bool IsParameter;
  bool IsIndirect;
  uint32_t Line;
  /// 0 in format 1, which has no scopes.
  uint32_t Column;
  uint32_t LastLine;
  bool IsGlobal;
  /// It is a local that others may write, and so has Locate events.
  bool IsWatched = false;
};

struct Function;
struct Region;

/// A Subscript of a site's path that only an event can fill in.
struct Hole {
  size_t Step;
  /// Null for a signed index.
  const Type *KeyType;
  /// The Operand event that has it; or nothing, for the store's next field.
  std::optional<format::SiteId> Earlier;
};

/// `KeyType` is as in a Hole.
PathStep subscriptOf(const Type *KeyType, uint64_t Bits);

struct Site {
  EventKind Kind = EventKind::Enter;
  uint32_t Flags = 0;
  const Function *Owner = nullptr;
  llvm::StringRef File;
  uint32_t Line = 0;
  /// Null unless the kind has a variable.
  const Variable *Subject = nullptr;
  /// Of a Store. Its holes have keys that are not known.
  Path Steps;
  std::vector<Hole> Holes;
  const Type *Layout = nullptr;
  llvm::StringRef Detail;
  /// Of a Store to a bit-field, from format 3 on.
  uint32_t FirstBit = 0, Bits = 0;
  /// Dense, and unique in a trace file.
  uint32_t Number = 0;
  /// Null without flow.
  const Region *Within = nullptr;
  std::vector<uint64_t> Cases;

  /// A parameter's value on entry.
  bool isArgument() const {
    return Kind == EventKind::Store && Flags & format::SiteIsArgument;
  }
  bool hasAddress() const { return Flags & format::SiteHasAddress; }
  /// How many of its event's fields follow those of the value.
  size_t trailingFields() const {
    return hasAddress() + bool(Flags & format::SiteHasLine) +
           llvm::count_if(Holes,
                          [](const Hole &Each) { return !Each.Earlier; });
  }
};

struct Function {
  llvm::StringRef Name;
  llvm::StringRef LinkageName;
  llvm::StringRef Container;
  bool IsCoroutine;
  const Table *Home;
  /// Its first line. Stands in for the site of an entry that was lost.
  Site Start;
  /// Empty unless it is the body of a framework's test.
  llvm::StringRef Test;
  std::vector<format::LineHash> Lines;
  /// Of a member function's `this`, or null.
  const Type *Class = nullptr;
  /// It has locals that others may write.
  bool HasWatches = false;
};

struct Guard {
  const Site *Test;
  uint32_t Way;

  bool operator==(const Guard &) const = default;
};

struct Region {
  const Function *Owner;
  std::vector<Guard> Guards;
  bool RunsOnEntry;
  std::vector<uint32_t> Lines;
};

/// One event of a run.
struct RunEvent {
  const Site *Where;
  bool IsLinked;
  bool IsCaptured;
  std::vector<format::Field> Fields;
  /// Its kind is unknown, its target may be damaged, or only padding may have
  /// changed.
  bool MayBeNoEvent = false;
  /// How many uncaptured stores of the same call come next. Most events are
  /// such stores, and they cannot change the stack, so the replay skips them.
  uint16_t StoresAfter = 0;
  /// In its run.
  uint32_t Index = 0;

  /// Whether the event enters a call or resumes a coroutine.
  bool opens() const { return has(Where->Kind, format::PushesCall); }
  uint64_t field(size_t Index, const uint8_t *Record) const;
};

struct Run {
  /// Of the record, without ticks.
  uint32_t Size;
  uint32_t CaptureCount = 0;
  /// With `clock=calls`, a record that has no ticks has the last one's time.
  bool IsTimedWithCalls = false;
  RunShape Shape;
  std::vector<RunEvent> Events;
  /// The event that resumes or destroys a coroutine, if there is one.
  const RunEvent *Hop = nullptr;
  /// A run of flow nodes has these in place of events.
  std::vector<format::RunNode> Nodes;
};

/// Its parts point at each other, so it stays where it was loaded.
struct Table {
  /// Null if the bytes are damaged. Sites are numbered from `NextSite`, which
  /// is moved past them.
  static std::unique_ptr<Table> load(llvm::StringRef Bytes, uint32_t Version,
                                     uint32_t &NextSite);

  llvm::StringRef Directory;
  /// By the file's name.
  llvm::StringMap<llvm::StringRef> Checksums;
  /// Whether a call's latest event gives the line of each call that it makes.
  bool HasCallLines = false;
  std::vector<std::string> Strings;
  std::vector<Type> Types;
  std::vector<Function> Functions;
  std::vector<Variable> Variables;
  std::vector<Site> Sites;
  std::vector<Region> Regions;
  std::vector<Run> Runs;
};

inline uint64_t RunEvent::field(size_t Index, const uint8_t *Record) const {
  assert(Index < Fields.size() && "Table::load checks the number of fields");
  const format::Field &Field = Fields[Index];
  switch (Field.Encoding) {
  case format::FieldEncoding::Unsigned32:
    return loadUnaligned<uint32_t>(Record + Field.offset()) + Field.addend();
  case format::FieldEncoding::Signed32:
    return int64_t{static_cast<int32_t>(
        loadUnaligned<uint32_t>(Record + Field.offset()) + Field.addend())};
  case format::FieldEncoding::Word64:
    return loadUnaligned<uint64_t>(Record + Field.offset()) + Field.addend();
  case format::FieldEncoding::Constant:
    break;
  }
  return Field.Value;
}

} // namespace lstrace

#endif
