// Cuts a command's output into pages. No page is stored: for a later one the
// command runs again, and the pages before it are dropped as they come.
#ifndef LSTRACE_MCP_PAGES_H
#define LSTRACE_MCP_PAGES_H

#include <cstdint>
#include <string>

namespace lstrace::mcp {

/// In bytes. It leaves room, in an answer's 10,000 characters, for the line
/// that tells how to get the next page.
constexpr size_t MaxPageSize = 9'700;

struct Page {
  std::string Text;
  /// From 1. It is less than the number wanted if the output ended sooner.
  uint64_t Number;
  bool IsLast;
};

/// Reads no further than it must. A page ends with a whole line if it can, and
/// otherwise with a whole character.
Page readPage(int Descriptor, uint64_t Wanted);

} // namespace lstrace::mcp

#endif
