// A trace file as shared memory, seen only through its own descriptor.
#ifndef LSTRACE_CONTROL_SHAREDSTATE_H
#define LSTRACE_CONTROL_SHAREDSTATE_H

#include "format/Contract.h"

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"

namespace lstrace {

/// A stretch of the file that starts with a structure.
struct FileRange {
  uint64_t Offset = 0;
  uint64_t Size = 0;

  /// Empty if it does not all lie inside.
  FileRange part(uint64_t From, uint64_t Length) const {
    bool Fits = From <= Size && Length <= Size - From;
    return Fits ? FileRange{Offset + From, Length} : FileRange();
  }
};

/// Fields go by their names in the descriptor, and each access is atomic. One
/// that is not described, or lies outside its region, reads as 0 and is not
/// written; takeError() then reports it.
class SharedState {
public:
  enum Access : uint8_t { ReadOnly, ReadWrite };
  static llvm::Expected<SharedState> open(llvm::StringRef Path, Access Mode);

  uint64_t constant(llvm::StringRef Name) { return entry(Name).Value; }
  uint64_t width(llvm::StringRef Field) { return entry(Field).Width; }

  FileRange header() { return File.part(0, constant("Header.size")); }
  /// The blocks of the kind that the constant `Kind` gives, in file order.
  std::vector<FileRange> blocks(llvm::StringRef Kind);
  /// An element of the array of `Type` that follows a `Head`.
  FileRange element(FileRange Block, llvm::StringRef Head, llvm::StringRef Type,
                    uint64_t Index);

  uint64_t load(FileRange Owner, llvm::StringRef Field);
  /// These two return the value before.
  uint64_t exchange(FileRange Owner, llvm::StringRef Field, uint64_t Value);
  uint64_t add(FileRange Owner, llvm::StringRef Field, int64_t Amount);
  /// Sets a field in a copy of a structure's bytes.
  void setInCopy(std::string &Copy, llvm::StringRef Field, uint64_t Value);

  llvm::MutableArrayRef<char> bytes(FileRange Owner, uint64_t From,
                                    uint64_t Length);
  /// Up to a NUL, or the region's end.
  std::string text(FileRange Owner, uint64_t From);

  /// Notes that the file makes no sense.
  void fail(const llvm::Twine &Cause);
  bool hasFailed() const { return !Failure.empty(); }
  llvm::Error takeError();

private:
  explicit SharedState(llvm::sys::fs::mapped_file_region Mapping)
      : Mapping(std::move(Mapping)), File{0, this->Mapping.size()} {}

  llvm::Error readDescriptor();
  format::DescriptorEntry entry(llvm::StringRef Name);
  template <typename Operation>
  uint64_t access(FileRange Owner, llvm::StringRef Field, Operation Apply);

  llvm::sys::fs::mapped_file_region Mapping;
  FileRange File;
  llvm::StringMap<format::DescriptorEntry> Entries;
  std::string Failure;
};

} // namespace lstrace

#endif
