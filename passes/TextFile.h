// Reads a list or profile however an editor saved it.
#ifndef LSTRACE_PASSES_TEXTFILE_H
#define LSTRACE_PASSES_TEXTFILE_H

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/MemoryBuffer.h"

namespace lstrace {

/// The file's lines, each trimmed and ended by '\n', with no byte order mark.
inline llvm::Expected<std::string> readTextFile(llvm::StringRef Path) {
  auto File = llvm::MemoryBuffer::getFile(Path);
  if (!File)
    return llvm::createFileError(Path, File.getError());
  llvm::StringRef Text = (*File)->getBuffer();
  if (Text.contains('\0'))
    return llvm::createFileError(
        Path, llvm::createStringError("not UTF-8 text: it holds a NUL byte"));
  Text.consume_front("\xef\xbb\xbf");
  std::string Lines;
  char LineEnd = Text.contains('\n') ? '\n' : '\r';
  for (llvm::StringRef Line : llvm::split(Text, LineEnd))
    (Lines += Line.trim()) += '\n';
  return Lines;
}

} // namespace lstrace

#endif
