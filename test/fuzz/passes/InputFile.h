// What the fuzzers of the plugin's parsers share.
#ifndef LSTRACE_TEST_FUZZ_PASSES_INPUTFILE_H
#define LSTRACE_TEST_FUZZ_PASSES_INPUTFILE_H

#include "llvm/Support/Error.h"

#include <sys/mman.h>
#include <unistd.h>

namespace lstrace::test {

inline void require(bool Condition, const llvm::Twine &What) {
  if (!Condition)
    llvm::report_fatal_error(What);
}

/// The path of a file in memory, which has these bytes until the next call.
inline std::string fileWith(llvm::StringRef Bytes) {
  static const int File = memfd_create("input", 0);
  require(ftruncate(File, 0) == 0 &&
              pwrite(File, Bytes.data(), Bytes.size(), 0) == std::ssize(Bytes),
          "the input cannot be written");
  return "/proc/self/fd/" + std::to_string(File);
}

/// An error is one line that names the file.
inline void checkError(llvm::Error Problem, llvm::StringRef Path) {
  std::string Message = toString(std::move(Problem));
  require(llvm::StringRef(Message).contains(Path) &&
              !llvm::StringRef(Message).contains('\n'),
          "a bad message: " + Message);
}

} // namespace lstrace::test

#endif
