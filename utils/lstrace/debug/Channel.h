// The Debug Adapter Protocol's messages, on standard input and output.
#ifndef LSTRACE_DEBUG_CHANNEL_H
#define LSTRACE_DEBUG_CHANNEL_H

#include "llvm/Support/JSON.h"

#include <istream>

namespace lstrace {

struct Request {
  int64_t Sequence;
  std::string Command;
  llvm::json::Object Arguments;
};

class Channel {
public:
  Channel(std::istream &In, llvm::raw_ostream &Out) : In(In), Out(Out) {}

  /// Nothing at the end of the input. It tells the client of each message that
  /// is no request, and goes on with the next.
  std::optional<Request> receive();
  /// The events that were posted follow the response.
  void respond(const Request &To, llvm::Expected<llvm::json::Object> Body);
  void post(llvm::StringRef Event, llvm::json::Object Body = {});
  /// Posts a line for the debug console.
  void say(const llvm::Twine &Line);

private:
  std::optional<std::string> readBody();
  void complain(const llvm::Twine &Fault);
  void send(llvm::json::Object Message);
  void sendPosted();

  std::istream &In;
  llvm::raw_ostream &Out;
  std::vector<llvm::json::Object> Posted;
  int64_t Sent = 0;
};

} // namespace lstrace

#endif
