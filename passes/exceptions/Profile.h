// Reads the text that format/ExceptionProfile.h describes.
#ifndef LSTRACE_PASSES_EXCEPTIONS_PROFILE_H
#define LSTRACE_PASSES_EXCEPTIONS_PROFILE_H

#include "format/ExceptionProfile.h"

#include "llvm/Support/Error.h"

namespace lstrace {

struct ProfileEntry : format::ProfiledPair {
  /// Where the entry starts in the profile.
  unsigned Line = 0;
};

/// An error names the file, and the line if one is at fault.
llvm::Expected<std::vector<ProfileEntry>> readProfile(llvm::StringRef Path);

/// The entries of the handlers that ran at least `Threshold` times, the most
/// frequent first.
std::vector<ProfileEntry> hotEntries(std::vector<ProfileEntry> Entries,
                                     uint64_t Threshold);

} // namespace lstrace

#endif
