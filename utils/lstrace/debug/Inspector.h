// The calls and values at one stop, as trees.
#ifndef LSTRACE_DEBUG_INSPECTOR_H
#define LSTRACE_DEBUG_INSPECTOR_H

#include "debug/PastMemory.h"
#include "debug/Window.h"
#include "query/StateView.h"

namespace lstrace {

/// A value, with the names that the editor has for it.
struct Item : NamedValue {
  bool hasChildren() const;
  /// It says so if the value is not known, is cut, or may be out of date.
  std::string text() const;

  std::string Name = "";
  /// Empty if no expression names it.
  Path Steps = {};
  bool IsKnownPointer = false;
  /// Of a returned value: its event.
  std::optional<EventId> Result = {};
};

class Inspector {
public:
  Inspector(const Traces &Input, const Window &Around, PastMemory &Past,
            const Stop &Here)
      : Input(Input), Around(Around), Past(Past), Here(Here) {}

  const Window &window() const { return Around; }
  /// Its frame stands where the stop is, if it is the stop's call.
  const CallState &call(uint64_t Number);

  /// The parameters and locals that are in scope, and `this`.
  std::vector<Item> locals(uint64_t Call);
  /// What the call has stored to outside its own variables.
  std::vector<Item> stored(uint64_t Call);
  std::vector<Item> globals(uint64_t Call);
  /// What the call that has just ended returned.
  std::optional<Item> result() const;
  std::vector<Item> childrenOf(const Item &Whole);
  /// Takes a `--where` expression, which has to outlive the item.
  llvm::Expected<Item> evaluate(uint64_t Call, llvm::StringRef Expression);

private:
  StateView view();
  void follow(llvm::ArrayRef<Extent> Wanted);
  const KnownMemory &memory();
  void doubtUnorderedWrites();
  Item itemOf(Path Steps, NamedValue Found);
  std::vector<Item>
  itemsOf(const CallState &In,
          llvm::function_ref<bool(const Locals::Entry &)> IsListed);
  std::optional<Item> find(const CallState &In, PathRef Steps);

  const Traces &Input;
  const Window &Around;
  PastMemory &Past;
  const Stop Here;
  std::map<uint64_t, CallState> Calls;
  /// At the stop. It is made when it is first needed.
  std::optional<KnownMemory> Memory;
};

} // namespace lstrace

#endif
