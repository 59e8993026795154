// Follows scanf and its kin by conversion. Only the targets that the call has
// assigned get new labels. For sscanf, each conversion is then run again with
// its assignment suppressed, which tells what part of the text it has read.
#include "Text.h"
#include "flow/Characters.h"
#include "flow/Variadics.h"
#include "format/LibraryHooks.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>

using namespace lstrace::format;

namespace lstrace::runtime {
namespace {

/// One `%...` of a format, with the plain text before it.
struct Directive {
  /// The same for sscanf, but it assigns only where its field starts and ends.
  TextBuffer<128> Probe;
  /// Of its argument, from 1; or 0 for the next.
  size_t Position = 0;
  size_t Width = 0;
  bool Assigns = true, Allocates = false;
  TextBuffer<4> Length;
  char Letter = 0;

  bool isText() const { return isOneOf(toLower(Letter), "sc["); }
  size_t unit() const {
    return isOneOf(Letter, "SC") || Length.text() == "l" ? sizeof(wchar_t) : 1;
  }
  size_t numberSize() const {
    Text Size = Length.text();
    if (isOneOf(toLower(Letter), "aefg"))
      return !Size.Size    ? sizeof(float)
             : Size == "l" ? sizeof(double)
                           : sizeof(long double);
    return Letter == 'p' ? sizeof(void *) : integerSize(Size);
  }
};

/// Returns false at the format's end.
bool readDirective(Characters Format, size_t &Index, Directive &Next) {
  auto Keep = [&] { Next.Probe << char(Format[Index++]); };
  for (; Format[Index] != '%' || Format[Index + 1] == '%'; Keep()) {
    if (!Format[Index])
      return false;
    if (Format[Index] == '%')
      Keep();
  }
  ++Index;
  auto ReadNumber = [&] {
    size_t Number = 0;
    while (isDigit(Format[Index]))
      Number = 10 * Number + Format[Index++] - '0';
    return Number;
  };
  Next.Width = ReadNumber();
  if (Format[Index] == '$') {
    ++Index;
    Next.Position = Next.Width;
    Next.Width = 0;
  }
  while (isOneOf(Format[Index], "*'I"))
    Next.Assigns &= Format[Index++] != '*';
  Next.Width = Next.Width ?: ReadNumber();
  for (; isOneOf(Format[Index], "mhlLqjzt"); ++Index)
    if (Format[Index] == 'm')
      Next.Allocates = true;
    else
      Next.Length << char(Format[Index]);
  Next.Letter = char(Format[Index]);
  if (!Next.Letter)
    return false;
  Next.Probe << (isOneOf(Next.Letter, "cC[n") ? "%n%*" : " %n%*");
  if (Next.Width)
    Next.Probe << uint32_t(Next.Width);
  Keep();
  if (Next.Letter == '[') {
    if (Format[Index] == '^')
      Keep();
    // The set's first character may be a `]`.
    for (size_t First = Index;
         Format[Index] && (Index == First || Format[Index] != ']');)
      Keep();
    if (Format[Index])
      Keep();
  }
  Next.Probe << "%n";
  return true;
}

/// What a directive has read.
struct Field {
  const char *First = nullptr;
  size_t Length = 0;
};

/// Moves `Rest` past the directive. It becomes null if that cannot be done.
Field findField(const char *&Rest, const Directive &Next) {
  int Start = 0, End = -1;
  if (Rest && !Next.Probe.isFull())
    sscanf(Rest, Next.Probe.terminated(), &Start, &End);
  if (End < 0) {
    Rest = nullptr;
    return {};
  }
  Field Found = {Rest + Start, size_t(End - Start)};
  Rest += End;
  return Found;
}

void labelTarget(const Directive &Next, const void *Target, Field Read,
                 Label Origin) {
  if (!Next.isText()) {
    Label Parsed =
        Read.Length
            ? LSTRACE_HOOK(flow_digest)(Read.First, ConstantLabel, Read.Length)
            : Origin;
    return writeLabels(Target, Next.numberSize(), Parsed);
  }
  if (Next.Allocates) {
    writeLabels(Target, sizeof(void *), Origin);
    Target = *static_cast<const void *const *>(Target);
  }
  Characters Text(Target, Next.unit());
  bool IsTerminated = toLower(Next.Letter) != 'c';
  size_t Length = IsTerminated ? Text.length() : max<size_t>(Next.Width, 1);
  writeLabels(Target, (Length + IsTerminated) * Text.Unit, Origin);
  if (Text.Unit == 1 && Read.Length == Length)
    copyLabels(Text.First, addressOf(Read.First), Length);
}

} // namespace

extern "C" void LSTRACE_HOOK(flow_scan)(Label Origin, const void *From,
                                        int64_t Assigned, uint64_t Unit,
                                        const void *Format, Label,
                                        const VariadicArgument *Given,
                                        void *List, ...) {
  int Error = errno;
  va_list Own;
  va_start(Own, List);
  const auto &All = *static_cast<const ArgumentList *>(Given ? &Own : List);
  // A literal has no labels to carry.
  const auto *Rest = Unit == 1 && !Shadow::isReadOnly(addressOf(From))
                         ? static_cast<const char *>(From)
                         : nullptr;
  for (size_t Index = 0, Used = 0; Assigned >= 0;) {
    Directive Next;
    if (!readDirective({Format, Unit}, Index, Next))
      break;
    Field Read = findField(Rest, Next);
    if (!Next.Assigns)
      continue;
    // `%n` is not counted among the assignments.
    if (Next.Letter != 'n' && !Assigned--)
      break;
    ArgumentList Arguments = All;
    uintptr_t Place = 0;
    for (size_t Left = Next.Position ?: ++Used; Left; --Left)
      Place = Arguments.next(ArgumentClass::Integer, sizeof(void *));
    labelTarget(Next, bytesAt(load<uintptr_t>(bytesAt(Place))), Read, Origin);
  }
  va_end(Own);
  errno = Error;
}

} // namespace lstrace::runtime
