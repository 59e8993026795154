// A decoded value. It owns its text, so it outlasts its event.
#ifndef LSTRACE_VALUES_VALUE_H
#define LSTRACE_VALUES_VALUE_H

#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/APSInt.h"
#include "llvm/ADT/StringRef.h"

#include <algorithm>
#include <memory>
#include <vector>

namespace lstrace {

struct Value {
  enum class Form : uint8_t {
    Unknown,
    Null,
    Bool,
    Integer,
    Real,
    Enumerator,
    Address,
    Char,
    String,
    Record,
    Array,
  };
  enum Reason : uint8_t { NotCopied, Unset, Unreadable };
  struct Part;

  Value();
  Value(Form Is, llvm::StringRef Text = "");
  Value(Form Is, llvm::APSInt Number, llvm::StringRef Text = "");
  explicit Value(const llvm::APFloat &Real);
  static Value unknown(Reason Why);
  static Value boolean(bool Truth);
  static Value integer(int64_t Number);

  bool isKnown() const { return Is != Form::Unknown; }
  bool hasParts() const { return Is == Form::Record || Is == Form::Array; }
  bool isText() const { return Is == Form::Char || Is == Form::String; }
  /// Whether `Text` says what a pointer points to, or an object's dynamic type.
  bool hasRemark() const {
    return (Is == Form::Address || Is == Form::Record) && !Text.empty();
  }
  /// Whether it or any part of it is cut.
  bool isTruncated() const;
  /// One of glibc's mutexes, condition variables and their kin, whose members
  /// mean nothing to a user and differ from run to run.
  bool isPthreadObject() const;
  /// An array of which only some elements are known, and not just the first.
  bool isSparse() const;
  llvm::APFloat real() const { return {*Semantics, Number}; }
  /// A Real or an Integer, rounded to that precision.
  llvm::APFloat realAs(const llvm::fltSemantics &Precision) const;
  bool operator==(const Value &Other) const;

  Form Is = Form::Unknown;
  /// For an Unknown.
  Reason Why = NotCopied;
  /// There is more of it than was copied.
  bool IsCut = false;
  /// It is a member of a union.
  bool IsOverlaid = false;
  /// An Array that is a map: each part is a Record of `first` and `second`.
  bool IsKeyed = false;
  /// Of a Bool, Integer, Enumerator or Address; or a Real's bits.
  llvm::APSInt Number;
  const llvm::fltSemantics *Semantics = nullptr;
  /// The program's bytes, which need not be UTF-8; an Enumerator's name; or the
  /// name of what an Address leads to, or a Record is a base of.
  std::string Text;
  std::vector<Part> Parts;
  /// Of a string or container that is cut: its whole length, or 0 if that is
  /// not known; and its last element, or null.
  uint64_t Length = 0;
  std::shared_ptr<const Value> Last;
  /// What an Address led to when it was passed as an argument, or null.
  std::shared_ptr<const Value> Pointee;
  /// All of a `char[N]`'s written bytes, if `Text` leaves out some that are not
  /// 0.
  std::string Raw;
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
inline Value::Value(Form Is, llvm::APSInt Number, llvm::StringRef Text)
    : Is(Is), Number(std::move(Number)), Text(Text) {}
inline Value::Value(const llvm::APFloat &Real)
    : Is(Form::Real), Number(Real.bitcastToAPInt()),
      Semantics(&Real.getSemantics()) {}

inline Value Value::unknown(Reason Why) {
  Value Missing;
  Missing.Why = Why;
  return Missing;
}

inline Value Value::boolean(bool Truth) {
  return {Form::Bool, llvm::APSInt::getUnsigned(Truth)};
}

inline Value Value::integer(int64_t Number) {
  return {Form::Integer, llvm::APSInt::get(Number)};
}

inline llvm::APFloat Value::realAs(const llvm::fltSemantics &Precision) const {
  llvm::APFloat Real = Is == Form::Real ? real() : llvm::APFloat(Precision);
  bool IsRounded = false;
  if (Is == Form::Real)
    Real.convert(Precision, llvm::APFloat::rmNearestTiesToEven, &IsRounded);
  else
    Real.convertFromAPInt(Number, Number.isSigned(),
                          llvm::APFloat::rmNearestTiesToEven);
  return Real;
}

inline bool Value::isTruncated() const {
  return IsCut || std::ranges::any_of(Parts, [](const Part &Each) {
           return Each.Held.isTruncated();
         });
}

inline bool Value::isPthreadObject() const {
  return Parts.size() >= 2 && Parts.back().Name == "__align" &&
         Parts.end()[-2].Name == "__size";
}

inline bool Value::isSparse() const {
  return Is == Form::Array && !Parts.empty() &&
         Parts.back().Index + 1 != std::ssize(Parts);
}

inline bool Value::operator==(const Value &Other) const {
  return Is == Other.Is && Why == Other.Why && IsCut == Other.IsCut &&
         llvm::APSInt::isSameValue(Number, Other.Number) &&
         Text == Other.Text && Parts == Other.Parts && Length == Other.Length &&
         (Last && Other.Last ? *Last == *Other.Last : Last == Other.Last) &&
         Raw == Other.Raw;
}

} // namespace lstrace

#endif
