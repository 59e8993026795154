#include "selection/SourceMarks.h"

#include "selection/SourceFiles.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral SkipMacro = "LSTRACE_SKIP";
constexpr StringLiteral SkipText = "\"lstrace.skip\"";
constexpr StringLiteral ViewMacro = "LSTRACE_VIEW";

bool isWordLetter(char Letter) {
  return isAlnum(Letter) || Letter == '_' || Letter == '$' || !isASCII(Letter);
}

struct Token {
  StringRef Text;
  unsigned Line;

  bool isWord() const { return isWordLetter(Text.front()); }
  bool isOneOf(StringRef Signs) const { return Signs.contains(Text.front()); }
  /// How it changes the depth of brackets.
  int nesting() const { return isOneOf("([{") - isOneOf(")]}"); }
};

/// The length of the token, comment or space that starts `Text`.
size_t lexemeLength(StringRef Text) {
  auto Through = [&](StringRef End, size_t From) {
    size_t At = Text.find(End, From);
    return At == StringRef::npos ? Text.size() : At + End.size();
  };
  if (Text.starts_with("//"))
    return std::min(Text.find('\n'), Text.size());
  if (Text.starts_with("/*"))
    return Through("*/", 2);
  if (Text.starts_with("\\\n") || Text.starts_with("\\\r\n"))
    return Through("\n", 0);
  size_t Length = 0;
  if (Text[0] == '"' || Text[0] == '\'') {
    for (Length = 1; Length < Text.size() && Text[Length] != Text[0] &&
                     Text[Length] != '\n';
         ++Length)
      Length += Text[Length] == '\\';
    return std::min(Length + 1, Text.size());
  }
  while (Length < Text.size() && (isWordLetter(Text[Length]) ||
                                  (isDigit(Text[0]) && Text[Length] == '\'')))
    ++Length;
  if (Text.take_front(Length).ends_with("R") &&
      Text.drop_front(Length).starts_with("\""))
    return Through(
        (")" + Text.drop_front(Length + 1).split('(').first + "\"").str(),
        Length);
  return std::max<size_t>(Length, 1);
}

bool isSkip(const Token &Each, const SourceMarks &Marks) {
  return Each.Text == SkipMacro || Each.Text == SkipText ||
         Marks.SkipMacros.contains(Each.Text);
}

/// Leaves out the directives, but learns from their definitions.
std::vector<Token> tokenize(StringRef Text, SourceMarks &Marks) {
  std::vector<Token> Code, Directive;
  for (unsigned Line = 1; !Text.empty();) {
    Token Next = {Text.take_front(lexemeLength(Text)), Line};
    Text = Text.drop_front(Next.Text.size());
    Line += Next.Text.count('\n');
    if (Next.Text == "\n")
      Directive.clear();
    if (Next.isOneOf(" \t\r\n\f\v\\") ||
        (Next.isOneOf("/") && Next.Text.size() > 1))
      continue;
    (Next.Text == "#" || !Directive.empty() ? Directive : Code).push_back(Next);
    if (Directive.size() > 3 && Directive[1].Text == "define" &&
        isSkip(Next, Marks))
      Marks.SkipMacros.insert(Directive[2].Text);
  }
  return Code;
}

/// For a mark after a declarator. `Before` ends with its name, or with the
/// parameters or dimensions that follow that.
void addNameBefore(ArrayRef<Token> Before, SourceMarks &Marks) {
  int Depth = 0;
  for (const Token &Each : reverse(Before)) {
    Depth -= Each.nesting();
    if (Depth < 0 || Each.isOneOf(";{}") || (!Depth && Each.isOneOf(",")))
      return;
    if (Each.isWord())
      Marks.Skipped.insert({Each.Line, Each.Text});
  }
}

