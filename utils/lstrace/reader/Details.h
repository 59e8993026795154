// Decodes what an event holds beyond its kind and place.
#ifndef LSTRACE_READER_DETAILS_H
#define LSTRACE_READER_DETAILS_H

#include "reader/Event.h"
#include "values/Value.h"

#include <optional>

namespace lstrace {

struct Store {
  const Variable *Subject = nullptr;
  std::string Path;
  llvm::StringRef TypeName;
  Value New;
  /// What a `const char *` argument points at.
  std::optional<Value> Text;
  /// For a change from elsewhere to a scalar: what it held before.
  std::optional<Value> Old;
  /// For a change from elsewhere to several members: their paths.
  std::vector<std::string> Changed;

  /// What a person would call its value.
  const Value &shown() const { return Text && Text->isKnown() ? *Text : New; }
};

/// The variable of a Store or a Change, with nothing decoded.
const Variable &variableOf(const Event &Stored);
/// For a Store or a Change.
Store decodeStore(const Event &Stored);
std::optional<Value> decodeResult(const Event &Returned);
std::string aliasTarget(const Event &Bound);
/// For a Throw or a Catch. Empty if it is not known.
std::string exceptionType(const Event &Thrown);
Value markLabel(const Event &Marked);

} // namespace lstrace

#endif
