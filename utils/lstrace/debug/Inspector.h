// The calls and values at one stop, as trees.
#ifndef LSTRACE_DEBUG_INSPECTOR_H
#define LSTRACE_DEBUG_INSPECTOR_H

#include "debug/ObjectValues.h"
#include "debug/Window.h"

namespace lstrace {

/// A variable, a part of one, or what a pointer leads to.
struct Item {
  bool hasChildren() const;
  /// It says so if the value is not known, is cut, or may be out of date.
  std::string text() const;

  std::string Name;
  Value Held = {};
  /// Empty if no expression names it.
  Path Steps = {};
  const Type *Layout = nullptr;
  std::optional<Place> Where = {};
  /// Of a pointer.
  std::optional<Object> Target = {};
  bool IsStale = false;
  /// The parts that another thread may have written by now, though its stores
  /// are listed later.
  std::vector<Path> Racing = {};
  /// Of a returned value: its event.
  std::optional<EventId> Result = {};
};

class Inspector {
public:
  Inspector(const Traces &Input, const Window &Around, ObjectValues &Objects,
            const Stop &Here);

  const Window &window() const { return Around; }
  /// Its frame stands where the stop is, if it is the stop's call.
  const CallState &call(uint64_t Number);

  /// The parameters and locals that are in scope, and `this`.
  std::vector<Item> locals(uint64_t Call);
  /// What the call last stored outside its own variables.
  std::vector<Item> stored(uint64_t Call);
  std::vector<Item> globals(uint64_t Call);
  /// What the call that has just ended returned.
  std::optional<Item> result() const;
  std::vector<Item> childrenOf(const Item &Whole);
  /// Takes a `--where` expression, which has to outlive the item.
  llvm::Expected<Item> evaluate(uint64_t Call, llvm::StringRef Expression);

private:
  /// An object whose value was known at some moment, and may have changed.
  struct Outdated {
    Object Target;
    Moment Since;
  };

  Item makeItem(Path Steps, Value Held, std::optional<Place> Where,
                const Type *Layout);
  Item itemOf(Path Steps, const Object &Target);
  Item itemOf(const CallState &In, const Locals::Entry &Held);
  std::optional<Outdated> mayHaveChanged(const CallState &In,
                                         const Locals::Entry &Held) const;
  bool isInWindow(const Outdated &Known) const;
  void bringUpToDate(Item &Old, const Outdated &Known);
  std::optional<Item> thisOf(const CallState &In);
  Item partOf(const Item &Whole, const PathStep &Step);
  std::optional<Item> findRoot(const CallState &In, const PathStep &Root);
  std::optional<Item> find(const CallState &In, PathRef Steps);

  const Traces &Input;
  const Window &Around;
  ObjectValues &Objects;
  const Stop Here;
  /// Other threads' events before this may have happened already.
  const Moment Horizon;
  std::map<uint64_t, CallState> Calls;
};

} // namespace lstrace

#endif
