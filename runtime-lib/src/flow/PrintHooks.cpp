// Follows printf and its kin by conversion. After the call, the format is read
// again: its plain text is a copy of the format, that of `%s` is a copy of the
// string, and that of any other conversion comes from its argument. To learn
// where each begins, snprintf measures the conversions one at a time.
#include "Text.h"
#include "flow/Characters.h"
#include "flow/Output.h"
#include "flow/Scratch.h"
#include "flow/Variadics.h"
#include "format/LibraryHooks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <wchar.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// The arguments past this many come from outside.
constexpr size_t MostArguments = 64;
constexpr size_t NoArgument = SIZE_MAX;

/// One `%...` of a format.
struct Conversion {
  /// A width or a precision.
  struct Amount {
    /// -1 if it is not written as a number.
    int Number = -1;
    size_t Argument = NoArgument;
  };

  TextBuffer<12> Flags;
  Amount Width, Precision;
  TextBuffer<4> Length;
  char Letter = 0;
  size_t Argument = NoArgument;

  bool isReal() const { return isOneOf(toLower(Letter), "aefg"); }
  bool isLongReal() const {
    return isReal() && (Length.text() == "L" || Length.text() == "ll");
  }
  bool isWide() const { return Letter == 'S' || Length.text() == "l"; }
  /// In bytes.
  size_t argumentSize() const {
    if (isReal())
      return isLongReal() ? sizeof(long double) : sizeof(double);
    bool IsLong = Length.text().Size && *Length.terminated() != 'h';
    return isOneOf(Letter, "sSpn") || (IsLong && Letter != 'c') ? sizeof(long)
                                                                : sizeof(int);
  }
};

class FormatReader {
public:
  explicit FormatReader(Characters Format) : Format(Format) {}

  /// Passes over plain text, and returns its length.
  size_t skipText() {
    size_t Start = Index;
    while (Format[Index] && Format[Index] != '%')
      ++Index;
    return Index - Start;
  }

  /// Returns false at the format's end.
  bool read(Conversion &Next) {
    if (!Format[Index])
      return false;
    ++Index;
    size_t Position = readPosition();
    while (isOneOf(Format[Index], "-+ #0'I"))
      Next.Flags << char(Format[Index++]);
    Next.Width = readAmount();
    if (Format[Index] == '.') {
      ++Index;
      Next.Precision = readAmount();
      Next.Precision.Number = max(Next.Precision.Number, 0);
    }
    while (isOneOf(Format[Index], "hlLqjzZt"))
      Next.Length << char(Format[Index++]);
    Next.Letter = char(Format[Index]);
    Index += Next.Letter != 0;
    if (Next.Letter && !isOneOf(Next.Letter, "%m"))
      Next.Argument = Position == NoArgument ? Unused++ : Position;
    return true;
  }

  size_t Index = 0;

private:
  int readNumber() {
    int Number = isDigit(Format[Index]) ? 0 : -1;
    while (isDigit(Format[Index]))
      Number = int(10U * Number + Format[Index++] - '0');
    return Number;
  }
  /// For `2$`.
  size_t readPosition() {
    size_t Start = Index;
    if (int Number = readNumber(); Number > 0 && Format[Index++] == '$')
      return Number - 1;
    Index = Start;
    return NoArgument;
  }
  Conversion::Amount readAmount() {
    if (Format[Index] != '*')
      return {readNumber()};
    ++Index;
    size_t Position = readPosition();
    return {-1, Position == NoArgument ? Unused++ : Position};
  }

  Characters Format;
  size_t Unused = 0;
};

/// Labels the text that a format has made.
class Formatter {
public:
  /// Only the first `Capacity` characters of `Out` are there.
  Formatter(Characters Out, size_t Capacity, Characters Format,
            Label FormatLabel)
      : Out(Out), Capacity(Capacity), Format(Format), FormatLabel(FormatLabel) {
  }

