// lstrace flags: what plain clang needs in order to trace.
#include "cli/Command.h"
#include "render/Json.h"
#include "wrapper/Installation.h"

#include "llvm/Support/Program.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> printFlags();
static Command Flags("flags", "Print the flags that make plain clang trace",
                     printFlags);
static cl::opt<bool> Compile("compile", cl::sub(Flags),
                             cl::desc("Print the flags for compiling"));
static cl::opt<bool> Link("link", cl::sub(Flags),
                          cl::desc("Print the flags for linking"));
static cl::opt<bool> Static("static", cl::sub(Flags),
                            cl::desc("With --link: for a static program"));
static cl::opt<std::string>
    Target("target", cl::sub(Flags), cl::value_desc("TRIPLE"),
           cl::desc("With --link: for another processor"));
static JsonFlag AsJson(Flags);

static Expected<int> printFlags() {
  if (!Compile && !Link)
    return createStringError("flags needs --compile, --link or both");
  Installation Install;
  Arguments Words;
  if (Compile)
    append(Words, Install.compileFlags());
  if (Link) {
    Expected<Arguments> Runtime =
        Install.linkFlags(Static ? Linkage::Static : Linkage::Shared,
                          Target.empty() ? Installation::ownProcessor()
                                         : Triple(Target).getArch());
    if (!Runtime)
      return Runtime.takeError();
    append(Words, *Runtime);
  }

  if (AsJson) {
    printJsonLine(
        outs(), [&](JsonWriter &Json) { writeStrings(Json, "flags", Words); });
    return 0;
  }
  interleave(
      Words, outs(),
      [](StringRef Word) { sys::printArg(outs(), Word, /*Quote=*/false); },
      " ");
  outs() << '\n';
  return 0;
}
