// A table's contents after validation, with pointers in place of indices.
// format/Table.h explains the fields.
#ifndef LSTRACE_READER_SYMBOLS_H
#define LSTRACE_READER_SYMBOLS_H

#include "format/Table.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <memory>

namespace lstrace {

using format::SiteKind;
using format::TypeKind;
struct Type;
struct Table;

struct Member {
  llvm::StringRef Name;
  const Type *Layout;
  uint64_t BitOffset;
  /// 0 unless it is a bit-field.
  uint32_t BitSize;
};

struct Enumerator {
  llvm::StringRef Name;
  uint64_t Value;
};

struct Type {
  TypeKind Kind = TypeKind::Opaque;
  llvm::StringRef Name;
  uint64_t Size = 0;
  /// Null for the kinds that have none.
  const Type *Element = nullptr;
  uint64_t Count = 0;
  uint64_t Offset = 0;
  format::ExtentRule Extent;
  std::vector<Member> Members;
  std::vector<Enumerator> Enumerators;
  /// How many levels of types lie beneath this one.
  unsigned Depth = 0;

  bool isRecord() const {
    return Kind == TypeKind::Struct || Kind == TypeKind::Union;
  }
  bool isCharArray() const {
    return Kind == TypeKind::Array && Element->Kind == TypeKind::Char;
  }
};

struct Variable {
  llvm::StringRef Name;
  const Type *Layout;
  bool IsParameter;
  bool IsIndirect;
  uint32_t Line;
};

struct Function;

struct Site {
  SiteKind Kind = SiteKind::Enter;
  uint32_t Flags = 0;
  const Function *Owner = nullptr;
  llvm::StringRef File;
  uint32_t Line = 0;
  /// Null unless this is a Store or an Alias.
  const Variable *Subject = nullptr;
  llvm::StringRef Path;
  const Type *Layout = nullptr;
  llvm::StringRef Detail;
  /// Dense, and unique in a trace file.
  uint32_t Number = 0;
};

struct Function {
  llvm::StringRef Name;
  llvm::StringRef LinkageName;
  llvm::StringRef Container;
  bool IsCoroutine;
  const Table *Home;
  /// Its first line. Stands in for the site of an entry that was lost.
  Site Start;
};

/// One event of a run.
struct Step {
  const Site *Where;
  bool IsLinked;
  bool IsCaptured;
  std::vector<format::Field> Fields;
  /// How many uncaptured stores of the same call come next. Most events are
  /// such, and they need no replay.
  uint16_t StoresAfter = 0;

  /// Whether a stretch of a call begins here.
  bool opens() const {
    return Where->Kind == SiteKind::Enter || Where->Kind == SiteKind::Resume;
  }
  uint64_t field(size_t Index, const uint8_t *Record) const;
};

struct Run {
  /// Of the record, without ticks.
  uint32_t Size;
  uint32_t CaptureCount = 0;
  std::vector<Step> Steps;
  /// The step that resumes or destroys a coroutine, if there is one.
  const Step *Hop = nullptr;
};

/// Its parts point at each other, so it stays where it was loaded.
struct Table {
  /// Null if the bytes are damaged. Sites are numbered from `NextSite`, which
  /// is moved past them.
  static std::unique_ptr<Table> load(llvm::StringRef Bytes, uint32_t &NextSite);

  llvm::StringRef Directory;
  std::vector<std::string> Strings;
  std::vector<Type> Types;
  std::vector<Function> Functions;
  std::vector<Variable> Variables;
  std::vector<Site> Sites;
  std::vector<Run> Runs;
};

/// Reads a `T` that may not be aligned.
template <typename T> T loadUnaligned(const uint8_t *Bytes) {
  T Loaded;
  std::memcpy(&Loaded, Bytes, sizeof Loaded);
  return Loaded;
}

inline uint64_t Step::field(size_t Index, const uint8_t *Record) const {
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