  /// Returns false unless the parts add up to `Length` characters.
  bool label(const void *List, size_t Length) {
    if (!findArguments(*static_cast<const ArgumentList *>(List)))
      return false;
    for (FormatReader Reader(Format);;) {
      const void *Plain = Format.at(Reader.Index);
      copy(Plain, Reader.skipText(), FormatLabel);
      Conversion Next;
      if (!Reader.read(Next))
        return Done == Length;
      labelConversion(Next);
    }
  }

private:
  bool findArguments(ArgumentList List) {
    uint8_t Sizes[MostArguments];
    uint64_t Reals = 0;
    size_t Count = 0;
    auto Note = [&](size_t Argument, size_t Size, bool IsReal) {
      if (Argument >= MostArguments)
        return Argument == NoArgument;
      while (Count <= Argument)
        Sizes[Count++] = sizeof(int);
      Sizes[Argument] = Size;
      Reals |= uint64_t{IsReal} << Argument;
      return true;
    };
    for (FormatReader Reader(Format);;) {
      Reader.skipText();
      Conversion Next;
      if (!Reader.read(Next))
        break;
      // A program may register conversions of its own.
      if (!isOneOf(Next.Letter, "diouxXbBeEfFgGaAcCsSpnm%") ||
          !Note(Next.Width.Argument, sizeof(int), false) ||
          !Note(Next.Precision.Argument, sizeof(int), false) ||
          !Note(Next.Argument, Next.argumentSize(), Next.isReal()))
        return false;
    }
    for (size_t Index = 0; Index < Count; ++Index) {
      ArgumentClass Real = Sizes[Index] > sizeof(double)
                               ? ArgumentClass::LongDouble
                               : ArgumentClass::Float;
      Places[Index] = List.next(
          Reals >> Index & 1 ? Real : ArgumentClass::Integer, Sizes[Index]);
    }
    return true;
  }

  template <typename T> T argument(size_t Index) const {
    return Index == NoArgument ? T() : load<T>(bytesAt(Places[Index]));
  }
  const void *pointer(size_t Index) const {
    return bytesAt(argument<uintptr_t>(Index));
  }
  void addArgument(Join &To, size_t Index, size_t Size) const {
    // The rest of an x87 number is padding.
    constexpr size_t X87Bytes = 10;
    if (Index != NoArgument)
      To.addMemory(bytesAt(Places[Index]), min(Size, X87Bytes), ConstantLabel);
  }
  int valueOf(Conversion::Amount Given, int Default) const {
    if (Given.Argument != NoArgument)
      return argument<int>(Given.Argument);
    return Given.Number < 0 ? Default : Given.Number;
  }

  size_t measure(const Conversion &Next, int Width, int Precision) const {
    TextBuffer<24> Single;
    Single << '%' << Next.Flags.text() << "*.*" << Next.Length.text()
           << Next.Letter;
    auto With = [&](auto Value) {
      return max(0, snprintf(nullptr, 0, Single.terminated(), Width, Precision,
                             Value));
    };
    if (Next.isLongReal())
      return With(argument<long double>(Next.Argument));
    return Next.isReal() ? With(argument<double>(Next.Argument))
                         : With(argument<long>(Next.Argument));
  }

  void labelConversion(const Conversion &Next) {
    if (Next.Letter == '%')
      return fill(1, ConstantLabel);
    if (Next.Letter == 'n')
      return LSTRACE_HOOK(flow_forget)(pointer(Next.Argument),
                                       integerSize(Next.Length.text()));
    int Width = valueOf(Next.Width, 0), Precision = valueOf(Next.Precision, -1);
    Join From;
    addArgument(From, Next.Width.Argument, sizeof(int));
    const void *String =
        toLower(Next.Letter) == 's' ? pointer(Next.Argument) : nullptr;
    size_t Unit = Next.isWide() ? sizeof(wchar_t) : 1;
    if (!String) {
      addArgument(From, Next.Precision.Argument, sizeof(int));
      addArgument(From, Next.Argument, Next.argumentSize());
      Label Value = Next.Letter == 'm' ? OutsideLabel : From.finish();
      return fill(measure(Next, Width, Precision), Value);
    }
    size_t Length =
        Characters(String, Unit).length(Precision < 0 ? SIZE_MAX : Precision);
    Spans Pointer;
    Pointer.read(Places[Next.Argument], sizeof String,
                 bytesAt(Places[Next.Argument]));
    if (Unit != Out.Unit) {
      From.addMemory(String, Length * Unit, Pointer.join());
      return fill(measure(Next, Width, Precision), From.finish());
    }
    size_t Padding = max<size_t>(Width < 0 ? -Width : Width, Length) - Length;
    bool PadsAfter = Width < 0 || isOneOf('-', Next.Flags.terminated());
    fill(PadsAfter ? 0 : Padding, From.finish());
    copy(String, Length, Pointer.join());
    fill(PadsAfter ? Padding : 0, From.finish());
  }

