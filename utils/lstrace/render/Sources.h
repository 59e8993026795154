// The source files that a trace names, from its pack or from this machine.
#ifndef LSTRACE_RENDER_SOURCES_H
#define LSTRACE_RENDER_SOURCES_H

#include "reader/Reader.h"

#include "llvm/Support/MemoryBuffer.h"

namespace lstrace {

struct SourceName {
  static SourceName of(const Site &Where);

  std::string Path;
  /// Empty if the compiler gave none.
  llvm::StringRef Checksum;

  bool operator<(const SourceName &Other) const {
    return std::tie(Path, Checksum) < std::tie(Other.Path, Other.Checksum);
  }
};

struct SourceText {
  /// Null if the file cannot be read.
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  /// By its checksum or, with none, by its time.
  bool HasChanged = false;
};

SourceText readSource(const TraceFile &Trace, const SourceName &Name);

struct SourceFile {
  /// Empty if the file cannot be read.
  std::vector<std::string> Lines;
  /// It is not what the compiler read, so its lines may have moved.
  bool IsNewer = false;

  llvm::StringRef line(uint32_t Number) const {
    return Number - 1 < Lines.size() ? llvm::StringRef(Lines[Number - 1]) : "";
  }
};

class Sources {
public:
  explicit Sources(const Traces &Input) : Trace(*Input.Files.front()) {}

  const SourceFile &fileOf(const Site &Where);

private:
  const TraceFile &Trace;
  std::map<SourceName, SourceFile> Files;
};

} // namespace lstrace

#endif
