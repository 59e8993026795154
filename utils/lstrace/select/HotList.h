// Chooses the functions to mark `=hot`, and writes them as a list.
#ifndef LSTRACE_SELECT_HOTLIST_H
#define LSTRACE_SELECT_HOTLIST_H

#include "select/Costs.h"

namespace lstrace {

class HotList {
public:
  /// Takes the costliest functions, for as long as `KeptPercent` of all stay
  /// traced and there is cost left to save.
  HotList(std::vector<FunctionCost> ByCost, unsigned KeptPercent);

  /// In the syntax of --lstrace-list.
  void write(llvm::raw_ostream &OS) const;
  void printText(llvm::raw_ostream &OS) const;
  void printJson(llvm::raw_ostream &OS, bool IsPartial) const;

private:
  double shareOf(uint64_t Cost) const;
  std::string summary() const;

  /// The costliest first.
  std::vector<FunctionCost> Hot;
  size_t FunctionCount;
  uint64_t WholeCost = 0, CostLeft = 0;
};

} // namespace lstrace

#endif
