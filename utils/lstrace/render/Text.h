// Values, calls and places as text that is safe in a terminal.
#ifndef LSTRACE_RENDER_TEXT_H
#define LSTRACE_RENDER_TEXT_H

#include "query/Locals.h"
#include "render/Spelling.h"

namespace lstrace {

/// Escapes control characters, and bytes that are not UTF-8.
std::string printable(llvm::StringRef Text);

/// Such as "1,204".
std::string grouped(uint64_t Number);
/// Such as "1 call" and "1,204 calls".
std::string counted(uint64_t Number, llvm::StringRef Noun);
/// Such as "1.25 ms".
std::string duration(uint64_t Nanoseconds);
/// Such as "cart.cpp:14".
std::string placeOf(const Site &Where, uint32_t Line = 0);

enum class Ink : uint8_t { Function, Variable, Value, Keyword, Faint, Alarm };

struct TextStyle {
  bool HasColor = false;
  /// Values are not shortened, and nothing is folded.
  bool IsFull = false;

  /// `Text` has to be printable already.
  std::string paint(Ink With, llvm::StringRef Text) const;
  std::string value(const Value &Shown) const;
  /// "total = 5", or "total 3 -> 5".
  std::string assignment(llvm::StringRef Place, const std::optional<Value> &Old,
                         const Value &New) const;
  /// "add(item=3, count=1)".
  std::string signature(const Frame &Called) const;
  /// One line for an event, without its place.
  std::string describe(const Event &Shown) const;
  std::string describe(const Event &Shown, const Store &Stored,
                       const std::optional<Value> &Old) const;
  std::string gap(GapCause Cause) const;
  /// " during on_tick", for a change from elsewhere.
  std::string origin(const Event &Stored) const;
};

} // namespace lstrace

#endif
