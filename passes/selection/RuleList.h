// The rules of --lstrace-list files, in the syntax of Clang's ignore lists.
// SpecialCaseList would accept a misspelt prefix, cut `operator==` at its `=`,
// and not say which rules went unused.
#ifndef LSTRACE_PASSES_SELECTION_RULELIST_H
#define LSTRACE_PASSES_SELECTION_RULELIST_H

#include "llvm/ADT/FunctionExtras.h"
#include "llvm/Support/Error.h"

#include <deque>

namespace lstrace {

class RuleList {
public:
  enum class Subject : uint8_t { Function, Source, MainFile, Global, Type };
  /// A later one outranks an earlier one.
  enum class Verdict : uint8_t { None, Select, Hot, Skip };

  /// What `type:NAME=view,POINTER,LENGTH` says, or the same with `=container`.
  struct View {
    std::string Pointer, Length;
    /// As "file:line: rule".
    std::string Origin;
    bool OwnsElements = false;
  };

  /// An error names the file and the line.
  llvm::Error read(llvm::StringRef Path);

  /// What the rules say of something that goes by all of these names.
  Verdict match(Subject Kind, llvm::ArrayRef<std::string> Names);
  /// The last rule that makes such a class a view, or null.
  const View *viewOf(llvm::ArrayRef<std::string> Names);

  bool empty() const { return Rules.empty(); }
  /// As "file:line: rule".
  std::vector<std::string> unusedRules() const;

private:
  using Pattern = llvm::unique_function<bool(llvm::StringRef) const>;

  struct Rule {
    Subject Kind;
    Verdict Says = Verdict::Select;
    Pattern Matches = {};
    /// Every rule has its origin. Only a view's has the names.
    View Details = {};
    bool IsUsed = false;

    bool fits(Subject Wanted, llvm::ArrayRef<std::string> Names);
  };

  llvm::Expected<Pattern> parsePattern(llvm::StringRef Text, bool IsRegex);
  static llvm::Error takeCategory(llvm::StringRef &Text, Rule &Into);
  llvm::Error addRule(llvm::StringRef Line, bool IsRegex, std::string Origin);

  /// The globs point into these.
  std::deque<std::string> Texts;
  std::vector<Rule> Rules;
};

} // namespace lstrace

#endif
