#include "cli/Launch.h"

#include "cli/Options.h"

#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"

#include <csignal>
#include <spawn.h>
#include <sys/wait.h>
#include <thread>
#include <unistd.h>

using namespace llvm;

namespace lstrace {

static std::vector<std::string> filesIn(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (sys::fs::directory_iterator Each(Folder, Failure), End;
       Each != End && !Failure; Each.increment(Failure))
    Paths.push_back(Each->path());
  sort(Paths);
  return Paths;
}

/// A full disk would end `mode=all` before the failure. So where the largest
/// ring is more than half of the free space, a ring keeps the newest events.
static std::string optionsForWholeRun(StringRef Folder) {
  constexpr uint64_t LargestRing = uint64_t{4} << 30, SmallestRing = 32 << 10;
  ErrorOr<sys::fs::space_info> Space = sys::fs::disk_space(Folder);
  if (!Space || Space->available / 2 >= LargestRing)
    return "mode=all:";
  return "mode=ring:size=" +
         std::to_string(std::max(Space->available / 2, SmallestRing) >> 10) +
         "K:";
}

/// Keeps the size of the traces on the terminal's last line, after a second.
static void showGrowth(StringRef Folder, const std::atomic<bool> &HasEnded) {
  using namespace std::chrono_literals;
  constexpr unsigned QuietTicks = 20;
  for (unsigned Tick = 0; !HasEnded; ++Tick) {
    std::this_thread::sleep_for(50ms);
    if (Tick < QuietTicks)
      continue;
    uint64_t Total = 0;
    for (const std::string &Path : filesIn(Folder))
      if (uint64_t Size = 0; !sys::fs::file_size(Path, Size))
        Total += Size;
    errs() << "\x1b[Krecording: " << grouped(Total >> 20) << " MB\r";
  }
  errs() << "\x1b[K";
}

static int waitFor(pid_t Child, StringRef Folder, bool ShowsGrowth) {
  // Ctrl-C stops the program, and the trace then shows where it was.
  sighandler_t OnInterrupt = std::signal(SIGINT, SIG_IGN);
  std::atomic<bool> HasEnded = false;
  std::jthread Progress;
  if (ShowsGrowth)
    Progress = std::jthread([&] { showGrowth(Folder, HasEnded); });
  int Status = 0;
  sys::RetryAfterSignal(-1, waitpid, Child, &Status, 0);
  HasEnded = true;
  std::signal(SIGINT, OnInterrupt);
  return Status;
}

/// Returns the program's wait status.
static Expected<int> runInto(const Launch &Wanted, StringRef Folder) {
  std::string Options = StringRef(std::getenv("LSTRACE_OPTIONS")).str();
  Options += Options.empty() || Options.back() == ':' ? "" : ":";
  if (Wanted.KeepsWholeRun)
    Options += optionsForWholeRun(Folder);
  Options += "keep=always:output=\"" + Folder.str() + "/%e.%p.lstrace\"";
  setenv("LSTRACE_OPTIONS", Options.c_str(), /*overwrite=*/1);

  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  if (Wanted.DivertsOutput)
    posix_spawn_file_actions_adddup2(&Actions, STDERR_FILENO, STDOUT_FILENO);
  pid_t Child;
  int Failure = posix_spawnp(&Child, Wanted.Program[0], &Actions, nullptr,
                             Wanted.Program, environ);
  posix_spawn_file_actions_destroy(&Actions);
  if (Failure)
    return createFileError(Wanted.Program[0],
                           std::error_code(Failure, std::generic_category()));
  return waitFor(Child, Folder, Wanted.KeepsWholeRun && errs().is_displayed());
}

static std::string TraceFolder;
static std::vector<std::string> WrittenTraces;

static void removeTraces() {
  for (const std::string &Path : WrittenTraces)
    unlink(Path.c_str());
  rmdir(TraceFolder.c_str());
}

/// A closed pipe or an interrupt leaves nothing behind.
static void removeTracesOnSignal() {
  auto Remove = [](int Signal) {
    removeTraces();
    std::signal(Signal, SIG_DFL);
    std::raise(Signal);
  };
  for (int Signal : {SIGPIPE, SIGINT, SIGTERM, SIGHUP})
    if (std::signal(Signal, Remove) == SIG_IGN)
      std::signal(Signal, SIG_IGN);
}

static Expected<Traces> openWrittenTraces(const Launch &Wanted) {
  WrittenTraces = filesIn(TraceFolder);
  if (WrittenTraces.empty())
    return createFileError(
        Wanted.Program[0],
        createStringError("it wrote no trace: no traced function ran"));
  return openTraces(WrittenTraces);
}

Error launch(const Launch &Wanted,
             function_ref<void(Expected<Traces>, int)> Read) {
  SmallString<128> Prefix("lstrace"), Folder;
  if (!Wanted.KeepIn.empty()) {
    Prefix = Wanted.KeepIn.str() + "/lstrace";
    std::ignore = sys::fs::make_absolute(Prefix);
    if (std::error_code Failure = sys::fs::create_directories(Wanted.KeepIn))
      return createFileError(Wanted.KeepIn, Failure);
  }
  if (std::error_code Failure = sys::fs::createUniqueDirectory(Prefix, Folder))
    return createFileError(Prefix, Failure);
  TraceFolder = Folder.str();

  Expected<int> Status = runInto(Wanted, Folder);
  if (Status) {
    Expected<Traces> Input = openWrittenTraces(Wanted);
    bool Removes = Input && Wanted.KeepIn.empty();
    if (Removes)
      removeTracesOnSignal();
    Read(std::move(Input), *Status);
    if (Removes)
      removeTraces();
  }
  // This removes only an empty folder.
  if (sys::fs::remove(Folder))
    note("the traces are in " + Folder);
  return Status.takeError();
}

} // namespace lstrace
