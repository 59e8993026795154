// The libFuzzer target for exception profiles.
#include "InputFile.h"
#include "exceptions/Profile.h"

using namespace llvm;
using namespace lstrace;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  std::string Path = test::fileWith({Data, Size});
  Expected<std::vector<ProfileEntry>> Entries = readProfile(Path);
  if (!Entries) {
    test::checkError(Entries.takeError(), Path);
    return 0;
  }
  std::vector<ProfileEntry> All = hotEntries(*Entries, 0);
  test::require(
      All.size() == Entries->size() &&
          std::ranges::is_sorted(All, std::greater(), &ProfileEntry::Count),
      "with no threshold, all are hot, the most frequent first");
  for (const ProfileEntry &Entry : hotEntries(*Entries, 100))
    test::require(!Entry.Catcher.empty(), "every pair has a handler");
  return 0;
}
