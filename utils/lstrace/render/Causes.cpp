#include "render/Causes.h"

#include "render/Json.h"
#include "render/Sources.h"

#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {
namespace {

/// What is shown of a step.
struct Row {
  std::string What, Place;
  /// What takes the same room as `What`, with no colour.
  size_t Width = 0;
  StringRef Code;
  uint32_t Thread = 0;
  /// With those that are folded into it.
  size_t Steps = 1;
  TrailEnd Rest;
  bool HasSources = false;
  size_t Depth = 0;
  std::vector<size_t> Children;
  /// The rows of its other sources, which stand beneath a nearer reader.
  SmallSetVector<size_t, 2> ShownElsewhere;
};

std::string describeStep(const Event &Step, TextStyle Style) {
  if (Step.Kind != EventKind::Return)
    return Style.describe(Step);
  return Style.paint(Ink::Keyword, "returned") + ' ' +
         Style.value(decodeResult(Step).value_or(Value()));
}

/// Each step goes beneath the nearest that has read it. All the steps of a site
/// that has any folded go into the row of its first.
void arrange(ArrayRef<Cause> Causes, std::map<size_t, Row> &Rows) {
  DenseSet<const Site *> Looping;
  for (const Cause &Each : Causes)
    if (Each.IsFolded)
      Looping.insert(Each.Where);
  DenseMap<const Site *, size_t> FirstOf;
  std::vector<size_t> RowOf;
  for (auto [Index, Each] : enumerate(Causes)) {
    size_t Own = Looping.contains(Each.Where)
                     ? FirstOf.try_emplace(Each.Where, Index).first->second
                     : Index;
    RowOf.push_back(Own);
    Row &Shown = Rows[Own];
    Shown.Steps += Own != Index;
    Shown.Rest.add(Each.Rest);
    Shown.HasSources |= !Each.Sources.empty();
    if (Own == Index && Index != 0) {
      Rows[RowOf[Each.Reader]].Children.push_back(Index);
      Shown.Depth = Rows[RowOf[Each.Reader]].Depth + 1;
    }
  }
  std::map<EventId, size_t> Indices;
  for (auto [Index, Each] : enumerate(Causes))
    if (!Each.IsFolded)
      Indices[Each.Step] = Index;
  for (auto &[Own, Shown] : Rows)
    for (EventId Source : Causes[Own].Sources)
      if (auto Found = Indices.find(Source); Found != Indices.end())
        if (size_t Other = RowOf[Found->second];
            Other != Own && !is_contained(Shown.Children, Other))
          Shown.ShownElsewhere.insert(Other);
}

std::string notesOf(const Row &Shown, const Cause &Step, const Row &Reader) {
  std::string Notes;
  if (Shown.Thread != Reader.Thread)
    Notes += "  thread " + utostr(Shown.Thread);
  if (Step.Role != format::SourceRole::Data)
    Notes += Step.Role == format::SourceRole::Address ? "  (address)"
                                                      : "  (condition)";
  if (Shown.Steps > 1)
    Notes += "  (the nearest of " + grouped(Shown.Steps) + " steps)";
  if (Shown.Rest.Kind != Origin::None)
    Notes += (Shown.HasSources ? "  partly " : "  ") + describe(Shown.Rest);
  return Notes;
}

} // namespace

std::string describe(const TrailEnd &End) {
  if (End.Kind == Origin::Constant)
    return "a constant";
  if (End.Kind == Origin::Lost)
    return "lost from the ring";
  if (End.Function.empty())
    return "from outside";
  return "from outside: " + printable(End.Function) +
         (End.IsUsersFunction ? " (compile it with --lstrace-flow to go on)"
                              : "");
}

Answer printCauses(raw_ostream &OS, const Traces &Input, const Question &Asked,
                   WhyOptions Options, TextStyle Style) {
  Options.FoldsLoops = !Style.IsFull;
  Sources Files(Input);
  // By their causes. Most of those may be folded, and have none.
  std::map<size_t, Row> Rows;
  Answer Found =
      explain(Input, Asked, Options,
              [&](size_t Index, const Cause &, const Event &Step) {
                Row &Own = Rows[Index] = {};
                Own.What = describeStep(Step, Style);
                Own.Width = describeStep(Step, {false, Style.IsFull}).size();
                Own.Thread = Step.On->Id;
                // Output may come from outside all calls.
                if (!Step.Where)
                  return;
                Own.Place = Style.paint(Ink::Function,
                                        printable(Step.In->Callee->Name)) +
                            "  " + placeOf(*Step.Where, Step.line());
                Own.Code = Files.fileOf(*Step.Where).line(Step.line()).trim();
              });
  // A walk that was started again may have found fewer steps.
  Rows.erase(Rows.lower_bound(Found.Causes.size()), Rows.end());
  arrange(Found.Causes, Rows);

  constexpr size_t MaxDepth = 30, PlaceColumn = 40, MaxCode = 100;
  StringRef LastCode;
  DenseSet<size_t> Printed;
  auto PrintRow = [&](const Row &Shown, size_t Depth, StringRef Notes) {
    size_t Indent = 2 * std::min(Depth, MaxDepth);
    OS.indent(Indent) << Shown.What;
    OS.indent(PlaceColumn - std::min(Indent + Shown.Width, PlaceColumn - 2))
        << Shown.Place << Style.paint(Ink::Keyword, Notes) << '\n';
  };
  for (std::vector<size_t> ToPrint = {0}; !ToPrint.empty();) {
    size_t Index = ToPrint.back();
    ToPrint.pop_back();
    const Row &Own = Rows[Index];
    append_range(ToPrint, reverse(Own.Children));
    PrintRow(Own, Own.Depth, notesOf(Own, Found.Causes[Index], Rows[0]));
    Printed.insert(Index);
    if (!Own.Code.empty() &&
        std::exchange(LastCode, Own.Code).data() != Own.Code.data())
      OS.indent(PlaceColumn)
          << Style.paint(Ink::Faint,
                         "| " + printable(Style.IsFull
                                              ? Own.Code
                                              : Own.Code.take_front(MaxCode)))
          << '\n';
    for (size_t Other : Own.ShownElsewhere)
      PrintRow(Rows[Other], Own.Depth + 1,
               Printed.contains(Other) ? "  (shown above)" : "  (shown below)");
  }
  return Found;
}

Answer printCausesAsJson(raw_ostream &OS, const Traces &Input,
                         const Question &Asked, const WhyOptions &Options) {
  std::vector<std::string> Lines;
  Answer Found =
      explain(Input, Asked, Options,
              [&](size_t Index, const Cause &Own, const Event &Step) {
                Lines.resize(std::max(Lines.size(), Index + 1));
                raw_string_ostream Line(Lines[Index] = "");
                printJsonLine(Line, [&](JsonWriter &Json) {
                  writeEventFields(Json, Step);
                  writeStrings(Json, "sources",
                               map_range(Own.Sources,
                                         [](EventId Id) { return spell(Id); }));
                  if (Own.Rest.Kind != Origin::None)
                    writeAttribute(Json, "origin", nameOf(Own.Rest.Kind));
                  if (!Own.Rest.Function.empty())
                    writeAttribute(Json, "origin_function",
                                   printable(Own.Rest.Function));
                });
              });
  Lines.resize(Found.Causes.size());
  interleave(Lines, OS, "");
  return Found;
}

} // namespace lstrace
