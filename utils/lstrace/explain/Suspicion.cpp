#include "explain/Suspicion.h"

#include "explain/WrongOutput.h"
#include "render/Text.h"

#include <cmath>

using namespace llvm;

namespace lstrace {

Slice sliceFrom(Dependences &Run, const Symptom &Found) {
  std::vector<Slice::Start> Starts;
  for (const Need &Each : Found.Wrong)
    Starts.push_back({Failing, Each});
  for (const Need &Each : Found.Before)
    Starts.push_back({Failing, Each, 1});
  return {Starts,
          {{&Run, nullptr},
           {Link::Data, Link::Address, Link::Condition, Link::Call,
            Link::Caller, Link::Omission}}};
}

static std::string reasonFor(Link By) {
  switch (By) {
  case Link::Address:
    return "it chose the place or the extent of what was read";
  case Link::Condition:
    return "this test chose the path to the failure";
  case Link::Omission:
    return "had this test gone another way, a value that was read could have "
           "been replaced";
  case Link::Call:
  case Link::Caller:
    return "the wrong value was made in this call";
  default:
    return "its value went into the wrong one";
  }
}

std::vector<Suspicion> rankSlice(Dependences &Run, const Symptom &Found,
                                 const Slice &Walked, ArrayRef<uint32_t> Keys,
                                 const Coverage &Passed) {
  const Execution &Acts = Run.run();
  std::vector<Suspicion> Ranked;
  for (auto [Index, Each] : enumerate(Walked.members())) {
    Act Own = Acts[Each.Act];
    unsigned Passing =
        Passed.runsWith(outcomeOf(Keys[Own.Spot], Acts.spots()[Own.Spot], Own));
    std::string Reason = reasonFor(Each.By);
    if (Passed.runs() && Passing < Passed.runs())
      Reason += ", and " + (Passing ? "only " + grouped(Passing) : "none") +
                " of " + counted(Passed.runs(), "passing run") + " did this";
    Ranked.push_back({Slice::Id(Index),
                      -2 * std::log(1 + Passing) - std::log(2 + Each.Distance) -
                          (Each.Act == Found.At ? 3 : 0),
                      std::move(Reason)});
  }
  sort(Ranked, [](const Suspicion &A, const Suspicion &B) {
    return std::pair(-A.Score, A.Member) < std::pair(-B.Score, B.Member);
  });
  return Ranked;
}

} // namespace lstrace
