// A pack: traces and their sources in one zstd stream. Its first frame is a
// manifest in JSON Lines, and each member then takes frames of its own.
#ifndef LSTRACE_READER_PACK_H
#define LSTRACE_READER_PACK_H

#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lstrace {

/// A pack is expanded in memory, so its members may take no more than this.
inline constexpr uint64_t MaxPackSize = uint64_t{4} << 30;

struct PackMember {
  bool IsSource = false;
  /// A trace's file name, or a source's whole path.
  std::string Name;
  /// Of a source, as its table has it.
  std::string Checksum;
  std::unique_ptr<llvm::MemoryBuffer> Bytes;
};

/// By a file's first bytes.
bool isPack(llvm::StringRef Start);

llvm::Expected<std::vector<PackMember>> readPack(llvm::StringRef Packed);
llvm::Error writePack(llvm::raw_ostream &OS,
                      llvm::ArrayRef<PackMember> Members);

} // namespace lstrace

#endif