  /// How many bytes of the next `Length` characters are in `Out`.
  size_t room(size_t Length) const {
    return min(Length, Capacity - min(Capacity, Done)) * Out.Unit;
  }
  void copy(const void *From, size_t Length, Label Pointer) {
    copyLabels(addressOf(Out.at(Done)), addressOf(From), room(Length), Pointer);
    Done += Length;
  }
  void fill(size_t Length, Label Value) {
    writeLabels(Out.at(Done), room(Length), Value);
    Done += Length;
  }

  Characters Out;
  size_t Capacity;
  Characters Format;
  Label FormatLabel;
  size_t Done = 0;
  uintptr_t Places[MostArguments];
};

} // namespace

extern "C" {

void LSTRACE_HOOK(flow_format)(Label Origin, const void *To, uint64_t Limit,
                               int64_t Length, uint64_t Unit,
                               const void *Format, Label FormatLabel,
                               const VariadicArgument *Given, void *List, ...) {
  if (!To || !Limit || Length < 0)
    return;
  int Error = errno;
  va_list Own;
  va_start(Own, List);
  if (Given)
    LSTRACE_HOOK(flow_va_start)(&Own, Given);
  Characters Out(To, Unit);
  size_t Written = min<uint64_t>(Length, Limit - 1);
  if (!Formatter(Out, Written, {Format, Unit}, FormatLabel)
           .label(Given ? &Own : List, Length))
    writeLabels(To, Written * Unit, Origin);
  writeLabels(Out.at(Written), Unit, ConstantLabel);
  LSTRACE_HOOK(flow_context)(To, (Written + 1) * Unit);
  va_end(Own);
  errno = Error;
}

void LSTRACE_HOOK(flow_print)(Label Origin, int32_t Descriptor, int64_t Length,
                              uint64_t Unit, const void *Format,
                              Label FormatLabel, const VariadicArgument *Given,
                              void *List, ...) {
  size_t Size = (Length + 1) * Unit;
  uint8_t *Text =
      isRecorded(Descriptor) && Length > 0 ? Scratch::take(Size) : nullptr;
  if (!Text)
    return;
  int Error = errno;
  va_list Own, Again;
  va_start(Own, List);
  if (Given)
    LSTRACE_HOOK(flow_va_start)(&Own, Given);
  va_list *Arguments = Given ? &Own : static_cast<va_list *>(List);
  va_copy(Again, *Arguments);
  int Made = Unit == 1
                 ? vsnprintf(reinterpret_cast<char *>(Text), Length + 1,
                             static_cast<const char *>(Format), Again)
                 : vswprintf(reinterpret_cast<wchar_t *>(Text), Length + 1,
                             static_cast<const wchar_t *>(Format), Again);
  Length = min<int64_t>(Length, max(Made, 0));
  if (!Formatter({Text, Unit}, Length, {Format, Unit}, FormatLabel)
           .label(Arguments, Length))
    writeLabels(Text, Length * Unit, Origin);
  recordOutput(Descriptor, {Text, Unit}, Length, ConstantLabel);
  Scratch::giveBack(Text, Size);
  va_end(Again);
  va_end(Own);
  errno = Error;
}
}

} // namespace lstrace::runtime
