// Events as one list, with all threads together in the order of time.
#ifndef LSTRACE_RENDER_TIMELINE_H
#define LSTRACE_RENDER_TIMELINE_H

#include "query/Selection.h"
#include "render/Text.h"

namespace lstrace {

/// Prints each event when it comes, but an entry only with its arguments.
class Timeline {
public:
  Timeline(llvm::raw_ostream &OS, TextStyle Style) : OS(OS), Style(Style) {}
  Timeline(const Timeline &) = delete;
  ~Timeline() { flush(); }

  /// One that is not shown only keeps the values right.
  void observe(const Event &Next, bool IsShown);
  void flush();

private:
  std::string marginOf(const Event &Next);

  llvm::raw_ostream &OS;
  TextStyle Style;
  Frames Values;
  std::optional<uint64_t> Start;
  /// An entry that waits for the rest of its arguments.
  std::optional<Frame> Entered;
  std::string EnteredMargin;
};

/// Returns whether there was a call to show.
bool printTimeline(llvm::raw_ostream &OS, const Selection &Chosen,
                   TextStyle Style);

} // namespace lstrace

#endif
