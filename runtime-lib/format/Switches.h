// The blocks that say which dormant functions are on. The process and its
// owner's tools both change them, with atomic operations and no lock.
#ifndef LSTRACE_FORMAT_SWITCHES_H
#define LSTRACE_FORMAT_SWITCHES_H

#include "format/Layout.h"

namespace lstrace::format {

/// The versions of `f` are the symbols `f`, `f.traced` and `f.relay`. Code that
/// was split from an inlined copy of version 0 is named after `f.plain`.
inline constexpr char TracedSuffix[] = "traced";
inline constexpr char RelaySuffix[] = "relay";
inline constexpr char PlainSuffix[] = "plain";

/// The runtime maps the block over memory of this alignment in the program.
inline constexpr uint32_t SwitchAlignment = 4096;

///     | header | Switch[Count] | lists of hosts | names |
///
/// One for each translation unit. Offsets are from the start of the block.
struct SwitchesHeader {
  BlockHeader Block;
  /// Stored last. It is 0 while the block is being written.
  uint32_t Count;
  /// Without the padding.
  uint32_t Used;
  /// Of the block as the compiler made it.
  uint64_t Checksum;
  uint64_t Reserved;
};

struct Switch {
  /// How many functions that are on have this one as a host. Unless it is 0,
  /// a call leaves version 0 at its entry.
  uint32_t Diverted;
  uint32_t IsOn;
  /// The newest version's id. Those between it and 0 are retired.
  uint32_t Version;
  /// The newest version that a call has entered.
  uint32_t Entered;
  /// Offsets of NUL-terminated text.
  uint32_t Name;
  uint32_t LinkageName;
  /// The offset of a list of 32-bit indices: this function, and those whose
  /// version 0 it was inlined into.
  uint32_t Hosts;
  uint32_t HostCount;
};

/// A request, kept for the libraries that are loaded later.
struct Rule {
  /// Twice the request's number, plus 1 for `on`. The greatest that matches a
  /// function counts. It is 0 while the rule is being written.
  uint64_t Request;
  /// NUL-terminated. A repeated request takes the rule that has its glob.
  char Glob[248];
};

struct RulesHeader {
  BlockHeader Block;
  /// The rules that have been claimed. It may pass the capacity.
  uint64_t Count;
  uint64_t Requests;
};

inline constexpr uint32_t RuleCapacity = 511;

struct RulesBlock {
  RulesHeader Header;
  Rule Rules[RuleCapacity];
};

/// `*` is any text and `?` any byte. Nothing else is special, so that a glob
/// can name `operator[]`.
constexpr bool globMatches(const char *Glob, const char *Text) {
  const char *AfterStar = nullptr, *Retry = nullptr;
  while (*Text) {
    if (*Glob == '*') {
      AfterStar = ++Glob;
      Retry = Text;
    } else if (*Glob == '?' || *Glob == *Text) {
      ++Glob;
      ++Text;
    } else if (AfterStar) {
      Glob = AfterStar;
      Text = ++Retry;
    } else {
      return false;
    }
  }
  while (*Glob == '*')
    ++Glob;
  return !*Glob;
}

} // namespace lstrace::format

#endif
