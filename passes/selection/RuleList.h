// The rules of --lstrace-list files, in the syntax of Clang's ignore lists.
// SpecialCaseList would accept a misspelt prefix, cut `operator==` at its `=`,
// and not say which rules went unused.
#ifndef LSTRACE_PASSES_SELECTION_RULELIST_H
#define LSTRACE_PASSES_SELECTION_RULELIST_H

#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <deque>

namespace lstrace {

class RuleList {
public:
  enum class Subject : uint8_t { Function, Source, MainFile, Other };
  /// A later one outranks an earlier one.
  enum class Verdict : uint8_t { None, Select, Skip };

  /// An error names the file and the line.
  llvm::Error read(llvm::StringRef Path);

  /// What the rules say of something that goes by all of these names.
  Verdict match(Subject Kind, llvm::ArrayRef<std::string> Names);

  bool empty() const { return Rules.empty(); }
  /// As "file:line: rule".
  std::vector<std::string> unusedRules() const;

private:
  struct Rule {
    Subject Kind;
    Verdict Says;
    llvm::GlobPattern Glob;
    std::string Origin;
    bool IsUsed = false;
  };

  llvm::Error addRule(llvm::StringRef Line, std::string Origin);

  /// The globs point into these.
  std::deque<std::string> Texts;
  std::vector<Rule> Rules;
};

} // namespace lstrace

#endif
