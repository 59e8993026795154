#include "reader/Event.h"

#include <array>

namespace lstrace {

static_assert(unsigned(EventKind::Destroy) == unsigned(SiteKind::Destroy));

llvm::StringRef nameOf(EventKind Kind) {
  static constexpr std::array<llvm::StringLiteral,
                              size_t(EventKind::Forget) + 1>
      Names = {"enter",   "return", "unwind", "store",   "store",
               "alias",   "throw",  "catch",  "suspend", "resume",
               "destroy", "mark",   "gap",    "forget"};
  return Names[size_t(Kind)];
}

} // namespace lstrace
