#include "Options.h"

#include "Warnings.h"

#include <sys/auxv.h>
#include <unistd.h>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" void *__libc_stack_end;

namespace lstrace::runtime {
namespace {

/// Reads "64M", "64m", "64MB" or "64MiB".
template <typename T>
bool parseBytes(Text Value, uint64_t Least, uint64_t Most, T &Result) {
  uint64_t Number;
  if (!Value.takeNumber(Number))
    return false;
  unsigned Shift = 0;
  for (unsigned Unit = 0; Unit < 3 && Value.Size; ++Unit)
    if ((Value.Data[0] | 0x20) == "kmg"[Unit])
      Shift = 10 * (Unit + 1);
  Value = Value.from(Shift ? 1 : 0);
  if ((Value.Size && !(Value == "B") && !(Value == "iB")) ||
      Number > Most >> Shift || Number << Shift < Least)
    return false;
  Result = Number << Shift;
  return true;
}

template <typename T>
bool parseChoice(Text Value, Text First, Text Second, T &Result) {
  if (!(Value == First) && !(Value == Second))
    return false;
  Result = T(Value == Second);
  return true;
}

struct Option {
  Text Key;
  Text Takes;
  Text Meaning;
  bool (*Parse)(Text Value, Options &Into);
};

constexpr Option AllOptions[] = {
    {"output", "a path",
     "default %e.%p.lstrace; %e is the program, %p its id, %h the host",
     [](Text Value, Options &Into) {
       if (Value.Size)
         Into.Output = Value;
       return Value.Size != 0;
     }},
    {"mode", "ring or all",
     "default ring, the newest events within size; all keeps every event",
     [](Text Value, Options &Into) {
       return parseChoice(Value, "ring", "all", Into.Mode);
     }},
    {"size", "32K to 4G", "default 64M; the ring's size for the whole process",
     [](Text Value, Options &Into) {
       return parseBytes(Value, 32 << 10, uint64_t(4) << 30, Into.Size);
     }},
    {"clock", "calls or coarse",
     "default calls, which times every entry and exit; coarse only orders "
     "threads",
     [](Text Value, Options &Into) {
       return parseChoice(Value, "calls", "coarse", Into.Clock);
     }},
    {"contents", "0 to 1M",
     "default 256; the bytes copied from behind a string, view or vector",
     [](Text Value, Options &Into) {
       return parseBytes(Value, 0, 1 << 20, Into.Contents);
     }},
    {"active", "globs with commas",
     "default none; dormant functions that start switched on",
     [](Text Value, Options &Into) {
       Into.Active = Value;
       return true;
     }},
    {"reads", "direct or kernel",
     "default direct; kernel reads doubtful memory by system call, and "
     "installs no signal handler",
     [](Text Value, Options &Into) {
       return parseChoice(Value, "direct", "kernel", Into.Reads);
     }},
    {"keep", "always or failure",
     "default always; failure removes the trace if the process exits with "
     "status 0",
     [](Text Value, Options &Into) {
       return parseChoice(Value, "always", "failure", Into.Keep);
     }},
    {"help", "0 or 1", "default 0; prints this table",
     [](Text Value, Options &Into) {
       return parseChoice(Value, "0", "1", Into.Help);
     }},
};

bool isSpace(char Letter) { return Letter == ' ' || unsigned(Letter - 9) < 5; }
bool isQuote(char Letter) { return Letter == '"' || Letter == '\''; }

Text trimmed(Text Words) {
  while (Words.Size && isSpace(Words.Data[0]))
    Words = Words.from(1);
  while (Words.Size && isSpace(Words.Data[Words.Size - 1]))
    --Words.Size;
  return Words;
}

/// Takes the text up to the first ':' that is neither doubled nor quoted.
Text takeSetting(Text &Rest) {
  size_t End = 0;
  for (char Quote = 0; End < Rest.Size; ++End) {
    char Letter = Rest.Data[End];
    if (Quote)
      Quote = Letter == Quote ? '\0' : Quote;
    else if (isQuote(Letter) && End && Rest.Data[End - 1] == '=')
      Quote = Letter;
    else if (Rest.from(End).startsWith("::"))
      ++End;
    else if (Letter == ':')
      break;
  }
  Text Setting = Rest.first(End);
  Rest = Rest.from(min(End + 1, Rest.Size));
  return trimmed(Setting);
}

void apply(Text Setting, Options &Into) {
  size_t Equals = 0;
  while (Equals < Setting.Size && Setting.Data[Equals] != '=')
    ++Equals;
  Text Key = trimmed(Setting.first(Equals));
  Text Value = trimmed(Setting.from(min(Equals + 1, Setting.Size)));
  bool IsQuoted = Value.Size && isQuote(Value.Data[0]);
  bool IsClosed = Value.Size > 1 && Value.end()[-1] == Value.Data[0];
  for (const Option &Known : AllOptions) {
    if (!(Known.Key == Key))
      continue;
    if (IsQuoted && !IsClosed)
      warn("the value of ", Key, " has no closing quote; using the default");
    else if (!Known.Parse(
                 IsQuoted ? Text(Value.Data + 1, Value.Size - 2) : Value, Into))
      warn("bad value '", Value, "' for ", Key, ", which takes ", Known.Takes,
           "; using the default");
    return;
  }
  warn("unknown option '", Key, "' in LSTRACE_OPTIONS; help=1 lists them");
}

char **environment() {
  if (environ)
    return environ;
  // libc has not started yet. The stack begins with argc, argv and envp.
  auto *Start = static_cast<char **>(__libc_stack_end);
  return Start + reinterpret_cast<uintptr_t>(Start[0]) + 2;
}

} // namespace

Options parseOptions(Text Settings) {
  Options Result;
  while (Settings.Size)
    if (Text Setting = takeSetting(Settings); Setting.Size)
      apply(Setting, Result);
  if (Result.Help)
    for (const Option &Known : AllOptions)
      print(Known.Key, " (", Known.Takes, "): ", Known.Meaning);
  return Result;
}

Options optionsFromEnvironment() {
  if (getauxval(AT_SECURE))
    return {};
  constexpr Text Prefix = "LSTRACE_OPTIONS=";
  for (char **Entry = environment(); *Entry; ++Entry) {
    if (!Text(*Entry).startsWith(Prefix))
      continue;
    Text Settings = Text(*Entry).from(Prefix.Size);
    auto *Copy = static_cast<char *>(mapMemory(Settings.Size));
    if (!Copy)
      break;
    copyBytes(Copy, Settings.Data, Settings.Size);
    return parseOptions({Copy, Settings.Size});
  }
  return {};
}

} // namespace lstrace::runtime
