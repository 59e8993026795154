// A translation unit's table: the names, types and sites that its records
// refer to. The plugin writes it, the runtime copies it, the reader parses it.
//
//     XXH3-64 of the rest, little-endian | Symbols | vector<Run>
//
// Numbers and enums are ULEB128. A string or vector is its length, then its
// elements. A struct is its fields, in the order of its `fields` function.
#ifndef LSTRACE_FORMAT_TABLE_H
#define LSTRACE_FORMAT_TABLE_H

#include "format/Types.h"

#include <string>
#include <tuple>
#include <vector>

namespace lstrace::format {

/// Indices into Symbols' vectors.
using FunctionId = uint32_t;
using VariableId = uint32_t;
using SiteId = uint32_t;

struct Function {
  /// Qualified, without parameters or template arguments.
  StringId Name = 0;
  StringId LinkageName = 0;
  /// For a lambda, the name of the function that it is written in.
  StringId Container = 0;
  /// As the compiler was given it. If relative, then to Symbols::Directory.
  StringId File = 0;
  uint32_t Line = 0;
  bool IsCoroutine = false;

  static auto fields(auto &F) {
    return std::tie(F.Name, F.LinkageName, F.Container, F.File, F.Line,
                    F.IsCoroutine);
  }
};

struct Variable {
  StringId Name = 0;
  TypeId Type = 0;
  bool IsParameter = false;
  /// Its stores go through a pointer, `this`, a reference or a capture, so
  /// others can change that memory with no event in this call.
  bool IsIndirect = false;
  /// Of its declaration. It tells apart variables that share a name.
  uint32_t Line = 0;

  static auto fields(auto &V) {
    return std::tie(V.Name, V.Type, V.IsParameter, V.IsIndirect, V.Line);
  }
};

/// Each comment lists the event's fields. A "value" is the object's bytes, 8
/// to a field; or, if the event is Captured, the object's whole size. "hop"
/// counts a coroutine's resumptions, from 1.
enum class SiteKind : uint8_t {
  Enter,   ///< Nothing; for a coroutine, instance.
  Return,  ///< value, or nothing.
  Unwind,  ///< Nothing.
  Store,   ///< value, then an index for each "[]" in `Path`.
  Change,  ///< size, VariableId; then new and old bits, unless Captured.
  Alias,   ///< offset, VariableId: the target of `Variable`, of `Type`.
  Throw,   ///< Nothing if `Detail` is the type; else a value: its mangling.
  Catch,   ///< As Throw.
  Suspend, ///< Nothing.
  Resume,  ///< instance, hop.
  Destroy, ///< instance, hop.
};

enum SiteFlags : uint32_t {
  /// A parameter's value on entry.
  SiteIsArgument = 1,
  /// Parts that hold UnsetByte were never written.
  SiteMayBeUnset = 2,
  /// The value is a `const char *`, and Contents has the text with its NUL.
  SiteHasText = 4,
  /// The value is volatile or has no known layout, so it was not read.
  SiteNotCopied = 8,
};

/// A place in the source that makes an event.
struct Site {
  SiteKind Kind = SiteKind::Enter;
  uint32_t Flags = 0;
  FunctionId Function = 0;
  StringId File = 0;
  uint32_t Line = 0;
  /// For Store and Alias.
  VariableId Variable = 0;
  StringId Path = 0;
  /// Of the value. Its name is the type as the source spells it.
  TypeId Type = 0;
  /// For Change, the callee. For Throw and Catch, the type. May be empty.
  StringId Detail = 0;

  static auto fields(auto &S) {
    return std::tie(S.Kind, S.Flags, S.Function, S.File, S.Line, S.Variable,
                    S.Path, S.Type, S.Detail);
  }
};

struct Symbols {
  /// Where the compiler ran.
  StringId Directory = 0;
  std::vector<std::string> Strings;
  std::vector<Type> Types;
  std::vector<Function> Functions;
  std::vector<Variable> Variables;
  std::vector<Site> Sites;

  static auto fields(auto &S) {
    return std::tie(S.Directory, S.Strings, S.Types, S.Functions, S.Variables,
                    S.Sites);
  }
};

enum class FieldEncoding : uint8_t { Constant, Unsigned32, Signed32, Word64 };

/// One 64-bit operand of an event.
struct Field {
  FieldEncoding Encoding = FieldEncoding::Constant;
  /// The constant, or else addend() << 32 | offset().
  uint64_t Value = 0;

  static Field at(FieldEncoding Encoding, uint32_t Offset, int32_t Addend) {
    return {Encoding, uint64_t(Addend) << 32 | Offset};
  }
  /// From the start of the record.
  uint32_t offset() const { return uint32_t(Value); }
  /// Is added to the number there, before that is extended to 64 bits.
  int32_t addend() const { return int32_t(Value >> 32); }

  static auto fields(auto &F) { return std::tie(F.Encoding, F.Value); }
};

enum EventFlags : uint32_t {
  /// The event's call has a token. A call that has none holds no loop and no
  /// linked call, so it is over within a few records.
  EventIsLinked = 1,
  /// The value is in a capture that precedes the record.
  EventIsCaptured = 2,
};

struct RunEvent {
  SiteId Site = 0;
  uint32_t Flags = 0;
  std::vector<Field> Fields;

  static auto fields(auto &E) { return std::tie(E.Site, E.Flags, E.Fields); }
};

/// Events that share one record. If one of them enters or resumes a linked
/// call, no other enters, resumes or leaves one.
struct Run {
  /// Of the record, without ticks.
  uint32_t Size = 0;
  std::vector<RunEvent> Events;

  static auto fields(auto &R) { return std::tie(R.Size, R.Events); }
};

} // namespace lstrace::format

#endif
