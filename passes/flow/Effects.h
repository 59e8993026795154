// What a library function can do to labels. FunctionTable.cpp combines these
// effects, each of which takes the indices of the function's arguments.
#ifndef LSTRACE_PASSES_FLOW_EFFECTS_H
#define LSTRACE_PASSES_FLOW_EFFECTS_H

#include "flow/LibraryCall.h"

#define FLOW_HOOK(Name) LSTRACE_DECLARED(flow_##Name)

namespace lstrace::effects {

using format::Search, format::TextCopy, llvm::Value;
using Effect = std::function<void(LibraryCall &)>;

constexpr int Result = LibraryCall::Result;
/// For a limit or another argument that the function lacks.
constexpr int None = -2;
constexpr int64_t NoLimit = INT64_MAX / sizeof(wchar_t);

Effect returns(std::vector<int> From);

/// The result comes from all the numbers that the function is given, and so
/// does what each of its pointers leads to, of the size in `Written`. A size of
/// 0 is that of the first argument.
Effect computes(unsigned Written = 0);

/// The function fills these objects from outside.
Effect writes(std::vector<int> Objects);

/// `Size` and `Times` give the size of the block.
Effect allocates(int Size, int Times = None);
Effect reallocates(int Times = None);

/// The result counts the bytes that came in, or the items of `ItemSize`.
Effect readsInto(int To, int Limit, int ItemSize = None);
Effect readsTextInto(int To);

/// `From` is a pointer, or the character of a fill.
Effect copies(int To, int From, int Length);
Effect copiesText(int To, int From, TextCopy Kind, int Limit = None);

/// For strlcpy and strlcat, whose limit counts the NUL.
Effect copiesWithin(TextCopy Kind);
Effect measures(int Limit = None);

/// `Sought` is a character, or None for a pattern or a set of them.
Effect searches(Search Kind, int Sought, int Limit = None);
Effect compares(Search Kind, int Limit = None, bool IgnoresCase = false);

/// `Base` is an argument's index if `HasBase`, and else the base itself.
Effect parses(int End, int Base, bool HasBase = false);
void sorts(LibraryCall &C, Value *Size, LibraryCall::Operand ElementSize);

/// For libc++'s sort of a range of numbers.
Effect sortsRange(unsigned ElementSize);
Effect formats(int Limit = None);
Effect scans(int From = None);

/// Finds the descriptor that a call prints to.
using Target = std::function<LibraryCall::Operand(LibraryCall &)>;
LibraryCall::Operand toStdout(LibraryCall &);
LibraryCall::Operand toDescriptor(LibraryCall &C);
LibraryCall::Operand toStreambuf(LibraryCall &C);
Target toFile(int File);
Effect printsFormat(const Target &To);

/// The result counts the bytes that went out, or the items of `ItemSize`.
Effect printsBytes(const Target &To, int From, int ItemSize = None);
Effect printsText(const Target &To, bool AddsNewline);
Effect printsCharacter(const Target &To, int Character);

/// For libstdc++'s extraction of a line or a word.
Effect extractsText(bool IsString);

/// For num_get::get, whose first iterator starts with a pointer to the buffer.
Effect extractsNumber(unsigned GetAreaOffset);

/// The pointer in a to_chars_result or a from_chars_result.
Value *endOfChars(LibraryCall &C);
Value *libcxxText(LibraryCall &C, int String);

/// The text of a standard exception follows its vtable pointer.
Effect keepsMessage(const std::function<Value *(LibraryCall &)> &Text);

} // namespace lstrace::effects

#endif
