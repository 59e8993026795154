#include "select/HotList.h"

#include "render/Json.h"
#include "render/Text.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {

/// A whole trace slows a program by up to 20 times. This much of that is lost
/// in the noise, so no more functions are given up for it.
static constexpr double NegligibleShare = 0.002;
static constexpr size_t MostPrinted = 15;

/// A list's rule for a function covers the lambdas that are written in it.
static bool covers(StringRef Rule, StringRef Name) {
  if (!Name.consume_front(Rule))
    return false;
  while (Name.consume_front("::lambda"))
    continue;
  return Name.empty();
}

HotList::HotList(std::vector<FunctionCost> ByCost, unsigned KeptPercent)
    : FunctionCount(ByCost.size()) {
  for (const FunctionCost &Each : ByCost)
    WholeCost += Each.Cost;
  CostLeft = WholeCost;
  size_t MostHot = FunctionCount * (100 - KeptPercent) / 100;
  std::vector<bool> IsHot(FunctionCount);
  for (size_t Rank = 0; Rank < FunctionCount && Hot.size() < MostHot &&
                        shareOf(CostLeft) > NegligibleShare;
       ++Rank) {
    SmallVector<size_t> Covered;
    for (size_t Other = 0; Other < FunctionCount; ++Other)
      if (!IsHot[Other] && covers(ByCost[Rank].Name, ByCost[Other].Name))
        Covered.push_back(Other);
    if (Hot.size() + Covered.size() > MostHot)
      continue;
    for (size_t Each : Covered) {
      IsHot[Each] = true;
      CostLeft -= Hot.emplace_back(ByCost[Each]).Cost;
    }
  }
  sort(Hot);
}

double HotList::shareOf(uint64_t Cost) const {
  return WholeCost ? double(Cost) / double(WholeCost) : 0;
}

std::string HotList::summary() const {
  size_t Traced = FunctionCount - Hot.size();
  return formatv("Still traced: {0} of the {1} that ran ({2:P0}), with {3:P1} "
                 "of the estimated cost.",
                 grouped(Traced), counted(FunctionCount, "function"),
                 double(Traced) / double(FunctionCount), shareOf(CostLeft));
}

void HotList::write(raw_ostream &OS) const {
  OS << "# From `lstrace select`: the functions that cost most to trace, each "
        "with its share.\n# Delete a line to trace that function again.\n# "
     << summary() << '\n';
  for (const FunctionCost &Each : Hot)
    OS << formatv("fun:{0}=hot  # {1:P2}\n", spellGlob(Each.Name),
                  shareOf(Each.Cost));
}

void HotList::printText(raw_ostream &OS) const {
  if (!Hot.empty())
    OS << formatv("{0,7} {1,13}  left out\n", "cost", "calls");
  for (const FunctionCost &Each : ArrayRef(Hot).take_front(MostPrinted))
    OS << formatv("{0,7:P1} {1,13:N}  {2}\n", shareOf(Each.Cost), Each.Calls,
                  printable(Each.Name));
  if (Hot.size() > MostPrinted)
    OS << "  and " << counted(Hot.size() - MostPrinted, "more function")
       << '\n';
  OS << summary() << '\n';
}

void HotList::printJson(raw_ostream &OS, bool IsPartial) const {
  printJsonLine(OS, [&](JsonWriter &Json) {
    Json.attribute("functions", FunctionCount);
    Json.attribute("traced", FunctionCount - Hot.size());
    Json.attribute("cost_left", json::Value(shareOf(CostLeft)));
    Json.attribute("partial", IsPartial);
    writeObjects(Json, "hot", Hot, [&](const FunctionCost &Each) {
      writeAttribute(Json, "function", Each.Name);
      Json.attribute("cost", json::Value(shareOf(Each.Cost)));
      Json.attribute("calls", Each.Calls);
    });
  });
}

} // namespace lstrace
