// The files that a trace names, and those that the editor has open.
#ifndef LSTRACE_DEBUG_SOURCEPATHS_H
#define LSTRACE_DEBUG_SOURCEPATHS_H

#include "render/Sources.h"

#include "llvm/Support/JSON.h"

namespace lstrace {

class SourcePaths {
public:
  /// `Moved` maps the folders that a program was compiled in to others.
  SourcePaths(const Traces &Input, const llvm::json::Object *Moved);

  struct File {
    std::string Path;
    std::vector<const Site *> Sites = {};
    /// The user knows whether it has changed since the program ran.
    bool IsChecked = false;
  };

  File &fileOf(const Site &Where);
  /// Both take the protocol's Source.
  llvm::json::Object describe(const File &Shown);
  /// Null if the trace has no code of that file.
  const File *find(const llvm::json::Object &Source);
  /// The sites of the events that a call can stand before, by their lines.
  std::multimap<uint32_t, const Site *> stopsIn(const File &Shown);
  const SourceFile &textOf(const File &Shown) {
    return Texts.fileOf(*Shown.Sites.front());
  }

private:
  std::string pathOf(const Site &Where) const;

  std::vector<std::pair<std::string, std::string>> Folders;
  std::deque<File> Files;
  llvm::StringMap<File *> ByPath;
  llvm::DenseMap<std::pair<const Table *, const char *>, File *> ByName;
  Sources Texts;
  bool IsPacked;
};

} // namespace lstrace

#endif
