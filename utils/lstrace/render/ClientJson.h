// Parses the JSON that an editor or a coding agent sends.
#ifndef LSTRACE_RENDER_CLIENTJSON_H
#define LSTRACE_RENDER_CLIENTJSON_H

#include "llvm/Support/JSON.h"

namespace lstrace {

/// LLVM's parser recurses, so deep nesting would overflow the stack.
inline bool isTooDeepToParse(llvm::StringRef Json) {
  constexpr int MaxNesting = 100;
  int Depth = 0;
  bool IsInString = false;
  for (size_t At = 0; At < Json.size() && Depth <= MaxNesting; ++At) {
    IsInString ^= Json[At] == '"';
    if (IsInString)
      At += Json[At] == '\\';
    else
      Depth += llvm::StringRef("[{").contains(Json[At]) -
               llvm::StringRef("]}").contains(Json[At]);
  }
  return Depth > MaxNesting;
}

/// It ignores a byte order mark.
inline llvm::Expected<llvm::json::Value> parseClientJson(llvm::StringRef Text) {
  if (isTooDeepToParse(Text))
    return llvm::createStringError("it is nested too deeply");
  Text.consume_front("\xef\xbb\xbf");
  return llvm::json::parse(Text);
}

} // namespace lstrace

#endif
