// The libFuzzer target for --lstrace-list files.
#include "InputFile.h"
#include "selection/RuleList.h"

using namespace llvm;
using namespace lstrace;
using Subject = RuleList::Subject;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Path = test::fileWith({Data, Size});
  RuleList Rules;
  if (Error Problem = Rules.read(Path)) {
    test::checkError(std::move(Problem), Path);
    return 0;
  }
  size_t Count = Rules.unusedRules().size();
  std::string Names[] = {"shop::Cart::operator==", "/src/shop/cart.cpp"};
  bool Matches = false;
  for (Subject Kind : {Subject::Function, Subject::Source, Subject::MainFile,
                       Subject::Global, Subject::Type})
    Matches |= Rules.match(Kind, Names) != RuleList::Verdict::None;
  test::require(Matches == (Rules.unusedRules().size() < Count),
                "a rule is used if and only if it matches");
  if (const RuleList::View *Found = Rules.viewOf(Names))
    test::require(!Found->Length.empty(), "a view has both of its members");
  return 0;
}
