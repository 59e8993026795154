// What the traces that are opened together share.
#ifndef LSTRACE_READER_TRACEGROUP_H
#define LSTRACE_READER_TRACEGROUP_H

#include "reader/FilePool.h"
#include "reader/Pack.h"
#include "reader/TraceFile.h"

#include <deque>
#include <map>

namespace lstrace {

struct TraceFile::Group {
  FilePool Files;
  std::deque<PackMember> Unpacked;
  /// By path and checksum.
  std::map<std::pair<llvm::StringRef, llvm::StringRef>, llvm::StringRef>
      Sources;
  /// By format, checksum and size.
  std::map<std::tuple<uint32_t, uint64_t, uint64_t>, std::shared_ptr<Table>>
      Tables;
  uint32_t NextSite = 0;
  std::map<std::vector<PlacedTable>, std::vector<const Run *>> RunIndices;
};

} // namespace lstrace

#endif
