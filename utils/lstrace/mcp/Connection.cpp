#include "mcp/Connection.h"

#include "llvm/Support/Errno.h"

#include <unistd.h>

using namespace llvm;

namespace lstrace::mcp {

bool readMore(int Descriptor, std::string &Text) {
  std::array<char, 64 << 10> Bytes;
  ssize_t Count =
      sys::RetryAfterSignal(-1, read, Descriptor, Bytes.data(), Bytes.size());
  if (Count > 0)
    Text.append(Bytes.data(), Count);
  return Count > 0;
}

void Connection::receive() { HasEnded = !readMore(Input, Received); }

std::optional<std::string> Connection::takeLine() {
  Received.erase(0, Received.find_first_not_of(" \t\r\n"));
  size_t End = Received.find('\n');
  if (Received.empty() || (End == std::string::npos && !HasEnded))
    return std::nullopt;
  std::string Line = Received.substr(0, End);
  Received.erase(0, End);
  return Line;
}

void Connection::send(const json::Value &Message) const {
  raw_fd_ostream OS(Output, /*shouldClose=*/false);
  OS << Message << '\n';
  OS.flush();
  OS.clear_error();
}

} // namespace lstrace::mcp
