// The hooks that do to labels what a function without the flag has done to
// memory. passes/flow/KnownFunctions.cpp says which function calls which.
//
// Unless its comment says otherwise, a hook follows the call, and one that
// returns a Label gives that of the call's result. A negative size or a null
// pointer is the result of a call that has failed, and then nothing is done.
// `Unit` is the size of a character. A parameter such as `FromLabel` is the
// label of the pointer `From`: the bytes of a literal come from that.
#ifndef LSTRACE_FORMAT_LIBRARYHOOKS_H
#define LSTRACE_FORMAT_LIBRARYHOOKS_H

#include "format/FlowHooks.h"

namespace lstrace::format {

/// What a function does besides copying characters up to a NUL or a limit.
enum class TextCopy : uint32_t {
  Terminates, ///< strcpy and strndup end the copy with a NUL.
  Pads,       ///< strncpy fills up to the limit with NULs.
  Appends,    ///< strcat.
};

/// How a function finds the byte at which it stops.
enum class Search : uint32_t {
  /// It returns a pointer to that byte, or null after reading to the limit.
  InMemory,
  /// The same, but a NUL ends it too.
  InText,
};

/// As the base of a number that is parsed: it is a floating-point one.
inline constexpr int32_t RealBase = -1;

#pragma GCC visibility push(default)
extern "C" {

// Values from outside. `Origin` is what flow_outside has returned.

/// The label of what the function of that symbol has made.
Label LSTRACE_HOOK(flow_outside)(const char *Symbol, uint32_t IsKnown);
Label LSTRACE_HOOK(flow_outside_at)(const void *Function);
/// For a pointer through which an unknown function may have written. The object
/// there has `Size` bytes. If `Perhaps` is not 0, it may be the first of an
/// array of that many bytes, or of all of its heap block.
void LSTRACE_HOOK(flow_handed)(Label Origin, const void *Address, uint64_t Size,
                               uint64_t Perhaps);
void LSTRACE_HOOK(flow_input)(Label Origin, const void *To, int64_t Size);
void LSTRACE_HOOK(flow_input_text)(Label Origin, const void *To, uint64_t Unit);
/// For getline, whose `Line` and `Capacity` are written too.
void LSTRACE_HOOK(flow_input_line)(Label Origin, const void *Line,
                                   const void *Capacity, int64_t Length);
/// For an array of `iovec`.
void LSTRACE_HOOK(flow_input_parts)(Label Origin, const void *Parts,
                                    int64_t Count, int64_t Size);
/// For a `msghdr`.
void LSTRACE_HOOK(flow_input_message)(Label Origin, const void *Message,
                                      int64_t Size);

// The heap and mappings.

void LSTRACE_HOOK(flow_allocated)(const void *Block, uint64_t Size);
/// Precedes the call.
void LSTRACE_HOOK(flow_freeing)(const void *Block);
void LSTRACE_HOOK(flow_reallocated)(const void *Block, const void *Old,
                                    uint64_t Size);
void LSTRACE_HOOK(flow_remapped)(const void *New, uint64_t Size,
                                 const void *Old, uint64_t OldSize);
void LSTRACE_HOOK(flow_advised)(const void *Address, uint64_t Size,
                                int32_t Advice);

// Text and arrays. A `Limit` counts characters.

/// Makes each byte of the memory come from a value of `ValueSize` bytes.
void LSTRACE_HOOK(flow_fill)(const void *To, int64_t Size, Label Value,
                             uint64_t ValueSize);
/// Makes each byte of the memory come from all the bytes at `From`.
void LSTRACE_HOOK(flow_convert)(const void *To, int64_t Size, const void *From,
                                Label FromLabel, int64_t FromSize);
void LSTRACE_HOOK(flow_copy_text)(const void *To, const void *From,
                                  Label FromLabel, uint64_t Limit,
                                  TextCopy Kind, uint64_t Unit);
/// For memccpy, which has returned `End`.
void LSTRACE_HOOK(flow_copy_until)(const void *To, const void *From,
                                   Label FromLabel, uint64_t Size,
                                   const void *End);
/// For a value that is computed from all of those bytes.
Label LSTRACE_HOOK(flow_digest)(const void *From, Label FromLabel,
                                int64_t Size);
/// A length comes from the character that ended it.
Label LSTRACE_HOOK(flow_length)(const void *From, Label FromLabel,
                                uint64_t Length, uint64_t Limit, uint64_t Unit);
/// The pointer `Found` comes from the pointer `From`, from the character there,
/// and from `Sought`. If it is null, it comes from all that was searched.
Label LSTRACE_HOOK(flow_search)(const void *From, Label FromLabel,
                                uint64_t Limit, Label Sought, const void *Found,
                                Search Kind, uint64_t Unit);
/// An order comes from the first characters that differ, or else from all.
Label LSTRACE_HOOK(flow_compare)(const void *Left, Label LeftLabel,
                                 const void *Right, Label RightLabel,
                                 uint64_t Limit, Search Kind,
                                 uint32_t IgnoresCase, uint64_t Unit);
/// For strtol and its kin, which also write `End` unless it is null.
Label LSTRACE_HOOK(flow_parse)(const void *From, Label FromLabel,
                               const void *End, int32_t Base, uint64_t Unit);
/// These two surround a call that puts an array's elements in another order.
/// The second takes what the first has returned.
const void *LSTRACE_HOOK(flow_sorting)(Label Origin, const void *First,
                                       uint64_t Size);
void LSTRACE_HOOK(flow_sorted)(const void *Before, const void *First,
                               uint64_t Size, uint64_t ElementSize);

// Formats. If the function is variadic, these take its variable arguments too,
// which `Given` describes. Otherwise `List` is a copy of its va_list.

/// For sprintf and its kin, which have written at most `Limit` characters.
void LSTRACE_HOOK(flow_format)(Label Origin, const void *To, uint64_t Limit,
                               int64_t Length, uint64_t Unit,
                               const void *Format, Label FormatLabel,
                               const VariadicArgument *Given, void *List, ...);
void LSTRACE_HOOK(flow_print)(Label Origin, int32_t Descriptor, int64_t Length,
                              uint64_t Unit, const void *Format,
                              Label FormatLabel, const VariadicArgument *Given,
                              void *List, ...);
/// `From` is the text of sscanf, and null for a stream.
void LSTRACE_HOOK(flow_scan)(Label Origin, const void *From, int64_t Assigned,
                             uint64_t Unit, const void *Format,
                             Label FormatLabel, const VariadicArgument *Given,
                             void *List, ...);

// Output. Only the descriptors 1 and 2 are recorded.

/// The descriptor of a FILE, or of the streambuf behind std::cout or std::cerr.
/// Any other has -1.
int32_t LSTRACE_HOOK(flow_file_descriptor)(const void *File);
int32_t LSTRACE_HOOK(flow_stream_descriptor)(const void *Buffer);
void LSTRACE_HOOK(flow_output)(int32_t Descriptor, const void *From,
                               Label FromLabel, int64_t Length, uint64_t Unit);
/// These two do nothing if `Status` is negative.
void LSTRACE_HOOK(flow_output_text)(int32_t Descriptor, const void *From,
                                    Label FromLabel, int32_t Status,
                                    uint32_t AddsNewline, uint64_t Unit);
void LSTRACE_HOOK(flow_output_character)(int32_t Descriptor, int32_t Character,
                                         Label Named, int32_t Status,
                                         uint64_t Unit);
void LSTRACE_HOOK(flow_output_parts)(int32_t Descriptor, const void *Parts,
                                     int64_t Count, int64_t Size);
/// For perror.
void LSTRACE_HOOK(flow_output_error)(Label Origin, const void *Prefix,
                                     Label PrefixLabel);

// What the C++ libraries keep out of their headers.

/// Precedes the call. `Area` is the three pointers of a streambuf's get area.
/// Returns the next character's address.
const void *LSTRACE_HOOK(flow_reading)(const void *Area);
/// Makes a number come from the characters that were read since `Start`.
void LSTRACE_HOOK(flow_read_number)(Label Origin, const void *To, int64_t Size,
                                    const void *Area, const void *Start);
/// Gives text the labels of those characters, of which it is a copy. With a
/// negative `Length`, it ends at a NUL.
void LSTRACE_HOOK(flow_read_text)(Label Origin, const void *To, int64_t Length,
                                  const void *Area, const void *Start);
/// The get area of the buffer of libstdc++'s istream, or null.
const void *LSTRACE_HOOK(flow_get_area)(const void *Stream);
/// The characters of libc++'s std::string.
const void *LSTRACE_HOOK(flow_libcxx_text)(const void *String);
/// For libc++'s `"text" + string`.
void LSTRACE_HOOK(flow_libcxx_sum)(const void *Sum, const void *Left,
                                   Label LeftLabel, const void *Right);
/// Makes the text come from a number, as `to_string` does.
void LSTRACE_HOOK(flow_fill_text)(const void *To, Label Value,
                                  uint64_t ValueSize);
}
#pragma GCC visibility pop

} // namespace lstrace::format

#endif
