// Applies a user's filters to lines that cannot be read twice. A line is held
// while it is not known whether its call meets a condition.
#ifndef LSTRACE_QUERY_LIVESELECTION_H
#define LSTRACE_QUERY_LIVESELECTION_H

#include "query/ConditionTester.h"

namespace lstrace {

class LiveSelection {
public:
  /// At most this many lines wait for one call.
  static constexpr size_t MaxHeldLines = 100'000;

  /// What is known of a call. Its lines and its callees keep it alive.
  struct Node;
  using Owner = std::shared_ptr<Node>;

  /// It leaves `First`, `Last`, `Before` and `After` to its user.
  LiveSelection(const Traces &Input, const Filters &Wanted,
                std::function<void(llvm::StringRef)> Print);

  /// Call it after each refresh of the trace.
  void findFunctions();

  /// Takes every event, with those that renew memory, before its line. Null for
  /// an event of no call.
  Owner observe(const Event &Next);
  /// Whether the event's line could be printed.
  bool mayShow(const Event &Next, const Owner &In) const;
  /// `IsOpening` is for a call's entry and arguments.
  void add(const Owner &In, std::string Text, bool IsOpening);
  /// Takes every event again, after its line.
  void settle(const Event &Next);
  /// Open calls are judged by their values so far. Returns an error if a name
  /// has matched nothing.
  llvm::Error finish();

  uint64_t droppedLines() const { return Dropped; }

private:
  struct Line {
    Owner In;
    std::string Text;
    bool IsOpening;
  };

  bool isCandidate(const Call &Open) const;
  Node *deciderOf(Node &In) const;
  void route(Line Next);
  void decide(Node &Candidate);
  void introduceCallers(Node &Chosen);

  const Traces &Input;
  CallFilter Wanted;
  std::function<void(llvm::StringRef)> Print;
  size_t TableCount = 0;
  CallSet Meets;
  std::optional<ConditionTester> Tester;
  PerCall<Owner> Nodes;
  uint64_t Dropped = 0;
};

} // namespace lstrace

#endif
