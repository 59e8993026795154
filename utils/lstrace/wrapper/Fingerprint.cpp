#include "wrapper/Fingerprint.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;

namespace lstrace {

static Expected<std::string> hashOfFiles(const Arguments &Paths) {
  MD5 Hash;
  for (const std::string &Path : Paths) {
    auto Digest = sys::fs::md5_contents(Path);
    if (!Digest)
      return createFileError(Path, Digest.getError());
    Hash.update(*Digest);
  }
  return toHex(Hash.final());
}

Error appendFingerprint(const Preprocessing &Job, const Installation &Install,
                        const Arguments &PluginInputs) {
  // Scripts use a bare `-E -P` to expand macros, and expect nothing else in the
  // text. sccache, which uses -P too, also minimizes whitespace.
  if (!Job.HasLineMarkers && !Job.MinimizesWhitespace && PluginInputs.empty())
    return Error::success();

  Arguments Paths = {Installation::clang(), Install.plugin()};
  append(Paths, PluginInputs);
  Expected<std::string> Hash = hashOfFiles(Paths);
  if (!Hash)
    return Hash.takeError();

  std::error_code Failure;
  raw_fd_ostream Text(Job.Output, Failure, sys::fs::OF_Append);
  if (Failure)
    return createFileError(Job.Output, Failure);
  // The line marker names a file that does not exist. A cache then cannot vouch
  // for an object by its headers alone, and has to preprocess again.
  // The comment is valid in assembly and linker scripts too.
  if (Job.HasLineMarkers)
    Text << "# 1 \"lstrace-" << *Hash << "\"\n";
  else
    Text << "/* lstrace-" << *Hash << " */\n";
  return Error::success();
}

} // namespace lstrace
