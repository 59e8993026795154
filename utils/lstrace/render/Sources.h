// The source files that a trace names, as they are on this machine now.
#ifndef LSTRACE_RENDER_SOURCES_H
#define LSTRACE_RENDER_SOURCES_H

#include "reader/Reader.h"

#include "llvm/ADT/StringMap.h"

namespace lstrace {

struct SourceFile {
  /// Empty if the file cannot be read.
  std::vector<std::string> Lines;
  /// It was written after the program started, so its lines may have moved.
  bool IsNewer = false;

  llvm::StringRef line(uint32_t Number) const {
    return Number - 1 < Lines.size() ? llvm::StringRef(Lines[Number - 1]) : "";
  }
};

class Sources {
public:
  explicit Sources(const Traces &Input)
      : StartWallNanos(Input.Files.front()->header().StartWallNanos) {}

  const SourceFile &fileOf(const Site &Where);

private:
  uint64_t StartWallNanos;
  llvm::StringMap<SourceFile> Files;
};

} // namespace lstrace

#endif
