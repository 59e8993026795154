// A test of a call's values, such as `digits != 2 && !limits.strict`.
#ifndef LSTRACE_QUERY_CONDITION_H
#define LSTRACE_QUERY_CONDITION_H

#include "query/Path.h"

#include "llvm/Support/Error.h"

namespace lstrace {

class Condition {
public:
  /// The name that stands for a call's result.
  static constexpr llvm::StringLiteral Result = "return";

  /// `Text` has to outlive the condition. An error marks its place in it.
  static llvm::Expected<Condition> parse(llvm::StringRef Text);

  using Lookup = llvm::function_ref<std::optional<Value>(PathRef)>;
  /// A comparison with a value that is not known is neither true nor false.
  bool holds(Lookup ValueOf) const {
    return test(Nodes.back(), ValueOf).value_or(false);
  }

  /// The variables that it reads. A bare name may be an enumerator instead.
  std::vector<Path> paths() const;

private:
  class Parser;

  enum class Operator : uint8_t {
    Literal,
    Read,
    Not,
    And,
    Or,
    Equal,
    NotEqual,
    LessOrEqual,
    GreaterOrEqual,
    Less,
    Greater,
  };

  struct Node {
    Operator Does;
    /// Indices of earlier nodes.
    size_t Left = 0, Right = 0;
    Value Literal = {};
    Path Steps = {};
  };

  std::optional<bool> test(const Node &At, Lookup ValueOf) const;
  std::optional<bool> compare(const Node &At, Lookup ValueOf) const;

  /// The last is the root.
  std::vector<Node> Nodes;
};

/// Nothing if the value is not a number, nor anything that C counts as one.
std::optional<long double> numberOf(const Value &Held);

} // namespace lstrace

#endif
