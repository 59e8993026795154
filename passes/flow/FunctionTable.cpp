#include "flow/FunctionTable.h"

using namespace lstrace::effects;
using llvm::Constant, lstrace::format::RealBase;

namespace lstrace {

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
          X.after(FLOW_HOOK(allocated), {Block, X[2]});
        }}},
      {"realloc", "p:pi", {reallocates()}},
      {"reallocarray", "p:pii", {reallocates(2)}},
      {"free _Zd[la]Pv _Zd[la]Pvm* _Zd[la]Pv[RS][Kt]*", ".:p", {[](C X) {
         X.before(FLOW_HOOK(freeing), {X[0]});
       }}},
      {"mmap", "p:pi", {[](C X) {
         X.after(FLOW_HOOK(forget), {X[Result], X[1]});
       }}},
      {"munmap", "i:pi", {[](C X) {
         X.before(FLOW_HOOK(forget), {X[0], X[1]});
       }}},
      {"mremap", "p:pii", {[](C X) {
         X.after(FLOW_HOOK(remapped), {X[Result], X[2], X[0], X[1]});
       }}},
      {"madvise", "i:pii", {[](C X) {
         X.before(FLOW_HOOK(advised), {X[0], X[1], X[2]});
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
          X.after(FLOW_HOOK(copy_until),
                  {X[0], X[1], X.label(1), X[3], X[Result]});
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
         X.after(FLOW_HOOK(convert),
                 {X[0],
                  X.times(X.least(X.plus(X[Result], 1), X[2]), sizeof(wchar_t)),
                  X[1], X.label(1), X[Result]});
       }}},
      {"wcstombs", "i:ppi", {[](C X) {
         X.after(FLOW_HOOK(input),
                 {X.origin(), X[0], X.least(X.plus(X[Result], 1), X[2])});
       }}},
      {"mbtowc mbrtowc", "i:ppi", {[](C X) {
         X.after(FLOW_HOOK(convert),
                 {X[0], sizeof(wchar_t), X[1], X.label(1), X[Result]});
       }}},
      {"wctomb wcrtomb", "i:pi", {[](C X) {
         X.after(FLOW_HOOK(fill), {X[0], X[Result], X.label(1), X.width(1)});
       }}},
      {"strfromd strfromf strfroml", "i:pipf", {[](C X) {
         X.after(FLOW_HOOK(fill), {X[0], X.least(X.plus(X[Result], 1), X[1]),
                                   X.label(3), X.width(3)});
       }}},
      {"gcvt",
       "p:fip",
       {returns({2}),
        [](C X) {
          X.after(FLOW_HOOK(fill_text), {X[2], X.label(0), X.width(0)});
        }}},
      {"strftime wcsftime", "i:pi", {[](C X) {
         X.after(FLOW_HOOK(input),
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
          X.after(FLOW_HOOK(store_8), {X[Result], format::ConstantLabel});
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
          X.afterFormat(FLOW_HOOK(format),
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
         X.after(FLOW_HOOK(output_parts), {X[0], X[1], X[2], X[Result]},
                 Reads::Anything);
       }}},
      {"perror", ".:p", {[](C X) {
         X.after(FLOW_HOOK(output_error), {X.origin(), X[0], X.label(0)});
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
         X.after(FLOW_HOOK(input_line), {X.origin(), X[0], X[1], X[Result]},
                 Reads::Anything);
       }}},
      {"readv preadv preadv2 preadv64v2", "i:ipi", {[](C X) {
         X.after(FLOW_HOOK(input_parts), {X.origin(), X[1], X[2], X[Result]},
                 Reads::Anything);
       }}},
      {"recvmsg", "i:ip", {[](C X) {
         X.after(FLOW_HOOK(input_message), {X.origin(), X[1], X[Result]},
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
         X.returns(FLOW_HOOK(digest), {X[0], X.label(0), X[1]});
       }}},
      {"_ZSt8to_charsPcS_[def]* _ZNSt3__18to_charsEPcS0_[def]*",
       "r:ppf",
       {returns({0, 2}),
        [](C X) {
          X.after(FLOW_HOOK(fill), {X[0], X.distance(X[0], endOfChars(X)),
                                    X.label(2), X.width(2)});
        }}},
      {"_ZSt10from_charsPKcS0_R[def]*",
       "r:ppp",
       {returns({0}),
        [](C X) {
          X.after(FLOW_HOOK(convert),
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
          X.after(FLOW_HOOK(fill_text),
                  {libcxxText(X, 0), X.label(1), X.width(1)});
        }}},
      {"_ZNSt3__1[456]sto{i,l,ll,ul,ull}ERKNS_12basic_stringIc*",
       "i:ppi",
       {writes({1}),
        [](C X) {
          X.returns(FLOW_HOOK(parse),
                    {libcxxText(X, 0), format::ConstantLabel, 0, X[2], 1});
        }}},
      {"_ZNSt3__1[45]sto{f,d,ld}ERKNS_12basic_stringIc*",
       "f:pp",
       {writes({1}),
        [](C X) {
          X.returns(FLOW_HOOK(parse),
                    {libcxxText(X, 0), format::ConstantLabel, 0, RealBase, 1});
        }}},
      {"_ZNSt3__1plIcNS_11char_traitsIcEENS_9allocatorIcEEEENS_12basic_"
       "stringIT_T0_T1_EEPKS6_RKS9_",
       ".:ppp",
       {writes({0}),
        [](C X) {
          X.after(FLOW_HOOK(libcxx_sum), {X[0], X[1], X.label(1), X[2]},
                  Reads::Anything);
        }}},
      {"_ZNSt3__16__sortIRNS_6__lessI[ach]*", ".:pp", {sortsRange(1)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[st]*", ".:pp", {sortsRange(2)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[ijfw]*", ".:pp", {sortsRange(4)}},
      {"_ZNSt3__16__sortIRNS_6__lessI[lmxyd]*", ".:pp", {sortsRange(8)}},
      {"_ZNSt3__16__sortIRNS_6__lessIe*", ".:pp", {sortsRange(16)}},

      // These have their bodies in headers, and call code without flow there.
      {"_ZNSt15basic_streambufI[cw]St11char_traitsI?EE5sputnE* "
       "_ZNSt3__115basic_streambufI[cw]NS_11char_traitsI?EEE5sputn*",
       "+i:ppi",
       {printsBytes(toStreambuf, 1)}},
      {"_ZNSt15basic_streambufI[cw]St11char_traitsI?EE5sputcE* "
       "_ZNSt3__115basic_streambufI[cw]NS_11char_traitsI?EEE5sputc*",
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
         X.after(FLOW_HOOK(fill), {X[0], X[2], X.label(3), X.width(3)});
       }}},
  };
}

} // namespace lstrace
