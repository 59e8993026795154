#include "wrapper/DryRun.h"

#include "wrapper/Execute.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/StringSaver.h"

using namespace llvm;

namespace lstrace {
namespace {

using Job = ArrayRef<StringRef>;

constexpr StringLiteral SystemIncludeFlags[] = {
    "-isystem",   "-c-isystem",        "-cxx-isystem",
    "-idirafter", "-internal-isystem", "-internal-externc-isystem"};

void readCompilerJob(Job Words, DryRun &Result) {
  StringRef Output = "-";
  for (auto [Flag, Operand] : zip(Words, Words.drop_front())) {
    if (is_contained(SystemIncludeFlags, Flag))
      Result.SystemIncludes.insert(Operand.str());
    else if (Flag == "-o")
      Output = Operand;
  }
  for (StringRef Word : Words)
    if (Word.consume_front("-fdebug-prefix-map="))
      Result.PrefixMaps.push_back(Word.str());

  // The input is the last word. With -dM the output is a list of macros.
  bool ReadsFile = Words.back() != "-";
  if (is_contained(Words, "-E") && ReadsFile && !is_contained(Words, "-dM"))
    Result.Preprocessed.push_back(
        {Output.str(), !is_contained(Words, "-P"),
         is_contained(Words, "-fminimize-whitespace")});
}

void readJob(Job Words, DryRun &Result) {
  if (is_contained(Words, "-cc1"))
    return readCompilerJob(Words, Result);
  // Only the linker is told its emulation.
  bool IsX86 = is_contained(Words, "elf_x86_64");
  if ((!IsX86 && !is_contained(Words, "aarch64linux")) ||
      is_contained(Words, "-r") || is_contained(Words, "--relocatable"))
    return;
  Result.Link =
      is_contained(Words, "-static") ? Linkage::Static : Linkage::Shared;
  Result.Processor = IsX86 ? Triple::x86_64 : Triple::aarch64;
}

Expected<std::unique_ptr<MemoryBuffer>> printJobs(Arguments Command) {
  SmallString<128> Output;
  if (auto Failure = sys::fs::createTemporaryFile("lstrace", "jobs", Output))
    return createFileError("a temporary file", Failure);
  FileRemover Remover(Output);

  Command.insert(Command.begin() + 1, "-###");
  if (Error Failure = runAndWait(Command, {"", "", Output.str()}).takeError())
    return Failure;
  return errorOrToExpected(MemoryBuffer::getFile(Output));
}

} // namespace

Expected<DryRun> dryRun(const Arguments &Command) {
  auto Output = printJobs(Command);
  if (!Output)
    return Output.takeError();

  BumpPtrAllocator Allocator;
  StringSaver Saver(Allocator);
  DryRun Result;
  for (StringRef Line : split((*Output)->getBuffer(), '\n')) {
    if (!Line.starts_with(" \""))
      continue;
    SmallVector<const char *> Words;
    cl::TokenizeGNUCommandLine(Line, Saver, Words);
    readJob(to_vector_of<StringRef>(Words), Result);
  }
  return Result;
}

} // namespace lstrace
