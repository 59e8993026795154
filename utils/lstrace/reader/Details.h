// Decodes what an event holds beyond its kind and place.
#ifndef LSTRACE_READER_DETAILS_H
#define LSTRACE_READER_DETAILS_H

#include "reader/Event.h"
#include "values/Value.h"

#include <optional>

namespace lstrace {

struct Store {
  const Variable *Subject = nullptr;
  Path Steps;
  /// Of what the steps lead to.
  const Type *Layout = nullptr;
  Value New;
  /// What a `const char *` points at.
  std::optional<Value> Text;
  /// The small struct that a pointer argument points at, or null.
  std::shared_ptr<const Value> Pointee;
  /// For a change from elsewhere to a scalar: what it held before.
  std::optional<Value> Old;
  /// For a change from elsewhere to several members: their paths.
  std::vector<Path> Changed;
  /// Where it is, unless that is not known or it is a local.
  std::optional<uint64_t> Address;

  /// What a person would call its value.
  const Value &shown() const { return Text && Text->isKnown() ? *Text : New; }
  /// With the Pointee, for text that is about this event and no later moment.
  Value shownAtEvent() const {
    Value Whole = shown();
    Whole.Pointee = Pointee;
    return Whole;
  }
};

/// The variable of a Store or a Change, with nothing decoded.
const Variable &variableOf(const Event &Stored);
/// Of a Store; that of a Change depends on its value.
Path pathOf(const Event &Stored);
/// For a Store or a Change.
Store decodeStore(const Event &Stored);
/// For a Change that is captured: all of its variable.
Value decodeChangedVariable(const Event &Changed);
/// Whether the trace says where the store's target is. It decodes nothing.
bool mayHaveMemory(const Event &Stored);
/// Of a Return, a Branch or a Check.
std::optional<Value> decodeResult(const Event &Returned);
Path aliasTarget(const Event &Bound);
/// For a kind that has an exception. Empty if it is not known.
std::string exceptionType(const Event &Thrown);
std::optional<Value> exceptionMessage(const Event &Thrown);
Value markLabel(const Event &Marked);

} // namespace lstrace

#endif
