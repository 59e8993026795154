#include "wrapper/Wrapper.h"

#include "wrapper/CommandLine.h"
#include "wrapper/DryRun.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MD5.h"
#include "llvm/Support/WithColor.h"

#include <unistd.h>

using namespace llvm;

namespace lstrace {
namespace {

/// See fingerprint.h.
Expected<Arguments> fingerprintFlags(const Installation &Install,
                                     Arguments Inputs) {
  Inputs.push_back(Installation::clang());
  MD5 Hash;
  for (const std::string &Input : Inputs) {
    auto Digest = sys::fs::md5_contents(Input);
    if (!Digest)
      return createFileError(Input, Digest.getError());
    Hash.update(*Digest);
  }
  return Arguments{"-DLSTRACE_FINGERPRINT=\"lstrace-" + toHex(Hash.final()) +
                       "\"",
                   "-include", Install.resource("fingerprint.h")};
}

Expected<Arguments> compileFlags(const Installation &Install,
                                 const CommandLine &Line, const DryRun &Plan) {
  Arguments Flags = Install.compileFlags();
  // The cleanups that this adds at -O0 would make gcov count a `return` twice.
  if (auto Marks = find(Flags, "-fsanitize-address-use-after-scope");
      Line.CountsLines && Marks != Flags.end())
    Flags.erase(std::prev(Marks), std::next(Marks));

  Arguments Options = Line.PluginOptions;
  if (Line.SelectsAll)
    for (const std::string &Folder : Plan.SystemIncludes)
      Options.push_back("-lstrace-system-include=" + Folder);
  for (const std::string &Map : Plan.PrefixMaps)
    Options.push_back("-lstrace-prefix-map=" + Map);
  // A bare -mllvm would reach the assembler too, which has no plugin.
  for (const std::string &Option : Options)
    append(Flags, {"-Xclang", "-mllvm", "-Xclang", Option});

  Arguments Inputs = Line.PluginInputs;
  Inputs.push_back(Install.plugin());
  for (const std::string &Input : Inputs)
    append(Flags, {"-Xclang", "-fdepfile-entry=" + Input});
  if (Line.OnlyPreprocesses) {
    auto Fingerprint = fingerprintFlags(Install, Inputs);
    if (!Fingerprint)
      return Fingerprint.takeError();
    append(Flags, *Fingerprint);
  }
  return Flags;
}

Expected<Arguments> clangCommand(StringRef Suffix,
                                 ArrayRef<const char *> Argv) {
  auto Line = parseCommandLine(Argv);
  if (!Line)
    return Line.takeError();
  Arguments Command = {Installation::clang() + Suffix.str()};
  append(Command, Line->ClangArguments);
  // Clang's inner tools take none of the driver's flags.
  if (!Argv.empty() && StringRef(Argv.front()).starts_with("-cc1"))
    return Command;

  auto MayMapPaths = [](StringRef Argument) {
    return Argument.contains("-prefix-map=") || Argument.starts_with("@");
  };
  bool NeedsPlan = Line->SelectsAll || !Line->StopsBeforeLinking ||
                   any_of(Line->ClangArguments, MayMapPaths);
  auto Plan = NeedsPlan ? dryRun(Command) : DryRun();
  if (!Plan)
    return Plan.takeError();
  Installation Install;
  auto Flags = compileFlags(Install, *Line, *Plan);
  if (!Flags)
    return Flags.takeError();

  Command.emplace_back("--start-no-unused-arguments");
  append(Command, *Flags);
  if (Plan->Link) {
    auto Runtime = Install.linkFlags(*Plan->Link, Plan->Processor);
    if (!Runtime)
      return Runtime.takeError();
    // A program with nothing traced in it then writes no trace.
    Command.emplace_back("-Wl,--push-state,--as-needed,--no-whole-archive");
    append(Command, *Runtime);
    Command.emplace_back("-Wl,--pop-state");
  }
  Command.emplace_back("--end-no-unused-arguments");
  return Command;
}

Error execute(Arguments &Command) {
  std::vector<char *> Argv;
  for (std::string &Argument : Command)
    Argv.push_back(Argument.data());
  Argv.push_back(nullptr);
  execv(Argv.front(), Argv.data());
  return createStringError("cannot run " + Command.front() + ": " +
                           sys::StrError());
}

} // namespace

int runWrapper(StringRef Suffix, ArrayRef<const char *> Argv) {
  auto Command = clangCommand(Suffix, Argv);
  Error Failure = Command ? execute(*Command) : Command.takeError();
  WithColor::error(errs(), "lstrace-clang" + Suffix.str())
      << toString(std::move(Failure)) << '\n';
  return 2;
}

} // namespace lstrace
