#include "explain/Stretches.h"

using namespace llvm;

namespace lstrace {

static std::vector<ActId> actsOnlyIn(const Slice &Own, const Slice &Other) {
  std::vector<ActId> Acts;
  for (const Slice::Member &Each : Own.members())
    if (!Other.find(Failing, Each.Act))
      Acts.push_back(Each.Act);
  sort(Acts);
  return Acts;
}

Stretches::Stretches(Dependences &Run, const Symptom &Found) : Shown(Found.At) {
  if (!Found.Before.empty()) {
    Slice::Policy Carriers = {{&Run, nullptr}, {Link::Data, Link::Call}};
    Slice Right(startsAt(Found.Before), Carriers);
    Slice Wrong(startsAt(Found.Wrong), Carriers);
    OfRight = actsOnlyIn(Right, Wrong);
    OfWrong = actsOnlyIn(Wrong, Right);
  }
  if (OfWrong.empty())
    OfWrong = {Shown};
}

bool Stretches::contains(ActId Id) const {
  auto NextWrong = lower_bound(OfWrong, Id);
  auto NextRight = lower_bound(OfRight, Id);
  return NextWrong != OfWrong.end() &&
         (NextRight == OfRight.end() || *NextWrong < *NextRight);
}

std::pair<ActId, ActId> Stretches::last() const {
  ActId From = OfRight.empty() ? 0 : OfRight.back();
  return {From, OfWrong.back() < From ? Shown : OfWrong.back()};
}

} // namespace lstrace
