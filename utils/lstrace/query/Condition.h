// A test of a call's values, such as `digits != 2 && !limits.strict`.
#ifndef LSTRACE_QUERY_CONDITION_H
#define LSTRACE_QUERY_CONDITION_H

#include "query/Operators.h"
#include "reader/Path.h"

#include "llvm/Support/Error.h"

namespace lstrace {

class Condition {
public:
  /// The name that stands for a call's result.
  static constexpr llvm::StringLiteral Result = "return";
  /// The name that stands for each of a call's values in turn, unless it has a
  /// variable of that name. Its lookup gives them as the parts of one value.
  static constexpr llvm::StringLiteral Any = "any";

  /// `Text` has to outlive the condition. An error marks its place in it.
  static llvm::Expected<Condition> parse(llvm::StringRef Text);

  using Lookup = llvm::function_ref<std::optional<Value>(PathRef)>;
  /// A comparison with a value that is not known is neither true nor false.
  bool holds(Lookup ValueOf) const {
    return test(Nodes.back(), ValueOf).value_or(false);
  }
  std::optional<Value> evaluate(Lookup ValueOf) const {
    return evaluate(Nodes.back(), ValueOf);
  }

  /// The variables that it reads. A bare name may be an enumerator instead.
  std::vector<Path> paths() const;

private:
  class Parser;

  enum class Operator : uint8_t {
    Literal,
    Read,
    Size,
    Not,
    And,
    Or,
    Compute,
    Compare,
    Contains,
  };
  using Relation = bool (*)(std::partial_ordering);

  struct Node {
    Operator Does;
    Arithmetic Computes = Arithmetic::Add;
    Relation Accepts = nullptr;
    /// Indices of earlier nodes.
    size_t Left = 0, Right = 0;
    Value Literal = {};
    Path Steps = {};
  };

  std::optional<Value> evaluate(const Node &At, Lookup ValueOf) const;
  std::optional<bool> test(const Node &At, Lookup ValueOf) const;
  std::optional<bool> relate(const Node &At, const Value &A,
                             const Value &B) const;

  /// The last is the root.
  std::vector<Node> Nodes;
};

} // namespace lstrace

#endif
