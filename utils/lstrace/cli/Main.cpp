// Parses the command line, and runs the command that it names.
#include "cli/Options.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace lstrace;

static constexpr int BadInputStatus = 2;
static constexpr size_t OutputBufferSize = 64 << 10;

static int fail(const Twine &Message) {
  note(Message);
  return BadInputStatus;
}

/// libLLVM registers thousands of options of its own when it is loaded.
static void removeLibraryOptions() {
  SmallVector<cl::Option *> Foreign;
  for (auto &[Name, Option] : cl::getRegisteredOptions())
    if (Name != "help" && Name != "h" && Name != "version")
      Foreign.push_back(Option);
  for (cl::Option *Option : Foreign)
    Option->removeArgument();
}

static Command *findCommand(StringRef Name) {
  for (cl::SubCommand *Candidate : cl::getRegisteredSubcommands())
    if (!Name.empty() && Candidate->getName() == Name)
      return static_cast<Command *>(Candidate);
  return nullptr;
}

/// Puts the first of the parser's complaints in one line.
static int failToParse(StringRef Complaints, const Command *Chosen) {
  // An option with a bad value has printed its own line.
  if (Complaints.empty())
    return BadInputStatus;
  StringRef First = Complaints.split('\n').first.split(": ").second;
  First = First.split("  Try").first.rtrim("!.");
  std::string Name = Chosen ? Chosen->getName().str() + ' ' : "";
  return fail(First + "; try 'lstrace " + Name + "--help'");
}

static int finishOutput(int Status) {
  outs().flush();
  std::error_code Failure = outs().error();
  outs().clear_error();
  if (Failure && Failure != std::errc::broken_pipe)
    return fail("standard output: " + Failure.message());
  return Status;
}

int Command::runAndReport() const {
  if (!outs().is_displayed())
    outs().SetBufferSize(OutputBufferSize);
  Expected<int> Status = Run();
  return finishOutput(Status ? *Status : fail(toString(Status.takeError())));
}

int main(int Argc, char **Argv) {
  removeLibraryOptions();
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "lstrace " LSTRACE_VERSION "\n"; });

  Command *Chosen = findCommand(Argc > 1 ? Argv[1] : "");
  char **Dashes = std::find(Argv, Argv + Argc, StringRef("--"));
  if (Chosen && Chosen->Takes == Command::TakesProgram &&
      Dashes != Argv + Argc) {
    Chosen->Program = Dashes + 1;
    Argc = static_cast<int>(Dashes - Argv);
  }
  std::string Complaints;
  raw_string_ostream ComplaintStream(Complaints);
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Reads and explains traces of C and C++ programs.\n",
          &ComplaintStream))
    return failToParse(Complaints, Chosen);
  if (!Chosen)
    return fail("no command given; try 'lstrace --help'");
  return Chosen->runAndReport();
}
