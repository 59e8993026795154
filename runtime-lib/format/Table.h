// A translation unit's table: the names, types and sites that its records
// refer to. The plugin writes it, the runtime copies it, the reader parses it.
//
//     XXH3-64 of the rest, little-endian | Symbols | vector<Run>
//
// Numbers and enums are ULEB128. A string or vector is its length, then its
// elements. A struct is its size in bytes, then its fields, in the order of its
// `fields` function. So a field can be added at the end: a reader passes over
// those that it does not know, and gives missing ones their defaults.
#ifndef LSTRACE_FORMAT_TABLE_H
#define LSTRACE_FORMAT_TABLE_H

#include "format/Events.h"
#include "format/Flow.h"
#include "format/Types.h"

#include <string>
#include <tuple>
#include <vector>

namespace lstrace::format {

/// Indices into Symbols' vectors.
using FunctionId = uint32_t;
using VariableId = uint32_t;
using SiteId = uint32_t;

/// Tells whether a line's code is that of a line of another build.
struct LineHash {
  uint32_t Line = 0;
  uint32_t Hash = 0;
  /// How many operators and constants it has.
  uint32_t Operations = 0;

  static auto fields(auto &L) { return std::tie(L.Line, L.Hash, L.Operations); }
};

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
  /// For the body of a framework's test, the name that the framework knows.
  StringId Test = 0;
  /// With flow: each line that has code, in order.
  std::vector<LineHash> Lines = {};

  static auto fields(auto &F) {
    return std::tie(F.Name, F.LinkageName, F.Container, F.File, F.Line,
                    F.IsCoroutine, F.Test, F.Lines);
  }
};

/// The root of a path.
struct Variable {
  /// For a path that starts at a call's result, the callee's. Empty for a write
  /// that has no name: that path starts at the write's address.
  StringId Name = 0;
  TypeId Type = 0;
  bool IsParameter = false;
  /// It is no local of the call, or its stores go through a pointer, `this`, a
  /// reference or a capture. Others can change that memory with no event here.
  bool IsIndirect = false;
  /// Of its declaration. They tell apart variables that share a name.
  uint32_t Line = 0;
  uint32_t Column = 0;
  /// The last line of its scope, or 0 for the function's.
  uint32_t LastLine = 0;
  /// A global, static or thread-local.
  bool IsGlobal = false;

  static auto fields(auto &V) {
    return std::tie(V.Name, V.Type, V.IsParameter, V.IsIndirect, V.Line,
                    V.Column, V.LastLine, V.IsGlobal);
  }
};

/// Each comment gives the text of a step after `x`.
enum class StepKind : uint8_t {
  Member,      ///< `x.Name`, or `x->Name` for a Dereference and then this. Its
               ///< name is that of a format::Member, and so is unique in `x`.
  Base,        ///< `x`: its base class `Name`. As the last step, `(Name &)x`.
  Subscript,   ///< `x[operand]`: an index or a key.
  Dereference, ///< `*x`: of a pointer, smart pointer, iterator or optional.
  Cast,        ///< `(Name *)x`
  AddressOf,   ///< `&x`
  Call,        ///< `x.Name()`, or `x()` with no name.
};

/// Where a Subscript's operand is.
enum class StepSource : uint8_t {
  None,     ///< It is not recorded: `x[...]`.
  Constant, ///< `Operand` has its bits.
  Field,    ///< The store's next field has its bits.
  Earlier,  ///< `Operand` is the site of the call's latest Operand event.
};

struct PathStep {
  StepKind Kind = StepKind::Member;
  StringId Name = 0;
  StepSource Source = StepSource::None;
  uint64_t Operand = 0;
  /// Of a key whose bits are given. With 0, they are a signed index.
  TypeId KeyType = 0;

  static auto fields(auto &S) {
    return std::tie(S.Kind, S.Name, S.Source, S.Operand, S.KeyType);
  }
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
  /// The event's last field is an address.
  SiteHasAddress = 16,
  /// A Store that the callee `Detail` made. If its capture has a Difference,
  /// the path goes on to the smallest part that holds it.
  SiteIsFromElsewhere = 32,
  /// The event's last field is its line, in place of the site's.
  SiteHasLine = 64,
  /// A Store that shows a reference as it is bound, and writes nothing.
  SiteIsBinding = 128,
  /// With SiteMayBeUnset: so was a part of one byte that holds UnsetByte alone.
  SiteHasUnstoredBytes = 256,
};

