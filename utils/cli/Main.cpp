// Parses the command line, and runs the command that it names.
#include "cli/Command.h"

#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace lstrace;

static constexpr int BadInputStatus = 2;

static int fail(StringRef Message) {
  outs().flush();
  errs() << "lstrace: " << Message.split('\n').first << '\n';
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

static Command *chosenCommand() {
  for (cl::SubCommand *Candidate : cl::getRegisteredSubcommands())
    if (*Candidate && !Candidate->getName().empty())
      return static_cast<Command *>(Candidate);
  return nullptr;
}

int main(int Argc, char **Argv) {
  removeLibraryOptions();
  cl::SetVersionPrinter(
      [](raw_ostream &OS) { OS << "lstrace " LSTRACE_VERSION "\n"; });

  std::string Complaint;
  raw_string_ostream Complaints(Complaint);
  if (!cl::ParseCommandLineOptions(
          Argc, Argv, "Reads traces of C and C++ local variables.\n",
          &Complaints)) {
    // An option with a bad value has printed its own line.
    return Complaint.empty() ? BadInputStatus
                             : fail(StringRef(Complaint).split(": ").second);
  }
  Command *Chosen = chosenCommand();
  if (!Chosen)
    return fail("no command given; try 'lstrace --help'");

  Expected<int> Status = Chosen->Run();
  if (!Status)
    return fail(toString(Status.takeError()));
  outs().flush();
  if (std::error_code Failure = outs().error()) {
    outs().clear_error();
    return fail("standard output: " + Failure.message());
  }
  return *Status;
}
