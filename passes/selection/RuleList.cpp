#include "selection/RuleList.h"

#include "TextFile.h"

#include "llvm/ADT/StringSwitch.h"

using namespace llvm;

namespace lstrace {

static Expected<GlobPattern> parseGlob(StringRef Text) {
  if (Text.empty())
    return createStringError("the pattern is empty");
  constexpr size_t MaxBraceExpansions = 1024;
  return GlobPattern::create(Text, MaxBraceExpansions);
}

Error RuleList::addRule(StringRef Line, std::string Origin) {
  auto [Prefix, Pattern] = Line.split(':');
  auto Kind = StringSwitch<std::optional<Subject>>(Prefix.trim())
                  .Case("fun", Subject::Function)
                  .Case("src", Subject::Source)
                  .Case("mainfile", Subject::MainFile)
                  .Case("global", Subject::Other)
                  .Case("type", Subject::Other)
                  .Default(std::nullopt);
  if (!Kind)
    return createStringError("a rule starts with 'fun:' or 'src:'");
  // An `=` with no word after it belongs to an operator's name.
  Verdict Says = Verdict::Select;
  auto [Before, Category] = Pattern.rsplit('=');
  Category = Category.trim();
  if (!Category.empty() && all_of(Category, isAlpha)) {
    if (Category != "skip")
      return createStringError("the only category is '=skip'");
    Says = Verdict::Skip;
    Pattern = Before;
  }
  // As a glob, this would be an unfinished character class.
  std::string &Glob = Texts.emplace_back(Pattern.trim());
  if (size_t At = Glob.find("operator[]"); At != std::string::npos)
    Glob.insert(Glob.find('[', At), "\\");
  Expected<GlobPattern> Parsed = parseGlob(Glob);
  if (!Parsed)
    return Parsed.takeError();
  Rules.push_back({*Kind, Says, std::move(*Parsed), std::move(Origin)});
  return Error::success();
}

Error RuleList::read(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  bool InOurSection = true;
  auto ReadLine = [&](StringRef Line, const std::string &Origin) -> Error {
    if (!Line.consume_front("["))
      return InOurSection ? addRule(Line, Origin) : Error::success();
    if (!Line.consume_back("]"))
      return createStringError("the section's name has no ']'");
    Expected<GlobPattern> Section = parseGlob(Line.trim());
    if (!Section)
      return Section.takeError();
    InOurSection = Section->match("lstrace");
    return Error::success();
  };
  unsigned Number = 0;
  for (StringRef Line : split(*Text, '\n')) {
    ++Number;
    Line = Line.split(" #").first.rtrim();
    if (Line.empty() || Line.starts_with("#"))
      continue;
    std::string Origin;
    raw_string_ostream Out(Origin);
    Out << Path << ':' << Number << ": '";
    printEscapedString(Line.take_front(80), Out);
    Out << '\'';
    if (Error Problem = ReadLine(Line, Origin))
      return createStringError(Origin + ": " + toString(std::move(Problem)));
  }
  return Error::success();
}

RuleList::Verdict RuleList::match(Subject Kind, ArrayRef<std::string> Names) {
  Verdict Result = Verdict::None;
  for (Rule &Each : Rules)
    if (Each.Kind == Kind &&
        any_of(Names, [&](StringRef Name) { return Each.Glob.match(Name); })) {
      Each.IsUsed = true;
      Result = std::max(Result, Each.Says);
    }
  return Result;
}

std::vector<std::string> RuleList::unusedRules() const {
  std::vector<std::string> Unused;
  for (const Rule &Each : Rules)
    if (!Each.IsUsed)
      Unused.push_back(Each.Origin);
  return Unused;
}

} // namespace lstrace
