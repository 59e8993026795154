#include "wrapper/Installation.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

Installation::Installation() {
  std::string Program = sys::fs::getMainExecutable("", nullptr);
  Prefix = sys::path::parent_path(sys::path::parent_path(Program));
}

std::string Installation::clang() { return LSTRACE_CLANG; }

std::string Installation::plugin() const {
  return resource("lstrace-" + std::to_string(LLVM_VERSION_MAJOR) + ".so");
}

std::string Installation::resource(const std::string &Name) const {
  return Prefix + "/lib/lstrace/" + Name;
}

Arguments Installation::includeFlags() const {
  // PREFIX/include may hold other libraries' headers, which would hide the
  // user's. This folder has a copy of lstrace.h. It also has the plugin, and
  // Bazel accepts a dependency outside its workspace only in an include folder.
  return {"-I" + Prefix + "/lib/lstrace"};
}

Arguments Installation::compileFlags() const {
  auto Fixed = split(LSTRACE_CODEGEN_FLAGS, ' ');
  Arguments Flags(Fixed.begin(), Fixed.end());
  // -fplugin loads the plugin early enough for it to take options.
  append(Flags, {"-fplugin=" + plugin(), "-fpass-plugin=" + plugin()});
  append(Flags, includeFlags());
  return Flags;
}

Triple::ArchType Installation::ownProcessor() {
  return Triple(LLVM_HOST_TRIPLE).getArch();
}

Expected<Arguments> Installation::linkFlags(Linkage Kind,
                                            Triple::ArchType Processor) const {
  std::string Folder = Prefix + "/lib";
  if (Processor != ownProcessor()) {
    std::string Target =
        Triple::getArchTypeName(Processor).str() + "-linux-gnu";
    Folder += "/" + Target;
    if (!sys::fs::exists(Folder + "/liblstrace.so"))
      return createStringError(
          "there is no runtime for " + Target +
          "; build lstrace with -DLSTRACE_CROSS_TARGETS=" + Target);
  }
  // Unlike a bare -L, this is searched after the toolchain's own folders.
  Arguments Flags = {"-Xlinker", "-L" + Folder, "-llstrace"};
  // A static PIE that has a run path crashes as it starts.
  if (Kind == Linkage::Shared)
    append(Flags, {"-Xlinker", "-rpath=" + Folder});
  else
    Flags.emplace_back("-Wl,--wrap=_Fork,--undefined=__wrap__Fork");
  return Flags;
}

} // namespace lstrace
