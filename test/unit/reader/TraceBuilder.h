// Makes traces that no healthy program would write.
#ifndef LSTRACE_TEST_UNIT_READER_TRACEBUILDER_H
#define LSTRACE_TEST_UNIT_READER_TRACEBUILDER_H

#include "format/Records.h"
#include "format/Table.h"

#include <deque>

namespace lstrace::test {

using format::EventKind;
using format::Token;
using format::TypeId;
using format::TypeKind;
using Lines = std::vector<std::string>;

template <typename T> std::string bytesOf(const T &Object) {
  return {reinterpret_cast<const char *>(&Object), sizeof Object};
}

/// The records go to the chunk that was begun last. Each event is a run of its
/// own, with constant fields. A tick is a nanosecond.
class TraceBuilder {
public:
  static constexpr uint32_t BlockSize = 4096;
  static constexpr TypeId Int = 1, Char = 2, Double = 3;

  TraceBuilder();

  format::StringId string(const std::string &Text);
  TypeId type(const format::Type &Added);
  format::VariableId variable(const std::string &Name, TypeId Type);

  format::ChunkHeader &chunk(uint32_t Thread, uint64_t Index = 0,
                             uint64_t Ticks = 1);
  /// Copies an enter record to the chunk's start, as its innermost call.
  void restate(Token Call);

  /// Functions whose names start with "co" are coroutines. 0 ticks is none.
  Token event(EventKind Kind, const std::string &Function,
              const std::vector<uint64_t> &Fields = {}, uint64_t Ticks = 0);
  Token enter(const std::string &Function, Token Caller = 0);
  void store(const std::string &Function, uint64_t Value);
  /// An event of the function "f", with any site.
  void event(format::Site Where, const std::vector<uint64_t> &Fields,
             uint32_t Flags = 0);
  void piece(format::Builtin Kind, const std::string &Bytes, uint64_t Where = 0,
             bool EndsUnreadable = false);
  void transfer(format::Builtin Kind, Token Call, uint64_t Ticks = 1);
  void append(const std::string &Bytes) { Chunks.back().Records += Bytes; }

  /// The header, the table, then the chunks.
  std::string bytes() const;

  format::FileHeader Header = {};
  format::Symbols Symbols;
  std::vector<format::Run> Runs;

private:
  struct Chunk {
    format::ChunkHeader Header;
    std::string Restated, Records;
  };

  format::FunctionId function(const std::string &Name);
  Token record(const format::Site &Where, const std::vector<uint64_t> &Fields,
               uint32_t Flags, uint64_t Ticks, Token Caller);

  std::deque<Chunk> Chunks;
  std::vector<std::pair<Token, std::string>> Entries;
};

/// A line an event, such as "1: store f#2 7", "1: restated enter f#2" or
/// "1: gap cut", with the thread first. Or else the error.
Lines summarize(const std::string &Trace);
/// The JSON of the last event, from the key on.
std::string lastJson(const std::string &Trace, const std::string &FromKey);
/// Runs the fuzzer's checks, if the trace opens.
void exercise(const std::string &Trace);

} // namespace lstrace::test

#endif
