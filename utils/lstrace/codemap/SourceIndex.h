// Where the debug info says that a stretch of code was written.
#ifndef LSTRACE_CODEMAP_SOURCEINDEX_H
#define LSTRACE_CODEMAP_SOURCEINDEX_H

#include "llvm/ADT/StringSet.h"
#include "llvm/Object/ObjectFile.h"

#include <map>

namespace lstrace {

struct SourcePlace {
  /// Empty if it is not known.
  std::string File;
  uint64_t Line = 0;
};

class SourceIndex {
public:
  /// Damaged debug info is passed over, as the symbols suffice for a map.
  explicit SourceIndex(const llvm::object::ObjectFile &Binary);

  /// The function of that linkage name that has a range starting at `Start`.
  /// The name counts, since a linker may fold several into one address.
  SourcePlace find(uint64_t Start, llvm::StringRef Linkage) const;

  /// The namespaces that source code need not spell.
  const llvm::StringSet<> &unspelt() const { return Unspelt; }

private:
  llvm::StringSet<> Unspelt = {"(anonymous namespace)", "__cxx11", "__1"};
  std::map<std::pair<uint64_t, std::string>, SourcePlace> Places;
};

} // namespace lstrace

#endif
