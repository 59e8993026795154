#include "render/Statistics.h"

#include "render/Json.h"
#include "render/Text.h"

#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace lstrace {

static std::string skipLine(StringRef Function) {
  std::string Glob;
  for (char Letter : Function) {
    if (StringRef("*?[]{}\\").contains(Letter))
      Glob += '\\';
    // The list's syntax has no way to write an equals sign.
    Glob += Letter == '=' ? '?' : Letter;
  }
  return "fun:" + Glob + "=skip";
}

static std::string subjectOf(const Site &Where) {
  if (Where.Kind == EventKind::Change)
    return "(changes from elsewhere)";
  if (Where.Kind != EventKind::Store)
    return nameOf(Where.Kind).str();
  // A site stands for all of its keys.
  std::string Text = spell(Where.Steps);
  for (size_t At; (At = Text.find("[...]")) != std::string::npos;)
    Text.replace(At, 5, "[]");
  return Text;
}

Statistics::Statistics(const Traces &Input)
    : File(*Input.Files.front()), Sites(File.siteCount()) {
  Reader All(Input, Reader::Unnumbered());
  while (const Event *Next = All.next()) {
    if (Next->isHidden())
      continue;
    ++Events;
    if (Next->Where) {
      SiteCount &Count = Sites[Next->Where->Number];
      if (Count.Events++ == 0)
        Count.Where = Next->Where;
      if (Next->startsCall())
        ++Count.Calls;
    } else if (Next->Kind == EventKind::Gap) {
      ++Gaps;
      ++Losses[Next->Cause];
    }
  }
  Unknown = All.unknownEvents();
  erase_if(Sites, [](const SiteCount &Each) { return !Each.Where; });
  sort(Sites, [](const SiteCount &A, const SiteCount &B) {
    return std::pair(B.Events, A.Where->Number) <
           std::pair(A.Events, B.Where->Number);
  });
  sumByFunction();
}

void Statistics::sumByFunction() {
  std::map<StringRef, FunctionCount> ByName;
  for (const SiteCount &Each : Sites) {
    FunctionCount &Sum = ByName[Each.Where->Owner->Name];
    Sum.Name = Each.Where->Owner->Name;
    Sum.Calls += Each.Calls;
    Sum.Events += Each.Events;
    Calls += Each.Calls;
  }
  append_range(Functions, make_second_range(ByName));
  sort(Functions, [](const FunctionCount &A, const FunctionCount &B) {
    return std::pair(B.Events, A.Name) < std::pair(A.Events, B.Name);
  });
}

void Statistics::printText(raw_ostream &OS, size_t Top) const {
  OS << printable(File.program()) << ", process " << File.header().Process
     << ": " << counted(Events, "event") << ", " << counted(Calls, "call")
     << ", " << counted(File.threads().size(), "thread") << ", "
     << counted(Gaps, "gap") << '\n';
  for (auto [Cause, Count] : Losses)
    OS << "  " << counted(Count, "gap") << ": " << explain(Cause) << '\n';
  if (Functions.empty())
    return;

  auto Share = [this](uint64_t Part) { return double(Part) / double(Events); };
  OS << formatv("\n{0,14} {1,6} {2,13}  function\n", "events", "", "calls");
  for (const FunctionCount &Each : ArrayRef(Functions).take_front(Top))
    OS << formatv("{0,14:N} {1,6:P1} {2,13:N}  {3}\n", Each.Events,
                  Share(Each.Events), Each.Calls, printable(Each.Name));
  if (Functions.size() > Top)
    OS << "  and " << counted(Functions.size() - Top, "more function") << '\n';

  OS << formatv("\n{0,14} {1,6}  site\n", "events", "");
  for (const SiteCount &Each : ArrayRef(Sites).take_front(Top))
    OS << formatv("{0,14:N} {1,6:P1}  {2} {3} in {4}\n", Each.Events,
                  Share(Each.Events), placeOf(*Each.Where),
                  printable(subjectOf(*Each.Where)),
                  printable(Each.Where->Owner->Name));

  OS << "\nTo leave out the costliest functions: lstrace select "
     << printable(File.path()) << " -o hot.list\n";
}

void Statistics::printJson(raw_ostream &OS, size_t Top) const {
  printJsonLine(OS, [&](JsonWriter &Json) {
    writeAttribute(Json, "program", File.program());
    Json.attribute("process", File.header().Process);
    Json.attribute("threads", File.threads().size());
    Json.attribute("events", Events);
    Json.attribute("calls", Calls);
    Json.attribute("gaps", Gaps);
    Json.attribute("unknown", Unknown);
    Json.attributeObject("losses", [&] {
      for (auto [Cause, Count] : Losses)
        Json.attribute(nameOf(Cause), Count);
    });
    writeObjects(Json, "functions", Functions, [&](const FunctionCount &Each) {
      writeAttribute(Json, "function", Each.Name);
      Json.attribute("events", Each.Events);
      Json.attribute("calls", Each.Calls);
      writeAttribute(Json, "skip", skipLine(Each.Name));
    });
    writeObjects(Json, "sites", ArrayRef(Sites).take_front(Top),
                 [&](const SiteCount &Each) {
                   writePlace(Json, *Each.Where);
                   writeAttribute(Json, "what", subjectOf(*Each.Where));
                   Json.attribute("events", Each.Events);
                 });
  });
}

} // namespace lstrace
