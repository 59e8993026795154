// Every store to some memory, under any name and from any thread.
#ifndef LSTRACE_QUERY_WRITES_H
#define LSTRACE_QUERY_WRITES_H

#include "reader/Details.h"
#include "reader/Reader.h"

namespace lstrace {

struct WatchedMemory {
  /// The memory that the path last named in a call of the functions.
  static llvm::Expected<WatchedMemory>
  namedBy(const Traces &Input, const std::string &FunctionGlob, PathRef Steps);

  /// Nothing for a local that no pointer reaches.
  std::optional<uint64_t> Address;
  uint64_t Size = 1;
  /// For a local: the number of its call, outside of which its memory is
  /// another's. And the local, with the steps that were asked for.
  uint64_t Owner = 0;
  const Variable *Local = nullptr;
  Path Steps = {};
};

struct WritesVisitor {
  llvm::function_ref<void(const Event &, const Store &)> OnWrite;
  llvm::function_ref<void(const Event &)> OnGap;
};

void readWrites(const Traces &Input, const WatchedMemory &Watched,
                WritesVisitor Visitor);

} // namespace lstrace

#endif
