// JSON messages, one a line, over file descriptors.
#ifndef LSTRACE_MCP_CONNECTION_H
#define LSTRACE_MCP_CONNECTION_H

#include "llvm/Support/JSON.h"

namespace lstrace::mcp {

class Connection {
public:
  Connection(int Input, int Output) : Input(Input), Output(Output) {}

  /// Waits for more input, and reads it.
  void receive();
  /// Takes the next line that has been received and is not blank.
  std::optional<std::string> takeLine();
  bool hasEnded() const { return HasEnded; }
  /// The descriptor to poll, or -1 once the input has ended.
  int input() const { return HasEnded ? -1 : Input; }

  /// The message is dropped if the other side has gone.
  void send(const llvm::json::Value &Message) const;

private:
  int Input, Output;
  std::string Received;
  bool HasEnded = false;
};

/// Appends what one read gives. Returns false at the end of the input.
bool readMore(int Descriptor, std::string &Text);

} // namespace lstrace::mcp

#endif
