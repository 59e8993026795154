#include "selection/SourceFiles.h"

#include "types/SourceNames.h"

#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

static cl::list<std::string>
    PrefixMaps("lstrace-prefix-map", cl::value_desc("old=new"),
               cl::desc("One of the compiler's -fdebug-prefix-map options"));

std::string canonicalPath(StringRef Path) {
  SmallString<128> Result;
  if (sys::fs::real_path(Path, Result)) {
    Result = Path;
    sys::path::remove_dots(Result, /*remove_dot_dot=*/true);
  }
  return Result.str().rtrim('/').str();
}

std::string locateSource(const DIFile &File) {
  // The name alone is relative to where the compiler runs, which
  // -fdebug-compilation-dir may have renamed.
  std::string Spellings[] = {absolutePath(File), File.getFilename().str()};
  // Of the maps that fit, clang takes the last.
  for (StringRef Map : reverse(PrefixMaps))
    for (StringRef Spelling : Spellings) {
      auto [Old, New] = Map.split('=');
      SmallString<128> Path = Spelling;
      if (sys::path::replace_path_prefix(Path, New, Old) &&
          sys::fs::is_regular_file(Path))
        return Path.str().str();
    }
  for (const std::string &Spelling : Spellings)
    if (sys::fs::is_regular_file(Spelling))
      return Spelling;
  return "";
}

} // namespace lstrace
