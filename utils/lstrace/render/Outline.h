// Text that is written in one order and read in another: each thread and
// coroutine has a passage, and all of them grow at once.
//
// The first passage goes straight out, until one is nested in it. The rest
// wait in a temporary file, as linked blocks, and so take no memory.
#ifndef LSTRACE_RENDER_OUTLINE_H
#define LSTRACE_RENDER_OUTLINE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/raw_ostream.h"

#include <cstdio>

namespace lstrace {

class Outline {
public:
  class Passage {
  public:
    void write(llvm::StringRef Text);
    /// A new passage, which is read at this point of this one.
    Passage nest();
    /// Has to be called after the last `write`.
    void flush();

  private:
    friend class Outline;
    Passage(Outline &Whole, std::optional<uint64_t> Link)
        : Whole(&Whole), Link(Link) {}
    uint64_t appendBlock();

    Outline *Whole;
    /// Where the offset of its next block goes; nothing while it goes straight
    /// out.
    std::optional<uint64_t> Link;
    std::string Pending;
  };

  /// Without `MayWriteFiles`, that file is in memory.
  Outline(llvm::raw_ostream &OS, bool MayWriteFiles)
      : OS(OS), MayWriteFiles(MayWriteFiles) {}

  /// A passage that is read after those that were added before it.
  Passage add();
  /// Prints what has waited.
  llvm::Error finish();

private:
  /// Followed by `Length` bytes. Offsets are 0 for none.
  struct Block {
    uint64_t Length;
    uint64_t Nested;
    uint64_t Next;
  };

  uint64_t append(llvm::StringRef Text);
  void writeAt(uint64_t Offset, const void *Bytes, size_t Length);
  void readAt(uint64_t Offset, void *Bytes, size_t Length);

  llvm::raw_ostream &OS;
  bool MayWriteFiles;
  std::unique_ptr<std::FILE, int (*)(std::FILE *)> Spool{nullptr, std::fclose};
  uint64_t End = sizeof(Block);
  std::error_code Failure;
  /// The first block of each passage that `add` has made.
  std::vector<uint64_t> Starts;
};

} // namespace lstrace

#endif
