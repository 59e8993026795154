#include "flow/KnownFunctions.h"

#include "flow/LibraryCall.h"
#include "flow/UnknownCalls.h"
#include "flow/Writes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Support/GlobPattern.h"
#include "llvm/Transforms/Utils/CallPromotionUtils.h"

#include <unistd.h>

using namespace llvm;
using lstrace::format::RealBase, lstrace::format::Search,
    lstrace::format::TextCopy;

namespace lstrace {

using Effect = std::function<void(LibraryCall &)>;

struct KnownFunction {
  /// Symbols or globs, with spaces between them. `plainName` says which other
  /// spellings they stand for.
  StringRef Names;
  /// A letter for the result, a colon, and a letter for each of the first
  /// parameters: `p` for a pointer, `i` an integer, `f` a floating-point
  /// number, `r` a record and `.` anything. `F` at the end is a format and its
  /// arguments. A call must fit, as a program may use such a name for something
  /// else. After a leading `+`, the effects are added to those of the body.
  StringRef Signature;
  /// The function writes no other memory that the program can see.
  std::vector<Effect> Effects = {};
};

namespace {

#define HOOK(Name) LSTRACE_DECLARED(flow_##Name)

// The effects. Each takes the indices of arguments.

constexpr int Result = LibraryCall::Result;
/// For a limit or another argument that the function lacks.
constexpr int None = -2;
constexpr int64_t NoLimit = INT64_MAX / sizeof(wchar_t);

LibraryCall::Operand limitOf(LibraryCall &C, int Index) {
  return Index == None ? LibraryCall::Operand(NoLimit) : C[Index];
}

Effect returns(std::vector<int> From) {
  return [=](LibraryCall &C) { C.returnsFrom(From); };
}

/// The result comes from all the numbers that the function is given, and so
/// does what each of its pointers leads to, of the size in `Written`. A size of
/// 0 is that of the first argument.
Effect computes(unsigned Written = 0) {
  return [=](LibraryCall &C) {
    std::vector<int> Numbers, Pointers;
    for (unsigned Index = 0; Index < C.Call.arg_size(); ++Index)
      (C[Index]->getType()->isPointerTy() ? Pointers : Numbers)
          .push_back(Index);
    C.returnsFrom(Numbers);
    for (int Index : Pointers)
      emitLabelStore(C.After, C[Index], 8 * (Written ? Written : C.width(0)),
                     emitLabel(C.After, C.Values.of(&C.Call), 0));
  };
}

/// The function fills these objects from outside.
Effect writes(std::vector<int> Objects) {
  return [=](LibraryCall &C) {
    for (int Index : Objects)
      voidArgument(C.After, C.Call, Index, C.origin());
  };
}

/// `Size` and `Times` give the size of the block.
Effect allocates(int Size, int Times = None) {
  return [=](LibraryCall &C) {
    C.after(HOOK(allocated),
            {C[Result], Times == None ? C[Size] : C.times(C[Size], C[Times])});
  };
}

Effect reallocates(int Times = None) {
  return [=](LibraryCall &C) {
    C.after(HOOK(reallocated),
            {C[Result], C[0], Times == None ? C[1] : C.times(C[1], C[Times])});
  };
}

/// The result counts the bytes that came in, or the items of `ItemSize`.
Effect readsInto(int To, int Limit, int ItemSize = None) {
  return [=](LibraryCall &C) {
    Value *Count = C.least(C[Result], C[Limit]);
    C.after(HOOK(input),
            {C.origin(), C[To],
             C.times(Count, ItemSize == None ? LibraryCall::Operand(C.Unit)
                                             : C[ItemSize])});
  };
}

Effect readsTextInto(int To) {
  return [=](LibraryCall &C) {
    C.after(HOOK(input_text), {C.origin(), C[To], C.Unit});
  };
}

/// `From` is a pointer, or the character of a fill.
Effect copies(int To, int From, int Length) {
  return [=](LibraryCall &C) {
    Value *Size = C.characters(Length);
    labelCopy(C.After, C.Values, C[To],
              From == None ? C.After.getInt8(0) : C[From], Size);
    C.after(HOOK(context), {C[To], Size});
  };
}

Effect copiesText(int To, int From, TextCopy Kind, int Limit = None) {
  return [=](LibraryCall &C) {
    C.after(HOOK(copy_text),
            {C[To], C[From], C.label(From), limitOf(C, Limit), Kind, C.Unit});
  };
}

/// For strlcpy and strlcat, whose limit counts the NUL.
Effect copiesWithin(TextCopy Kind) {
  return [=](LibraryCall &C) {
    C.after(HOOK(copy_text),
            {C[0], C[1], C.label(1), C.plus(C[2], -1), Kind, C.Unit});
  };
}

Effect measures(int Limit = None) {
  return [=](LibraryCall &C) {
    C.returns(HOOK(length),
              {C[0], C.label(0), C[Result], limitOf(C, Limit), C.Unit});
  };
}

/// `Sought` is a character, or None for a pattern or a set of them.
Effect searches(Search Kind, int Sought, int Limit = None) {
  return [=](LibraryCall &C) {
    C.returns(HOOK(search),
              {C[0], C.label(0), limitOf(C, Limit),
               Sought == None ? LibraryCall::Operand(format::ConstantLabel)
                              : C.label(Sought),
               C[Result], Kind, C.Unit});
  };
}

Effect compares(Search Kind, int Limit = None, bool IgnoresCase = false) {
  return [=](LibraryCall &C) {
    C.returns(HOOK(compare), {C[0], C.label(0), C[1], C.label(1),
                              limitOf(C, Limit), Kind, IgnoresCase, C.Unit});
  };
}

/// `Base` is an argument's index if `HasBase`, and else the base itself.
Effect parses(int End, int Base, bool HasBase = false) {
  return [=](LibraryCall &C) {
    using Operand = LibraryCall::Operand;
    C.returnsLabel(C.after(HOOK(parse),
                           {C[0], C.label(0), End == None ? Operand(0) : C[End],
                            HasBase ? C[Base] : Operand(Base), C.Unit}));
  };
}

void sorts(LibraryCall &C, Value *Size, LibraryCall::Operand ElementSize) {
  Value *Before = C.before(HOOK(sorting), {C.origin(), C[0], Size});
  C.after(HOOK(sorted), {Before, C[0], Size, ElementSize});
}

/// For libc++'s sort of a range of numbers.
Effect sortsRange(unsigned ElementSize) {
  return [=](LibraryCall &C) {
    sorts(C, C.Before.CreatePtrDiff(C.Before.getInt8Ty(), C[1], C[0]),
          ElementSize);
  };
}

Effect formats(int Limit = None) {
  return [=](LibraryCall &C) {
    C.afterFormat(HOOK(format),
                  {C.origin(), C[0], limitOf(C, Limit), C[Result], C.Unit});
  };
}

Effect scans(int From = None) {
  return [=](LibraryCall &C) {
    C.afterFormat(HOOK(scan),
                  {C.origin(), From == None ? LibraryCall::Operand(0) : C[From],
                   C[Result], C.Unit});
  };
}

/// Finds the descriptor that a call prints to.
using Target = std::function<LibraryCall::Operand(LibraryCall &)>;
LibraryCall::Operand toStdout(LibraryCall &) { return STDOUT_FILENO; }
LibraryCall::Operand toDescriptor(LibraryCall &C) { return C[0]; }
LibraryCall::Operand toStreambuf(LibraryCall &C) {
  return C.after(HOOK(stream_descriptor), {C[0]}, Reads::Anything);
}
Target toFile(int File) {
  return [=](LibraryCall &C) -> LibraryCall::Operand {
    return C.after(HOOK(file_descriptor), {C[File]});
  };
}

Effect printsFormat(const Target &To) {
  return [=](LibraryCall &C) {
    C.afterFormat(HOOK(print), {C.origin(), To(C), C[Result], C.Unit});
  };
}

/// The result counts the bytes that went out, or the items of `ItemSize`.
Effect printsBytes(const Target &To, int From, int ItemSize = None) {
  return [=](LibraryCall &C) {
    C.after(HOOK(output),
            {To(C), C[From], C.label(From),
             ItemSize == None ? C[Result] : C.times(C[Result], C[ItemSize])});
  };
}

Effect printsText(const Target &To, bool AddsNewline) {
  return [=](LibraryCall &C) {
    C.after(HOOK(output_text),
            {To(C), C[0], C.label(0), C[Result], AddsNewline, C.Unit});
  };
}

Effect printsCharacter(const Target &To, int Character) {
  return [=](LibraryCall &C) {
    C.after(HOOK(output_character),
            {To(C), C[Character], C.label(Character), C[Result], C.Unit});
  };
}

/// For libstdc++'s extraction of a line or a word.
Effect extractsText(bool IsString) {
  return [=](LibraryCall &C) {
    Value *Area = C.before(HOOK(get_area), {C[0]}, Reads::Anything);
    Value *Start = C.before(HOOK(reading), {Area}, Reads::Anything);
    // A string is its pointer, its length, and room for a short text.
    if (IsString)
      C.after(HOOK(input), {C.origin(), C[1], 2 * sizeof(size_t)});
    C.after(
        HOOK(read_text),
        {C.origin(), IsString ? C.field(C[1]) : C[1],
         IsString ? C.field(C[1], sizeof(char *)) : LibraryCall::Operand(-1),
         Area, Start},
        Reads::Anything);
    C.returnsFrom(0);
  };
}

/// For num_get::get, whose first iterator starts with a pointer to the buffer.
Effect extractsNumber(unsigned GetAreaOffset) {
  return [=](LibraryCall &C) {
    int Last = C.Call.arg_size() - 1;
    Value *Buffer = C[1];
    // On AArch64, the iterator is one array or number.
    if (Buffer->getType()->isArrayTy())
      Buffer = C.Before.CreateExtractValue(Buffer, 0);
    Value *Area = C.Before.CreatePtrAdd(
        C.Before.CreateBitOrPointerCast(Buffer, C.Before.getPtrTy()),
        C.Before.getInt64(GetAreaOffset));
    Value *Start = C.before(HOOK(reading), {Area}, Reads::Anything);
    C.after(HOOK(read_number),
            {C.origin(), C[Last], C.Call.getParamDereferenceableBytes(Last),
             Area, Start},
            Reads::Anything);
  };
}

/// The pointer in a to_chars_result or a from_chars_result.
Value *endOfChars(LibraryCall &C) {
  return C.After.CreateExtractValue(&C.Call, 0);
}

Value *libcxxText(LibraryCall &C, int String) {
  return C.after(HOOK(libcxx_text), {C[String]});
}

/// The text of a standard exception follows its vtable pointer.
Effect keepsMessage(const std::function<Value *(LibraryCall &)> &Text) {
  return [=](LibraryCall &C) {
    C.after(HOOK(copy_text), {C.field(C[0], sizeof(void *)), Text(C),
                              C.label(1), NoLimit, TextCopy::Terminates, 1});
  };
}

std::vector<KnownFunction> listKnownFunctions() {
  using C = LibraryCall &;
  using enum Search;
  using enum TextCopy;
  return {
      // The heap, and mappings.
      {"malloc valloc pvalloc _Znwm _Znam _Zn[wa]m[RS][Kt]* "
       "__cxa_allocate_exception",
       "p:i",
       {allocates(0)}},
      {"calloc", "p:ii", {allocates(0, 1)}},
      {"aligned_alloc memalign", "p:ii", {allocates(1)}},
      {"posix_memalign",
       "i:pii",
       {writes({0}),
        [](C X) {
          Value *Block = X.After.CreateSelect(
              X.After.CreateIsNull(X[Result]), X.field(X[0]),
              Constant::getNullValue(X.After.getPtrTy()));
          X.after(HOOK(allocated), {Block, X[2]});
        }}},
      {"realloc", "p:pi", {reallocates()}},
      {"reallocarray", "p:pii", {reallocates(2)}},
      {"free _Zd[la]Pv _Zd[la]Pvm* _Zd[la]Pv[RS][Kt]*", ".:p", {[](C X) {
         X.before(HOOK(freeing), {X[0]});
       }}},
      {"mmap", "p:pi", {[](C X) { X.after(HOOK(forget), {X[Result], X[1]}); }}},
      {"munmap", "i:pi", {[](C X) { X.before(HOOK(forget), {X[0], X[1]}); }}},
      {"mremap", "p:pii", {[](C X) {
         X.after(HOOK(remapped), {X[Result], X[2], X[0], X[1]});
       }}},
      {"madvise", "i:pii", {[](C X) {
         X.before(HOOK(advised), {X[0], X[1], X[2]});
       }}},

      // Copies.
      {"memcpy memmove mempcpy wmemcpy wmemmove wmempcpy",
       "p:ppi",
       {copies(0, 1, 2), returns({0})}},
      {"bcopy", ".:ppi", {copies(1, 0, 2)}},
      {"memset wmemset", "p:pii", {copies(0, 1, 2), returns({0})}},
      {"bzero explicit_bzero", ".:pi", {copies(0, None, 1)}},
      {"memccpy",
       "p:ppii",
       {returns({0}),
        [](C X) {
          X.after(HOOK(copy_until), {X[0], X[1], X.label(1), X[3], X[Result]});
        }}},
      {"strcpy stpcpy wcscpy wcpcpy",
       "p:pp",
       {copiesText(0, 1, Terminates), returns({0})}},
      {"strncpy stpncpy wcsncpy wcpncpy",
       "p:ppi",
       {copiesText(0, 1, Pads, 2), returns({0})}},
      {"strcat wcscat", "p:pp", {copiesText(0, 1, Appends), returns({0})}},
      {"strncat wcsncat",
       "p:ppi",
       {copiesText(0, 1, Appends, 2), returns({0})}},
      {"strlcpy wcslcpy", "i:ppi", {copiesWithin(Terminates)}},
      {"strlcat wcslcat", "i:ppi", {copiesWithin(Appends)}},
      {"strdup wcsdup", "p:p", {copiesText(Result, 0, Terminates)}},
      {"strndup", "p:pi", {copiesText(Result, 0, Terminates, 1)}},

      // Lengths, searches and comparisons.
      {"strlen wcslen strspn wcsspn strcspn wcscspn", "i:p", {measures()}},
      {"strnlen wcsnlen", "i:pi", {measures(1)}},
      {"memchr memrchr wmemchr", "p:pii", {searches(InMemory, 1, 2)}},
      {"memmem", "p:pipi", {searches(InMemory, None, 1)}},
      {"strchr strrchr strchrnul index rindex rawmemchr wcschr wcsrchr "
       "wcschrnul",
       "p:pi",
       {searches(InText, 1)}},
      {"strstr strcasestr strpbrk wcsstr wcspbrk",
       "p:pp",
       {searches(InText, None)}},
      // The NUL that these write differs from the byte that it replaces.
      {"strtok strtok_r wcstok basename __xpg_basename dirname",
       "p:p",
       {returns({0})}},
      {"strsep", "p:pp", {writes({0})}},
      {"memcmp bcmp wmemcmp", "i:ppi", {compares(InMemory, 2)}},
      {"strcmp strcoll strverscmp wcscmp wcscoll", "i:pp", {compares(InText)}},
      {"strncmp wcsncmp", "i:ppi", {compares(InText, 2)}},
      {"strcasecmp wcscasecmp", "i:pp", {compares(InText, None, true)}},
      {"strncasecmp wcsncasecmp", "i:ppi", {compares(InText, 2, true)}},
      {"bsearch lfind", "p:pp", {returns({1})}},
      {"qsort qsort_r", ".:piip", {[](C X) {
         sorts(X, X.Before.CreateMul(X[1], X[2]), X[2]);
       }}},

      // Conversions.
      {"atoi atol atoll", "i:p", {parses(None, 10)}},
      {"atof", "f:p", {parses(None, RealBase)}},
      {"strtol strtoll strtoq strtoul strtoull strtouq strtoimax strtoumax "
       "wcstol wcstoll wcstoul wcstoull wcstoimax wcstoumax",
       "i:ppi",
       {parses(1, 2, /*HasBase=*/true)}},
      {"strtod strtof strtold strtof32 strtof128 wcstod wcstof wcstold",
       "f:pp",
       {parses(1, RealBase)}},
      {"mbstowcs", "i:ppi", {[](C X) {
         X.after(HOOK(convert),
                 {X[0],
                  X.times(X.least(X.plus(X[Result], 1), X[2]), sizeof(wchar_t)),
                  X[1], X.label(1), X[Result]});
       }}},
      {"wcstombs", "i:ppi", {[](C X) {
         X.after(HOOK(input),
                 {X.origin(), X[0], X.least(X.plus(X[Result], 1), X[2])});
       }}},
      {"mbtowc mbrtowc", "i:ppi", {[](C X) {
         X.after(HOOK(convert),
                 {X[0], sizeof(wchar_t), X[1], X.label(1), X[Result]});
       }}},
      {"wctomb wcrtomb", "i:pi", {[](C X) {
         X.after(HOOK(fill), {X[0], X[Result], X.label(1), X.width(1)});
       }}},
      {"strfromd strfromf strfroml", "i:pipf", {[](C X) {
         X.after(HOOK(fill), {X[0], X.least(X.plus(X[Result], 1), X[1]),
                              X.label(3), X.width(3)});
       }}},
      {"gcvt",
       "p:fip",
       {returns({2}),
        [](C X) { X.after(HOOK(fill_text), {X[2], X.label(0), X.width(0)}); }}},
      {"strftime wcsftime", "i:pi", {[](C X) {
         X.after(HOOK(input),
                 {X.origin(), X[0],
                  X.times(X.least(X.plus(X[Result], 1), X[1]), X.Unit)});
       }}},
      {"strxfrm wcsxfrm", "i:ppi", {readsInto(0, 2)}},

      // Characters and mathematics.
      {"isalnum isalpha isascii isblank iscntrl isdigit isgraph islower "
       "isprint ispunct isspace isupper isxdigit iswalnum iswalpha iswblank "
       "iswcntrl iswdigit iswgraph iswlower iswprint iswpunct iswspace "
       "iswupper iswxdigit tolower toupper towlower towupper toascii btowc "
       "wctob wcwidth abs labs llabs imaxabs ffs ffsl ffsll htonl htons ntohl "
       "ntohs",
       "i:i",
       {returns({0})}},
      {"div ldiv lldiv imaxdiv", ".:ii", {computes()}},
      // The tables of <ctype.h> are constant, and so is the pointer to each.
      {"__ctype_b_loc __ctype_tolower_loc __ctype_toupper_loc",
       "p:",
       {returns({}),
        [](C X) {
          X.after(HOOK(store_8), {X[Result], format::ConstantLabel});
        }}},
      {"acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf "
       "erfc exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot "
       "ilogb j0 j1 ldexp lgamma llrint llround log log10 log1p log2 logb "
       "lrint lround nearbyint nextafter nexttoward pow remainder rint round "
       "roundeven scalbln scalbn sin sinh sqrt tan tanh tgamma trunc y0 y1 "
       "modf sincos cabs carg cexp clog cpow csqrt __mul[sdxt]c3 __div[sdxt]c3",
       ".:f",
       {computes()}},
      {"jn yn", "f:if", {computes()}},
      {"frexp remquo lgamma_r lgammaf_r lgammal_r",
       "f:f",
       {computes(sizeof(int))}},

      // Formats.
      {"sprintf vsprintf", "i:pF", {formats()}},
      {"snprintf vsnprintf swprintf vswprintf", "i:piF", {formats(1)}},
      {"asprintf vasprintf",
       "i:pF",
       {writes({0}),
        [](C X) {
          X.afterFormat(HOOK(format),
                        {X.origin(), X.field(X[0]), NoLimit, X[Result], 1});
        }}},
      {"sscanf vsscanf swscanf vswscanf", "i:pF", {scans(0)}},
      {"scanf vscanf fscanf vfscanf wscanf vwscanf fwscanf vfwscanf",
       "i:F",
       {scans()}},

      // Output.
      {"printf vprintf wprintf vwprintf", "i:F", {printsFormat(toStdout)}},
      {"fprintf vfprintf fwprintf vfwprintf",
       "i:pF",
       {printsFormat(toFile(0))}},
      {"dprintf vdprintf", "i:iF", {printsFormat(toDescriptor)}},
      {"puts", "i:p", {printsText(toStdout, /*AddsNewline=*/true)}},
      {"fputs fputws", "i:pp", {printsText(toFile(1), /*AddsNewline=*/false)}},
      {"putchar putwchar", "i:i", {printsCharacter(toStdout, 0)}},
      {"putc fputc putwc fputwc", "i:ip", {printsCharacter(toFile(1), 0)}},
      {"fwrite", "i:piip", {printsBytes(toFile(3), 0, 1)}},
      {"write", "i:ipi", {printsBytes(toDescriptor, 1)}},
      {"writev", "i:ipi", {[](C X) {
         X.after(HOOK(output_parts), {X[0], X[1], X[2], X[Result]},
                 Reads::Anything);
       }}},
      {"perror", ".:p", {[](C X) {
         X.after(HOOK(output_error), {X.origin(), X[0], X.label(0)});
       }}},

      // Input.
      {"read pread recv", "i:ipi", {readsInto(1, 2)}},
      {"recvfrom", "i:ipiipp", {readsInto(1, 2), writes({4, 5})}},
      {"__recvfrom_chk", "i:ipiiipp", {readsInto(1, 2), writes({5, 6})}},
      {"readlink", "i:ppi", {readsInto(1, 2)}},
      {"readlinkat", "i:ippi", {readsInto(2, 3)}},
      {"getrandom", "i:pi", {readsInto(0, 1)}},
      {"fread", "i:piip", {readsInto(0, 2, 1)}},
      {"__fread_chk __fread_unlocked_chk", "i:piiip", {readsInto(0, 3, 2)}},
      {"fgets fgetws gets getcwd realpath", "p:p", {readsTextInto(Result)}},
      {"getline getdelim __getdelim", "i:pp", {[](C X) {
         X.after(HOOK(input_line), {X.origin(), X[0], X[1], X[Result]},
                 Reads::Anything);
       }}},
      {"readv preadv preadv2 preadv64v2", "i:ipi", {[](C X) {
         X.after(HOOK(input_parts), {X.origin(), X[1], X[2], X[Result]},
                 Reads::Anything);
       }}},
      {"recvmsg", "i:ip", {[](C X) {
         X.after(HOOK(input_message), {X.origin(), X[1], X[Result]},
                 Reads::Anything);
       }}},
      {"stat lstat statvfs statfs", "i:pp", {writes({1})}},
      {"fstat clock_gettime getrusage getrlimit", "i:ip", {writes({1})}},
      {"time gettimeofday pipe pipe2 pthread_create", "i:p", {writes({0})}},
      {"localtime_r gmtime_r", "p:pp", {writes({1})}},

      // These write nothing that the program reads, or keep a pointer for
      // later.
      {"access atexit chdir close closedir dlclose dlopen dlsym execv execve "
       "execvp fclose fdopen feof ferror fflush fgetc fileno fopen freopen "
       "fseek fseeko ftell ftello getc getchar getenv getpid gmtime localtime "
       "lseek mkdir nanosleep open openat opendir pclose popen pwrite rand "
       "random remove rename rewind rmdir send sendmsg sendto setenv "
       "setlocale strerror syslog system ungetc unlink __errno_location "
       "_setjmp setjmp __sigsetjmp makecontext swapcontext pthread_cond_* "
       "pthread_mutex_* pthread_rwlock_* pthread_spin_* pthread_barrier_* "
       "pthread_once pthread_[gs]etspecific sem_post sem_wait __cxa_* "
       "__lstrace_* lstrace_* _ZSt*_Rb_tree_* _ZNSt8__detail15_List_node_base* "
       "_ZNSt18condition_variable* _ZNSt3__118condition_variable* "
       "_ZNSt3__1*mutex* _ZNSt3__119__shared_weak_count* _ZNS[at]IcE[CD]*",
       ".:"},
      {"__dynamic_cast", "p:p", {returns({0})}},

      // What libstdc++ and libc++ keep out of their headers.
      {"_ZSt11_Hash_bytesPKvmm", "i:pi", {[](C X) {
         X.returns(HOOK(digest), {X[0], X.label(0), X[1]});
       }}},
      {"_ZSt8to_charsPcS_[def]* _ZNSt3__18to_charsEPcS0_[def]*",
       "r:ppf",
       {returns({0, 2}),
        [](C X) {
          X.after(HOOK(fill), {X[0], X.distance(X[0], endOfChars(X)),
                               X.label(2), X.width(2)});
        }}},
      {"_ZSt10from_charsPKcS0_R[def]*",
       "r:ppp",
       {returns({0}),
        [](C X) {
          X.after(HOOK(convert),
                  {X[2], X.Call.getParamDereferenceableBytes(2), X[0],
                   X.label(0), X.distance(X[0], endOfChars(X))});
        }}},
      {"_ZSt7getlineIcSt11char_traitsIcESaIcEE*NSt7__cxx11*ES4_ "
       "_ZStrsIcSt11char_traitsIcESaIcEE*NSt7__cxx11*",
       "p:pp",
       {extractsText(/*IsString=*/true)}},
      {"_ZNSi7getlineEPclc _ZSt17__istream_extractRSiPcl",
       ".:pp",
       {extractsText(/*IsString=*/false)}},
      {"_ZNSt1[0-9]*_errorC[12]EPKc "
       "_ZNSt1[26]{out_of_range,invalid_argument}C[12]EPKc",
       ".:pp",
       {keepsMessage([](C X) { return X[1]; })}},
      {"_ZNSt1[0-9]*_errorC[12]ERKNSt7__cxx11* "
       "_ZNSt1[26]{out_of_range,invalid_argument}C[12]ERKNSt7__cxx11*",
       ".:pp",
       {keepsMessage([](C X) { return X.field(X[1]); })}},
      {"_ZNSt1[13]{logic,runtime}_errorC[12]ERKNSt3__1*",
       ".:pp",
       {keepsMessage([](C X) { return libcxxText(X, 1); })}},
      {"_ZNSt3__19to_stringE?",
       ".:p.",
       {writes({0}),
        [](C X) {
          X.after(HOOK(fill_text), {libcxxText(X, 0), X.label(1), X.width(1)});
        }}},
      {"_ZNSt3__1[456]sto{i,l,ll,ul,ull}ERKNS_12basic_stringIc*",
       "i:ppi",
       {writes({1}),
        [](C X) {
          X.returns(HOOK(parse),
                    {libcxxText(X, 0), format::ConstantLabel, 0, X[2], 1});
        }}},
      {"_ZNSt3__1[45]sto{f,d,ld}ERKNS_12basic_stringIc*",
       "f:pp",
       {writes({1}),
        [](C X) {
          X.returns(HOOK(parse),
                    {libcxxText(X, 0), format::ConstantLabel, 0, RealBase, 1});
        }}},
      {"_ZNSt3__1plIcNS_11char_traitsIcEENS_9allocatorIcEEEENS_12basic_"
       "stringIT_T0_T1_EEPKS6_RKS9_",
       ".:ppp",
       {writes({0}),
        [](C X) {
          X.after(HOOK(libcxx_sum), {X[0], X[1], X.label(1), X[2]},
                  Reads::Anything);
        }}},
      {"_ZNSt3__16__sortIRNS_6__lessI[ach]*", ".:pp", {sortsRange(1)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[st]*", ".:pp", {sortsRange(2)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[ijfw]*", ".:pp", {sortsRange(4)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[lmxyd]*", ".:pp", {sortsRange(8)}},
      {"_ZNSt3__16__sortIRNS_6__lessIe*", ".:pp", {sortsRange(16)}},

      // These have their bodies in headers, and call code without flow there.
      {"_ZNSt15basic_streambufIcSt11char_traitsIcEE5sputnE* "
       "_ZNSt3__115basic_streambufIcNS_11char_traitsIcEEE5sputn*",
       "+i:ppi",
       {printsBytes(toStreambuf, 1)}},
      {"_ZNSt15basic_streambufIcSt11char_traitsIcEE5sputcE* "
       "_ZNSt3__115basic_streambufIcNS_11char_traitsIcEEE5sputc*",
       "+i:pi",
       {printsCharacter(toStreambuf, 1)}},
      {"_ZNKSt7num_getIcSt19istreambuf_iteratorIcSt11char_traitsIcEEE3getE*",
       "+.:p.",
       {extractsNumber(8)}},
      {"_ZNKSt3__17num_getIcNS_19istreambuf_iteratorIcNS_11char_"
       "traitsIcEEEEE3get*",
       "+.:p.",
       {extractsNumber(16)}},
      {"_ZNKSt5ctypeIcE{5widenEc,6narrowEcc,7tolowerEc,7toupperEc} "
       "_ZNKSt3__15ctypeIcE{5widen,6narrow,7tolower,7toupper}*Ec*",
       "+i:pi",
       {returns({1})}},
      // See flow-include/lstrace-flow/numbers.h.
      {"__lstrace_copy_digits", "+.:ppii", {[](C X) {
         X.after(HOOK(fill), {X[0], X[2], X.label(3), X.width(3)});
       }}},
  };
}

/// Without what the headers add for fortified, large-file, unlocked, localized
/// and standard-conforming calls. All of those keep their first arguments.
StringRef plainName(StringRef Name) {
  if (!Name.consume_front("__isoc99_") && !Name.consume_front("__isoc23_") &&
      Name.starts_with("__") && Name.consume_back("_chk"))
    Name.consume_front("__");
  for (StringRef Suffix : {"_unlocked", "_l", "64"})
    Name.consume_back(Suffix);
  return Name;
}

bool isWide(StringRef Name) {
  Name = plainName(Name);
  return (Name.starts_with("wc") && !Name.contains("tomb")) ||
         Name.starts_with("wmem") || Name.ends_with("wprintf") ||
         Name.ends_with("wscanf") || Name.ends_with("ws") ||
         Name.ends_with("putwc") || Name == "putwchar";
}

bool fits(Type &Given, char Letter) {
  switch (Letter) {
  case 'p':
    return Given.isPointerTy() && Given.getPointerAddressSpace() == 0;
  case 'i':
    return Given.isIntegerTy();
  case 'f':
    return Given.isFloatingPointTy();
  case 'r':
    return Given.isAggregateType();
  default:
    return true;
  }
}

bool fits(const FunctionType &Type, StringRef Signature) {
  auto [Returned, Parameters] = Signature.split(':');
  if (Parameters.consume_back("F")) {
    size_t Last = Type.isVarArg() ? 1 : 2;
    if (Type.getNumParams() < Parameters.size() + Last ||
        !all_of(Type.params().take_back(Last),
                [](llvm::Type *Each) { return fits(*Each, 'p'); }))
      return false;
  }
  return fits(*Type.getReturnType(), Returned.back()) &&
         Type.getNumParams() >= Parameters.size() &&
         all_of(zip(Type.params(), Parameters), [](const auto &Each) {
           return fits(*std::get<0>(Each), std::get<1>(Each));
         });
}

class Table {
public:
  Table() {
    for (const KnownFunction &Row : Rows)
      for (StringRef Name : split(Row.Names, ' '))
        if (Name.find_first_of("*?[{") == StringRef::npos)
          ByName[Name] = &Row;
        else
          Globs.emplace_back(cantFail(GlobPattern::create(Name, UINT8_MAX)),
                             &Row);
  }

  const KnownFunction *find(StringRef Name) const {
    if (const KnownFunction *Row =
            ByName.lookup(Name) ?: ByName.lookup(plainName(Name)))
      return Row;
    // The forms of a mathematical function for float and long double.
    if (const KnownFunction *Row = ByName.lookup(Name.drop_back());
        Row && is_contained({'f', 'l'}, Name.back()) &&
        Row->Signature.ends_with("f"))
      return Row;
    for (const auto &[Glob, Row] : Globs)
      if (Glob.match(Name))
        return Row;
    return nullptr;
  }

private:
  std::vector<KnownFunction> Rows = listKnownFunctions();
  StringMap<const KnownFunction *> ByName;
  std::vector<std::pair<GlobPattern, const KnownFunction *>> Globs;
};

bool addsToBody(const KnownFunction &Row) {
  return Row.Signature.starts_with("+");
}

/// Such as a builtin of the compiler's, or a `const` function of a library.
bool isArithmetic(const CallBase &Call) {
  auto IsNumber = [](const Value *V) {
    return V->getType()->isIntegerTy() || V->getType()->isFloatingPointTy();
  };
  return Call.getCalledFunction()->isDeclaration() && !Call.arg_empty() &&
         Call.doesNotAccessMemory() && IsNumber(&Call) &&
         all_of(Call.args(), IsNumber);
}

} // namespace

const KnownFunction *KnownFunctions::find(const Function &F) {
  static const Table All;
  auto [Entry, IsNew] = Found.try_emplace(&F);
  if (IsNew && F.hasName() && !F.hasLocalLinkage())
    if (const KnownFunction *Row =
            All.find(GlobalValue::dropLLVMManglingEscape(F.getName()));
        Row && fits(*F.getFunctionType(), Row->Signature) &&
        (F.isDeclarationForLinker() || addsToBody(*Row)))
      Entry->second = Row;
  return Entry->second;
}

void KnownFunctions::nameIndirectCalls(Module &M) {
  SmallVector<Function *> Targets;
  for (Function &F : M)
    if (F.isDeclarationForLinker() && F.hasAddressTaken() && standsFor(F) &&
        !find(F)->Effects.empty())
      Targets.push_back(&F);
  SmallVector<std::pair<CallBase *, Function *>> Calls;
  for (Function *Target : Targets)
    for (Function &F : M)
      for (Instruction &I : instructions(F))
        if (auto *Call = dyn_cast<CallBase>(&I);
            Call && Call->isIndirectCall() && !Call->isMustTailCall() &&
            Call->getFunctionType() == Target->getFunctionType())
          Calls.emplace_back(Call, Target);
  for (auto [Call, Target] : Calls)
    promoteCallWithIfThenElse(*Call, Target);
}

bool KnownFunctions::standsFor(const Function &F) {
  const KnownFunction *Row = find(F);
  return Row && !addsToBody(*Row);
}

bool KnownFunctions::follow(CallBase &Call, Registers &Values,
                            CallFlow &Calls) {
  const Function *Callee = Call.getCalledFunction();
  if (!Callee || Call.isMustTailCall())
    return false;
  const KnownFunction *Row = find(*Callee);
  if (!Row && !isArithmetic(Call))
    return false;
  auto *Invoke = dyn_cast<InvokeInst>(&Call);
  Instruction &Next = Invoke ? *Invoke->getNormalDest()->getFirstInsertionPt()
                             : *Call.getNextNode();
  bool HasBody = Row && addsToBody(*Row);
  if (HasBody)
    Calls.passThrough(Call);
  LibraryCall Known(Call, Next, Values, Calls,
                    isWide(Callee->getName()) ? sizeof(wchar_t) : 1);
  for (const Effect &Each : Row ? Row->Effects : std::vector{computes()})
    Each(Known);
  if (!HasBody)
    Known.finish();
  return true;
}

} // namespace lstrace