/// For a mark that starts a declaration. Taking a word too many hides at most
/// another member of the same line.
void addNamesAfter(ArrayRef<Token> After, SourceMarks &Marks) {
  SmallVector<Token> Words;
  int Depth = 0, Braces = 0;
  bool DefinesType = false;
  for (auto [Index, Each] : enumerate(After)) {
    Depth += Each.nesting();
    Braces += Each.isOneOf("{") - Each.isOneOf("}");
    // It was a parameter's.
    if (Depth < 0)
      return;
    if (Each.isWord() && !Braces)
      Words.push_back(Each);
    DefinesType |=
        !Depth && is_contained({"struct", "class", "union", "enum"}, Each.Text);
    bool EndsBody = Each.isOneOf("}") && !DefinesType &&
                    Index + 1 < After.size() && !After[Index + 1].isOneOf(",");
    if (!Depth && (Each.isOneOf(";") || EndsBody))
      break;
  }
  for (const Token &Each : Words)
    Marks.Skipped.insert({Each.Line, Each.Text});
}

void addSkipped(ArrayRef<Token> Code, size_t At, SourceMarks &Marks) {
  ArrayRef Before = Code.take_front(At), After = Code.drop_front(At + 1);
  // The attribute is spelt out: step out of its three pairs of brackets.
  if (Code[At].Text == SkipText) {
    for (int Depth = 3; Depth && !Before.empty(); Before = Before.drop_back())
      Depth -= Before.back().nesting();
    for (int Depth = 3; Depth && !After.empty(); After = After.drop_front())
      Depth += After.front().nesting();
  }
  if (After.empty())
    return;
  bool StartsAttribute = After.size() > 1 && After[1].isOneOf("[");
  if (After[0].isOneOf(";,={") || (After[0].isOneOf("[") && !StartsAttribute) ||
      (After[0].isOneOf(":") && After.size() > 1 && !After[1].isOneOf(":")))
    addNameBefore(Before, Marks);
  else
    addNamesAfter(After, Marks);
}

void addMarks(ArrayRef<Token> Code, SourceMarks &Marks) {
  struct Block {
    unsigned FirstLine;
    std::optional<ViewMembers> View;
  };
  SmallVector<Block> Open;
  for (auto [At, Each] : enumerate(Code)) {
    if (isSkip(Each, Marks)) {
      addSkipped(Code, At, Marks);
    } else if (Each.isOneOf("{")) {
      Open.push_back({Each.Line, std::nullopt});
    } else if (Open.empty()) {
      continue;
    } else if (Each.Text == ViewMacro && At + 4 < Code.size()) {
      Open.back().View = {Code[At + 2].Text, Code[At + 4].Text};
    } else if (Each.isOneOf("}")) {
      if (Block Closed = Open.pop_back_val(); Closed.View)
        Marks.Views.push_back({*Closed.View, Closed.FirstLine, Each.Line});
    }
  }
}

} // namespace

/// The include path is not known here. A project's own headers are named from
/// the including file's folder or from one above it.
void SourceMarkReader::addIncludedMacros(StringRef Path, StringRef Text,
                                         SourceMarks &Marks) {
  for (StringRef Line : split(Text, '\n')) {
    auto Takes = [&](StringRef Word) {
      return (Line = Line.ltrim()).consume_front(Word);
    };
    if (!Takes("#") || !Takes("include") || !Takes("\""))
      continue;
    for (StringRef Folder = Path;
         !(Folder = sys::path::parent_path(Folder)).empty();) {
      std::string Included = (Folder + "/" + Line.split('"').first).str();
      if (!sys::fs::is_regular_file(Included))
        continue;
      for (StringRef Macro : marksOf(Included).SkipMacros.keys())
        Marks.SkipMacros.insert(Macro);
      break;
    }
  }
}

const SourceMarks &SourceMarkReader::marksOf(StringRef Given) {
  std::string Path = canonicalPath(Given);
  auto [Entry, IsNew] = Files.try_emplace(Path);
  SourceMarks &Marks = Entry->second;
  if (!IsNew)
    return Marks;
  auto File = MemoryBuffer::getFile(Path);
  if (!File)
    return Marks;
  StringRef Text = (*File)->getBuffer();
  addIncludedMacros(Path, Text, Marks);
  auto IsUsed = [&](StringRef Word) { return Text.contains(Word); };
  if (IsUsed(SkipMacro) || IsUsed(SkipText) || IsUsed(ViewMacro) ||
      any_of(Marks.SkipMacros.keys(), IsUsed)) {
    addMarks(tokenize(Text, Marks), Marks);
    Texts.push_back(std::move(*File));
  }
  return Marks;
}

} // namespace lstrace
