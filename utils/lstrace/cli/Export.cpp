// lstrace export: a trace for a viewer.
#include "cli/Options.h"
#include "export/Html.h"
#include "export/Perfetto.h"

using namespace llvm;
using namespace lstrace;

static Expected<int> exportTrace();
static Command Export("export", "Write a trace for Perfetto, a browser or SQL",
                      exportTrace);
static TracePaths Paths(Export);

enum class Viewer : uint8_t { Perfetto, Html, Rows };
static cl::opt<Viewer> Format(
    "format", cl::sub(Export), cl::Required, cl::desc("The viewer"),
    cl::values(clEnumValN(Viewer::Perfetto, "perfetto", "Perfetto's protobuf"),
               clEnumValN(Viewer::Html, "html", "A page that works offline"),
               clEnumValN(Viewer::Rows, "rows", "JSON Lines for SQL engines")));
static cl::opt<std::string> OutputPath("o", cl::sub(Export), cl::Required,
                                       cl::value_desc("FILE"),
                                       cl::desc("The file to write"));
static cl::list<std::string>
    Counters("counter", cl::sub(Export), cl::value_desc("PATH"),
             cl::desc("For Perfetto: plot this variable on a track"));
static FilterOptions Filtering(Export);

static Error write(raw_ostream &OS, const Selection &Chosen) {
  if (Format == Viewer::Perfetto)
    return exportPerfetto(OS, Chosen, Counters);
  exportHtml(OS, Chosen);
  return Error::success();
}

static Expected<int> exportTrace() {
  if (Format != Viewer::Perfetto && !Counters.empty())
    return createStringError("--counter needs --format=perfetto");
  Expected<Filters> Wanted = Filtering.parse();
  if (!Wanted)
    return Wanted.takeError();
  Expected<Traces> Input = openTraces(Paths);
  if (!Input)
    return Input.takeError();
  if (Format == Viewer::Rows) {
    if (Error Failure = exportRows(std::move(*Input), *Wanted, OutputPath))
      return Failure;
    return 0;
  }
  Expected<Selection> Chosen = Selection::create(*Input, std::move(*Wanted));
  if (!Chosen)
    return createFileError(Paths.front(), Chosen.takeError());
  if (Format == Viewer::Html)
    if (Error Failure = checkFitsPage(*Chosen))
      return createFileError(Paths.front(), std::move(Failure));
  if (Error Failure = writeFile(OutputPath, *Input, [&](raw_ostream &OS) {
        return write(OS, *Chosen);
      }))
    return Failure;
  return 0;
}
