#include "wrapper/Wrapper.h"

#include "wrapper/CommandLine.h"
#include "wrapper/DryRun.h"
#include "wrapper/Execute.h"
#include "wrapper/Fingerprint.h"

#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace lstrace {
namespace {

constexpr StringLiteral WrapperName = "lstrace-clang";
constexpr StringLiteral ScannerSuffix = "-scan-deps";

Arguments compileFlags(const Installation &Install, const CommandLine &Line,
                       const DryRun &Plan) {
  Arguments Flags = Install.compileFlags();
  // The cleanups that this adds at -O0 would make gcov count a `return` twice.
  if (auto Marks = find(Flags, "-fsanitize-address-use-after-scope");
      Line.CountsLines && Marks != Flags.end())
    Flags.erase(std::prev(Marks), std::next(Marks));

  // The names of blocks tell the user's tests from the compiler's.
  if (Line.RecordsFlow)
    Flags.emplace_back("-fno-discard-value-names");

  Arguments Options = Line.PluginOptions;
  if (Line.SelectsAll)
    for (const std::string &Folder : Plan.SystemIncludes)
      Options.push_back("-lstrace-system-include=" + Folder);
  for (const std::string &Map : Plan.PrefixMaps)
    Options.push_back("-lstrace-prefix-map=" + Map);
  // A bare -mllvm would reach the assembler too, which has no plugin.
  for (const std::string &Option : Options)
    append(Flags, {"-Xclang", "-mllvm", "-Xclang", Option});

  for (const std::string &Input : Line.PluginInputs)
    append(Flags, {"-Xclang", "-fdepfile-entry=" + Input});
  append(Flags, {"-Xclang", "-fdepfile-entry=" + Install.plugin()});
  return Flags;
}

/// The user's command, as plain clang takes it.
Arguments clangCommand(StringRef Suffix, const Installation &Install,
                       const CommandLine &Line) {
  Arguments Command = {Installation::clang() + Suffix.str()};
  // These headers have std::string and the streams compiled with flow, in place
  // of the library's own copies. They precede any library that the user names.
  if (Line.RecordsFlow)
    append(Command,
           {"--start-no-unused-arguments", "-isystem",
            Install.resource("flow-include"), "--end-no-unused-arguments"});
  append(Command, Line.ClangArguments);
  return Command;
}

/// The flags to put after the user's.
Expected<Arguments> addedFlags(const Installation &Install,
                               const CommandLine &Line, const DryRun &Plan) {
  Arguments Flags = {"--start-no-unused-arguments"};
  append(Flags, compileFlags(Install, Line, Plan));
  if (Plan.Link) {
    auto Runtime = Install.linkFlags(*Plan.Link, Plan.Processor);
    if (!Runtime)
      return Runtime.takeError();
    // A program with nothing traced in it then writes no trace.
    Flags.emplace_back("-Wl,--push-state,--as-needed,--no-whole-archive");
    append(Flags, *Runtime);
    Flags.emplace_back("-Wl,--pop-state");
  }
  Flags.emplace_back("--end-no-unused-arguments");
  return Flags;
}

/// A dry run starts clang once more, so a plain compile does without.
bool needsDryRun(const CommandLine &Line) {
  auto MapsPaths = [](StringRef Flag) { return Flag.contains("-prefix-map="); };
  return Line.SelectsAll || Line.OnlyPreprocesses || !Line.StopsBeforeLinking ||
         any_of(Line.ClangArguments, MapsPaths);
}

Expected<int> runClang(StringRef Suffix, ArrayRef<const char *> Argv) {
  auto Line = parseCommandLine(Argv);
  if (!Line)
    return Line.takeError();
  Installation Install;
  Arguments Command = clangCommand(Suffix, Install, *Line);
  // Clang's inner tools take none of the driver's flags.
  if (!Argv.empty() && StringRef(Argv.front()).starts_with("-cc1"))
    return replaceProcess(Command);

  auto Plan = needsDryRun(*Line) ? dryRun(Command) : DryRun();
  if (!Plan)
    return Plan.takeError();
  auto Flags = addedFlags(Install, *Line, *Plan);
  if (!Flags)
    return Flags.takeError();
  append(Command, *Flags);
  if (!Line->OnlyPreprocesses)
    return replaceProcess(Command);

  Expected<int> Status = runAndWait(Command);
  if (Status && *Status == 0)
    for (const Preprocessing &Job : Plan->Preprocessed)
      if (Error Failure = appendFingerprint(Job, Install, Line->PluginInputs))
        return Failure;
  return Status;
}

/// clang-scan-deps interprets the compile command after its "--" without
/// running it. So a wrapper's command is replaced by a plain clang command that
/// finds the same headers.
Expected<int> runScanner(ArrayRef<const char *> Argv) {
  ArrayRef Own = Argv.take_until([](StringRef Word) { return Word == "--"; });
  ArrayRef Compile = Argv.drop_front(std::min(Own.size() + 1, Argv.size()));
  StringRef Suffix = Compile.empty() ? "" : sys::path::filename(Compile[0]);
  Arguments Command = {Installation::clang() + ScannerSuffix.str()};
  if (!Suffix.consume_front(WrapperName)) {
    Command.insert(Command.end(), Argv.begin(), Argv.end());
    return replaceProcess(Command);
  }

  auto Line = parseCommandLine(Compile.drop_front());
  if (!Line)
    return Line.takeError();
  Command.insert(Command.end(), Own.begin(), Own.end());
  Command.emplace_back("--");
  Installation Install;
  append(Command, clangCommand(Suffix, Install, *Line));
  append(Command, Install.includeFlags());
  return replaceProcess(Command);
}

} // namespace

int runWrapper(StringRef Suffix, ArrayRef<const char *> Argv) {
  Expected<int> Status =
      Suffix == ScannerSuffix ? runScanner(Argv) : runClang(Suffix, Argv);
  if (Status)
    return *Status;
  WithColor::error(errs(), (WrapperName + Suffix).str())
      << toString(Status.takeError()) << '\n';
  return 2;
}

} // namespace lstrace
