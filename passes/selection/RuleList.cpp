#include "selection/RuleList.h"

#include "TextFile.h"

#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace lstrace {

static bool isName(StringRef Text) {
  return !Text.empty() && all_of(Text, [](char Letter) {
    return isAlnum(Letter) || Letter == '_' || !isASCII(Letter);
  });
}

/// A star is any text, as in a glob.
static Expected<Regex> parseRegex(StringRef Text) {
  // Each count copies what it repeats, and a back-reference makes a match
  // search.
  constexpr size_t MaxCounts = 2;
  if (Text.count('{') > MaxCounts)
    return createStringError("a regular expression may have at most " +
                             Twine(MaxCounts) + " counts in braces");
  if (Regex("\\\\[1-9]").match(Text))
    return createStringError("a regular expression may have no back-reference");
  Regex Parsed("^(" + join(split(Text, '*'), ".*") + ")$");
  if (std::string Why; !Parsed.isValid(Why))
    return createStringError("invalid regular expression: " + Why);
  return Parsed;
}

Expected<RuleList::Pattern> RuleList::parsePattern(StringRef Text,
                                                   bool IsRegex) {
  constexpr size_t MaxLength = 4096, MaxBraceExpansions = 1024;
  if (Text.empty())
    return createStringError("the pattern is empty");
  if (Text.size() > MaxLength)
    return createStringError("the pattern is longer than " + Twine(MaxLength) +
                             " bytes");
  // This would be an unfinished character class.
  std::string &Kept = Texts.emplace_back(Text);
  if (size_t At = Kept.find("operator[]"); At != std::string::npos)
    Kept.insert(Kept.find('[', At), "\\");
  auto Matching = [](auto Parsed) -> Expected<Pattern> {
    if (!Parsed)
      return Parsed.takeError();
    return Pattern([Compiled = std::move(*Parsed)](StringRef Name) {
      return Compiled.match(Name);
    });
  };
  return IsRegex ? Matching(parseRegex(Kept))
                 : Matching(GlobPattern::create(Kept, MaxBraceExpansions));
}

Error RuleList::takeCategory(StringRef &Text, Rule &Into) {
  auto [Before, After] = Text.rsplit('=');
  StringRef Category = After.trim();
  // An `=` may also be part of an operator's name, or of a folder's.
  bool IsInName =
      Into.Kind == Subject::Function
          ? Before.contains("operator") && !isName(Category.take_front())
          : Category.contains('/');
  if (Before == Text || IsInName)
    return Error::success();
  Text = Before.rtrim();
  if (Category.empty())
    return Error::success();
  if (Category == "skip") {
    Into.Says = Verdict::Skip;
    return Error::success();
  }
  if (Into.Kind == Subject::Global)
    return createStringError("a global's only category is '=skip'");
  if (Into.Kind != Subject::Type) {
    if (Category != "hot")
      return createStringError("the category is '=skip' or '=hot'");
    Into.Says = Verdict::Hot;
    return Error::success();
  }
  SmallVector<StringRef, 3> Words;
  for (StringRef Word : split(Category, ','))
    Words.push_back(Word.trim());
  if (Words.size() != 3 || !is_contained({"view", "container"}, Words[0]) ||
      !all_of(Words, isName))
    return createStringError(
        "a type's category is '=skip' or '=view,POINTER,LENGTH', or the same "
        "with '=container'");
  Into.Details.OwnsElements = Words[0] == "container";
  Into.Details.Pointer = Words[1];
  Into.Details.Length = Words[2];
  return Error::success();
}

Error RuleList::addRule(StringRef Line, bool IsRegex, std::string Origin) {
  auto [Prefix, Text] = Line.split(':');
  auto Kind = StringSwitch<std::optional<Subject>>(Prefix.trim())
                  .Case("fun", Subject::Function)
                  .Case("src", Subject::Source)
                  .Case("mainfile", Subject::MainFile)
                  .Case("global", Subject::Global)
                  .Case("type", Subject::Type)
                  .Default(std::nullopt);
  if (!Kind)
    return createStringError("a rule starts with 'fun:' or 'src:', or with "
                             "'mainfile:', 'global:' or 'type:'");
  Rule Added = {*Kind};
  Added.Details.Origin = std::move(Origin);
  if (Error Problem = takeCategory(Text, Added))
    return Problem;
  if (Error Problem =
          parsePattern(Text.trim(), IsRegex).moveInto(Added.Matches))
    return Problem;
  Rules.push_back(std::move(Added));
  return Error::success();
}

Error RuleList::read(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  bool IsRegex = StringRef(*Text).starts_with("#!special-case-list-v1\n");
  bool InOurSection = true;
  auto ReadLine = [&](StringRef Line, const std::string &Origin) -> Error {
    if (!Line.consume_front("["))
      return InOurSection ? addRule(Line, IsRegex, Origin) : Error::success();
    if (!Line.consume_back("]"))
      return createStringError("the section's name has no ']'");
    Expected<Pattern> Section = parsePattern(Line.trim(), IsRegex);
    if (!Section)
      return Section.takeError();
    InOurSection = (*Section)("lstrace");
    return Error::success();
  };
  unsigned Number = 0;
  for (StringRef Line : split(*Text, '\n')) {
    ++Number;
    Line = Line.split(" #").first.split("\t#").first.rtrim();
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

bool RuleList::Rule::fits(Subject Wanted, ArrayRef<std::string> Names) {
  bool Fits = Kind == Wanted && any_of(Names, std::cref(Matches));
  IsUsed |= Fits;
  return Fits;
}

RuleList::Verdict RuleList::match(Subject Kind, ArrayRef<std::string> Names) {
  Verdict Result = Verdict::None;
  for (Rule &Each : Rules)
    if (Each.fits(Kind, Names))
      Result = std::max(Result, Each.Says);
  return Result;
}

const RuleList::View *RuleList::viewOf(ArrayRef<std::string> Names) {
  for (Rule &Each : reverse(Rules))
    if (!Each.Details.Pointer.empty() && Each.fits(Subject::Type, Names))
      return &Each.Details;
  return nullptr;
}

std::vector<std::string> RuleList::unusedRules() const {
  std::vector<std::string> Unused;
  for (const Rule &Each : Rules)
    if (!Each.IsUsed)
      Unused.push_back(Each.Details.Origin);
  return Unused;
}

} // namespace lstrace
