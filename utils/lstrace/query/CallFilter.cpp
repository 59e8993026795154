#include "query/CallFilter.h"

using namespace llvm;

namespace lstrace {

Error CallFilter::matchFunctions(const Traces &Input) {
  Error Failure = Error::success();
  auto Match = [&](ArrayRef<std::string> Globs, FunctionSet &All) {
    Expected<FunctionSet> Found = findFunctions(Input, Globs);
    if (Found)
      All.insert(Found->begin(), Found->end());
    else if (Failure)
      consumeError(Found.takeError());
    else
      Failure = Found.takeError();
  };
  if (Functions.empty())
    Match({}, Named);
  for (const std::string &Glob : Functions)
    Match(Glob, Named);
  for (const std::string &Glob : Excluded)
    Match(Glob, ExcludedFunctions);
  return Failure;
}

} // namespace lstrace
