// The code under test, for each framework. It writes a tab as "\r".
#include <string>

inline std::string escape(char Letter) {
  switch (Letter) {
  case '\n':
    return "\\n";
  case '\t':
    return "\\r"; // cause
  case '"':
    return "\\\""; // decoy
  default:
    return std::string(1, Letter);
  }
}

inline std::string quote(const std::string &Text) {
  std::string Quoted;
  for (char Letter : Text)
    Quoted += escape(Letter);
  return Quoted;
}
