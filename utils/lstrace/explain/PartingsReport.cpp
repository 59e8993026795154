#include "explain/PartingsReport.h"

#include "render/Json.h"

using namespace llvm;

namespace lstrace {

using Texts = std::array<DenseMap<ActId, std::string>, 2>;

/// The two runs' events cannot be at hand together, so each is made into text.
static Texts describeEvents(const Alignment &Pairs, ArrayRef<Parting> All,
                            function_ref<std::string(const Event &)> Describe) {
  Texts Made;
  for (Side Of : {Failing, Passing}) {
    std::vector<ActId> Wanted;
    for (const Parting &Each : All)
      if (Each.Count[Of])
        Wanted.push_back(Each.First[Of]);
    Pairs.run(Of).visit(Wanted, [&](ActId Id, const Event &Happened) {
      Made[Of][Id] = Describe(Happened);
    });
  }
  return Made;
}

void printPartings(raw_ostream &OS, const Alignment &Pairs,
                   ArrayRef<Parting> All, TextStyle Style) {
  Texts Rows = describeEvents(Pairs, All, [&](const Event &Happened) {
    return Style.describe(Happened) +
           Style.paint(Ink::Faint,
                       "  " + placeOf(*Happened.Where, Happened.line()) +
                           ", in " + printable(Happened.In->Callee->Name) +
                           ", call " + std::to_string(Happened.In->Number));
  });
  for (const Parting &Each : All)
    for (Side Of : {Failing, Passing}) {
      OS << (Of == Failing ? "A: " : "B: ")
         << (Each.Count[Of] ? Rows[Of][Each.First[Of]] : "nothing");
      if (Each.Count[Of] > 1)
        OS << ", and " << counted(Each.Count[Of] - 1, "more event");
      OS << (Of == Passing && &Each != &All.back() ? "\n\n" : "\n");
    }
  if (All.empty())
    OS << "No difference.\n";
}

void printPartingsAsJson(raw_ostream &OS, const Alignment &Pairs,
                         ArrayRef<Parting> All) {
  Texts Objects = describeEvents(Pairs, All, [](const Event &Happened) {
    std::string Line;
    raw_string_ostream Stream(Line);
    printJsonLine(Stream, Happened);
    return StringRef(Line).rtrim().str();
  });
  auto WriteHead = [&](JsonWriter &Json) {
    Json.attribute("same", All.empty());
    Json.attribute("partial",
                   Pairs.run(Failing).HasGaps || Pairs.run(Passing).HasGaps);
  };
  if (All.empty())
    printJsonLine(OS, WriteHead);
  for (const Parting &Each : All)
    printJsonLine(OS, [&](JsonWriter &Json) {
      WriteHead(Json);
      for (Side Of : {Failing, Passing})
        if (Each.Count[Of]) {
          Json.key(Of == Failing ? "a" : "b");
          Json.rawValue(Objects[Of][Each.First[Of]]);
          Json.attribute(Of == Failing ? "a_events" : "b_events",
                         Each.Count[Of]);
        }
    });
}

} // namespace lstrace
