// Finds the stretches of a run in which the wrong part of a text was made.
//
// Text is mostly made in order, and often in stages: a parser reads each
// character, and later a printer writes each. In every stage, the acts that
// carry the last right character come just before those that carry the first
// wrong one. A stretch runs from an act of the first kind to the next act of
// the second. Whatever went wrong, or was left out, most likely belongs in one.
// With no right part to go by, all of the run up to the symptom is one stretch.
#ifndef LSTRACE_EXPLAIN_STRETCHES_H
#define LSTRACE_EXPLAIN_STRETCHES_H

#include "explain/Slice.h"
#include "explain/Symptom.h"

namespace lstrace {

class Stretches {
public:
  Stretches(Dependences &Run, const Symptom &Found);

  bool contains(ActId Id) const;

  /// The last act that carried the right part, or 0; and the last that carried
  /// the wrong part, or else the symptom.
  std::pair<ActId, ActId> last() const;

private:
  /// The acts that carried one of the two parts and not the other, in order.
  std::vector<ActId> OfRight, OfWrong;
  ActId Shown;
};

} // namespace lstrace

#endif
