// The page's variables and memory: what ProgramState says of them at each
// event. page/model.js describes the rows.
#ifndef LSTRACE_EXPORT_PAGESTATES_H
#define LSTRACE_EXPORT_PAGESTATES_H

#include "export/PageTables.h"
#include "query/ProgramState.h"
#include "query/Selection.h"

namespace lstrace {

/// It reads every event, as those that the page leaves out write memory too.
class PageStates {
public:
  PageStates(const Selection &Chosen, PageTables &Tables);

  /// Goes on to an event that is shown, and is the page's event `Index`. `Row`
  /// is that of its call, and `CallerRow` that of the call which has just made
  /// it, or -1. For a store, this returns the old value's text and the memory's
  /// row.
  PageRow advanceTo(const Event &Shown, int64_t Index, int64_t Row,
                    int64_t CallerRow);
  /// Reads what is left. Returns how many events the traces have.
  uint64_t finish();
  const Reader &reader() const { return Events; }

  void write(JsonWriter &Json) const;

private:
  /// A variable or a place, as the page has it.
  struct Listed {
    const lstrace::Variable *Subject;
    Path Steps;
    int64_t Variable;
    Value Held = {};
    /// The text of what may be out of date.
    int64_t Stale = 0;
    /// It was as its own call last saw it.
    bool IsPlain = false;
    Moment At = {};
    int64_t Store = -1;
  };

  WriteOutline observe(const Event &Next);
  void noteRenewal(const Event &From, const Extent &Fresh);
  int64_t rowOf(const Extent &Where, const Thread &On, PageRow Element = {});
  int64_t rowOf(const Locals::Entry &Own);
  void list(const Call &Open, int64_t Row, const Event &Now);

  PageTables &Tables;
  Reader Events;
  ProgramState State;
  WriteLocator Locator;
  llvm::DenseSet<std::pair<const TraceFile *, uint64_t>> ShownCalls;
  PerCall<bool> IsShown;
  PerCall<std::vector<Listed>> Lists;
  int64_t Index = 0;
  uint64_t Count = 0;

  std::vector<PageRow> Variables, States, Extents, Renewals;
  std::map<PageRow, int64_t> VariableIds, ExtentIds;
  /// The first bits of the stores whose objects are still there.
  std::set<uint64_t> Stored;
};

} // namespace lstrace

#endif
