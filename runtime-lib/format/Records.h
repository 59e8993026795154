// The records in a chunk. Each starts with a 32-bit header, is a multiple of
// four bytes long, and has no padding between its fields.
#ifndef LSTRACE_FORMAT_RECORDS_H
#define LSTRACE_FORMAT_RECORDS_H

#include "format/Layout.h"

namespace lstrace::format {

/// A header is `id << 8 | size / 4`. The size includes the header.
constexpr uint32_t recordHeader(uint32_t Id, uint32_t Size) {
  return Id << 8 | Size / 4;
}
constexpr uint32_t recordId(uint32_t Header) { return Header >> 8; }
constexpr uint32_t recordSize(uint32_t Header) { return (Header & 0xff) * 4; }

/// Ids from FirstRunId on are runs, which a table describes:
///
///     header | caller's token, if it has a linked entry | fields | ticks?
///
/// The ticks are there if the record is 8 bytes longer than its Run::Size.
inline constexpr uint32_t FirstRunId = 32;
inline constexpr uint32_t RunIdLimit = 1 << 23;

/// The records that the runtime writes by itself.
enum class Builtin : uint32_t {
  Value = 1,  ///< Piece. Starts a capture with an object's own bytes.
  More,       ///< Piece. Continues the capture's last piece.
  Contents,   ///< PlacedPiece. The memory at address `Where`.
  Difference, ///< PlacedPiece. Old bytes XOR new, from offset `Where`.
  Switch,     ///< Departure. `Call` runs again, and the others stay open.
  Land,       ///< Departure. `Call` runs again; its callees were unwound.
  Vfork,      ///< VforkReturn.
  ThreadEnd,  ///< Moment.
  Pause,      ///< Moment.
  Unpause,    ///< Transfer. `Call` is the innermost linked call now.
  Mark,       ///< Moment. Takes a capture: the label.
  Unnamed,    ///< Stands for a run whose table could not be written.
  Flow,       ///< FlowNode, in Flow.h.
  Repeat,     ///< Repetition. Stands for a Value record.
  Output,     ///< OutputRecord, in Evidence.h.
  Evidence,   ///< EvidenceRecord.
};

/// Followed by `Length` bytes, then padding.
struct [[gnu::packed]] Piece {
  uint32_t Header;
  uint16_t Length;
  /// The memory after these bytes was wanted too, but could not be read.
  uint16_t EndsUnreadable;
};

struct [[gnu::packed]] PlacedPiece {
  Piece Bytes;
  uint64_t Where;
};

struct [[gnu::packed]] Repetition {
  uint32_t Header;
  /// Of an earlier record, in the same chunk.
  uint32_t Offset;
};

struct [[gnu::packed]] Moment {
  uint32_t Header;
  uint64_t Ticks;
};

struct [[gnu::packed]] Transfer {
  Moment When;
  Token Call;
};

/// In format 1, a Switch or a Land is a mere Transfer.
struct [[gnu::packed]] Departure {
  Transfer To;
  Token From;
};

/// vfork() has returned into `Call`. The child borrows its parent's thread.
struct [[gnu::packed]] VforkReturn {
  Transfer Into;
  /// The id of the process that runs from here on.
  uint32_t Process;
};

/// The start of the record of a run that enters a linked call.
struct [[gnu::packed]] EnterRecord {
  uint32_t Header;
  Token Caller;
};

/// An entry between a chunk's header and its `Kept`: the token of an open call,
/// then a copy of the record that entered it.
struct [[gnu::packed]] RestatedCall {
  Token Call;
  uint32_t Header;
  Token Caller;
};

/// An entry between a chunk's `Kept` and its `Start`: a copy of the last record
/// of a run that wrote the variables of a restated call. A call's entries are
/// in order, and no run that has written since the first of them is missing.
struct [[gnu::packed]] KeptRecord {
  /// 0 for the start of a capture whose record is in this chunk, or UnusedRoom.
  Token Call;
  /// Of what follows: the pieces that preceded the record, and the record.
  uint32_t Size;
  /// It is the record that entered `Call`.
  uint16_t IsEntry;
  /// Earlier records of its run were left out.
  uint16_t IsRepeat;
};

/// A kept record of this call holds nothing. No call has this token.
inline constexpr Token UnusedRoom = ~Token{0};

/// An object's bytes past this many are neither copied nor compared.
inline constexpr uint32_t MaxValueSize = 1024;
/// Fills a variable until the program writes it. No bool, UTF-8 text or
/// pointer is made of it.
inline constexpr uint8_t UnsetByte = 0xc1;

} // namespace lstrace::format

#endif