/// A place in the source that makes an event.
struct Site {
  EventKind Kind = EventKind::Enter;
  uint32_t Flags = 0;
  FunctionId Function = 0;
  StringId File = 0;
  uint32_t Line = 0;
  VariableId Variable = 0;
  /// A Store's path, from its variable on.
  std::vector<PathStep> Steps = {};
  /// Of the value. Its name is the type as the source spells it.
  TypeId Type = 0;
  /// For a change, the callee. With HasException, the type. May be empty.
  StringId Detail = 0;
  /// With flow, 1 + its index in Symbols::Regions. Otherwise 0.
  uint32_t Region = 0;
  /// The values for which a Branch has a way of their own. A test of a truth
  /// has just 1.
  std::vector<uint64_t> Cases = {};
  /// For a Store to a bit-field: its bits, from the byte at the store's
  /// address.
  uint32_t FirstBit = 0;
  uint32_t Bits = 0;

  static auto fields(auto &S) {
    return std::tie(S.Kind, S.Flags, S.Function, S.File, S.Line, S.Variable,
                    S.Steps, S.Type, S.Detail, S.Region, S.Cases, S.FirstBit,
                    S.Bits);
  }
};

/// One way out of a test.
struct Guard {
  SiteId Test = 0;
  /// 1 + the index of the value in the test's `Cases`, or 0 for all others.
  uint32_t Way = 0;

  static auto fields(auto &G) { return std::tie(G.Test, G.Way); }
};

/// The statements of a function that the same tests govern. Its sites say what
/// those statements write and call.
struct Region {
  FunctionId Function = 0;
  /// Any of these makes it run. A handler has none.
  std::vector<Guard> Guards = {};
  bool RunsOnEntry = false;
  /// Sorted, and in the function's file. Some may have no site.
  std::vector<uint32_t> Lines = {};

  static auto fields(auto &R) {
    return std::tie(R.Function, R.Guards, R.RunsOnEntry, R.Lines);
  }
};

/// A source file as the compiler read it.
struct SourceFile {
  /// As in a Site.
  StringId Name = 0;
  /// In lower-case hex: an MD5, SHA-1 or SHA-256, by its length. May be empty.
  StringId Checksum = 0;

  static auto fields(auto &F) { return std::tie(F.Name, F.Checksum); }
};

struct Symbols {
  /// Where the compiler ran.
  StringId Directory = 0;
  std::vector<std::string> Strings;
  std::vector<Type> Types;
  std::vector<Function> Functions;
  std::vector<Variable> Variables;
  std::vector<Site> Sites;
  std::vector<SourceFile> Files;
  std::vector<Region> Regions;

  static auto fields(auto &S) {
    return std::tie(S.Directory, S.Strings, S.Types, S.Functions, S.Variables,
                    S.Sites, S.Files, S.Regions);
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

enum class LabelPlace : uint8_t {
  Constant, ///< `Operand` is the label.
  Record,   ///< `Operand` is its offset in the record.
  Sibling,  ///< `Operand` is the index of an earlier node of the run.
};

/// A FlowSource whose label is kept elsewhere.
struct RunNodeSource {
  LabelPlace Place = LabelPlace::Constant;
  uint32_t Operand = 0;
  /// From the byte that the label names.
  uint32_t FirstBit = 0;
  uint32_t Bits = 0;
  SourceRole Role = SourceRole::Data;

  static auto fields(auto &S) {
    return std::tie(S.Place, S.Operand, S.FirstBit, S.Bits, S.Role);
  }
};

struct RunNode {
  /// The bits of a FlowTag.
  uint32_t Tag = 0;
  std::vector<RunNodeSource> Sources;

  static auto fields(auto &N) { return std::tie(N.Tag, N.Sources); }
};

/// Events that share one record. If one of them enters or resumes a linked
/// call, no other enters, resumes or leaves one.
struct Run {
  /// Of the record, without ticks.
  uint32_t Size = 0;
  std::vector<RunEvent> Events;
  /// Flow nodes, in place of events. Node N has the label of the record's word
  /// N, so the record may end in words that mean nothing.
  std::vector<RunNode> Nodes = {};

  static auto fields(auto &R) { return std::tie(R.Size, R.Events, R.Nodes); }
};

} // namespace lstrace::format

#endif
