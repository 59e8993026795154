// A decoded value. It owns its text, so it outlasts its event.
#ifndef LSTRACE_VALUES_VALUE_H
#define LSTRACE_VALUES_VALUE_H

#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <vector>

namespace lstrace {

struct Value {
  enum class Form : uint8_t {
    Unknown, ///< `Text` says why.
    Null,
    Bool,
    Number,    ///< `Text` is in decimal, with any number of digits.
    NonFinite, ///< "nan", "inf" or "-inf".
    Enumerator,
    Address, ///< "0x...".
    Char,
    String, ///< `Text` is the program's bytes, and need not be UTF-8.
    Record,
    Array,
  };
  struct Part;

  static constexpr llvm::StringLiteral Unset = "unset";
  static constexpr llvm::StringLiteral Unreadable = "unreadable";
  static constexpr llvm::StringLiteral NotCopied = "not copied";

  Value();
  Value(Form Is, llvm::StringRef Text = "");
  static Value unknown(llvm::StringRef Why) { return {Form::Unknown, Why}; }

  bool isKnown() const { return Is != Form::Unknown; }
  bool hasParts() const { return Is == Form::Record || Is == Form::Array; }
  bool isText() const { return Is == Form::Char || Is == Form::String; }
  /// Whether it or any part of it is cut.
  bool isTruncated() const;
  /// An array of which only some elements are known, and not just the first.
  bool isSparse() const;
  bool operator==(const Value &Other) const;

  Form Is = Form::Unknown;
  /// There is more of it than was copied.
  bool IsCut = false;
  /// It is a member of a union.
  bool IsOverlaid = false;
  /// An enumerator's number.
  int64_t Code = 0;
  std::string Text;
  std::vector<Part> Parts;
};

struct Value::Part {
  /// A member has a name, and an element an index.
  llvm::StringRef Name;
  int64_t Index;
  Value Held;

  bool operator==(const Part &) const = default;
};

inline Value::Value() = default;
inline Value::Value(Form Is, llvm::StringRef Text) : Is(Is), Text(Text) {}

inline bool Value::isTruncated() const {
  return IsCut || std::ranges::any_of(Parts, [](const Part &Each) {
           return Each.Held.isTruncated();
         });
}

inline bool Value::isSparse() const {
  return Is == Form::Array && !Parts.empty() &&
         Parts.back().Index + 1 != std::ssize(Parts);
}

inline bool Value::operator==(const Value &Other) const {
  return Is == Other.Is && IsCut == Other.IsCut && Text == Other.Text &&
         Parts == Other.Parts;
}

} // namespace lstrace

#endif
