#include "export/PageTables.h"

#include "query/Location.h"
#include "render/Json.h"
#include "render/Text.h"

using namespace llvm;

namespace lstrace {

/// Writing more than this many parts again at each store would be quadratic.
static constexpr size_t MaxRepeatedParts = 16;

void writeRow(JsonWriter &Json, ArrayRef<int64_t> Row) {
  Json.array([&] {
    for (int64_t Cell : Row)
      Json.value(Cell);
  });
}

void writeRows(JsonWriter &Json, StringRef Key, ArrayRef<PageRow> Rows) {
  Json.attributeArray(Key, [&] {
    for (ArrayRef<int64_t> Row : Rows)
      writeRow(Json, Row);
  });
}

int64_t PageTables::text(StringRef Text) {
  auto [Entry, IsNew] = StringIds.try_emplace(Text, Strings.size());
  if (IsNew)
    Strings.push_back(Entry->first());
  return Entry->second;
}

int64_t PageTables::tree(const PageRow &Row) {
  StringRef Bytes(reinterpret_cast<const char *>(Row.data()),
                  Row.size_in_bytes());
  auto [Entry, IsNew] = TreeIds.try_emplace(Bytes, Trees.size());
  if (IsNew)
    Trees.push_back(Row);
  return ~Entry->second;
}

/// Such as ".height" or "[2]".
int64_t PageTables::nameOf(const PathStep &Step) {
  return text(printable(spell({PathStep::member("x"), Step})).substr(1));
}

int64_t PageTables::value(const Value &Held) {
  int64_t Text = text(TextStyle{.IsFull = !Held.hasParts()}.value(Held));
  if (Held.Parts.empty())
    return Text;
  PageRow Row = {Text, /*IsPartial=*/false};
  for (const Value::Part &Each : Held.Parts) {
    if (ArrayRef Pair = Each.Held.Parts; Held.IsKeyed && Pair.size() == 2)
      Row.append(
          {text('[' + TextStyle{.IsFull = true}.value(Pair[0].Held) + ']'),
           value(Pair[1].Held)});
    else
      Row.append({nameOf(Held.Is == Value::Form::Record
                             ? PathStep::member(Each.Name)
                             : PathStep::element(Each.Index)),
                  value(Each.Held)});
  }
  if (Held.Last && !Held.IsKeyed)
    Row.append(
        {nameOf(PathStep::element(std::bit_cast<int64_t>(Held.Length - 1))),
         value(*Held.Last)});
  return tree(Row);
}

static bool hasManyParts(const Value &Held) {
  return Held.Parts.size() > MaxRepeatedParts ||
         any_of(Held.Parts, [](const Value::Part &Each) {
           return hasManyParts(Each.Held);
         });
}

int64_t PageTables::changedValue(Value &Shown, const Value &Held) {
  auto NameOf = [](const Value::Part &Each) {
    return std::pair(Each.Name, Each.Index);
  };
  if (Shown.Is != Held.Is || Held.IsKeyed || Held.Last || Shown.Last ||
      !hasManyParts(Held) ||
      !std::ranges::equal(Shown.Parts,
                          ArrayRef(Held.Parts).take_front(Shown.Parts.size()),
                          {}, NameOf, NameOf))
    return value(Shown = Held);
  PageRow Row = {text(TextStyle().value(Held)), /*IsPartial=*/true};
  Shown.Parts.resize(Held.Parts.size());
  Shown.IsCut = Held.IsCut;
  Shown.Length = Held.Length;
  for (auto [Old, New] : zip(Shown.Parts, Held.Parts)) {
    if (Old == New)
      continue;
    Old.Name = New.Name;
    Old.Index = New.Index;
    Row.append(
        {nameOf(Held.Is == Value::Form::Record ? PathStep::member(New.Name)
                                               : PathStep::element(New.Index)),
         changedValue(Old.Held, New.Held)});
  }
  return tree(Row);
}

int64_t PageTables::layout(const Type *Layout) {
  if (auto Found = LayoutIds.find(Layout); Found != LayoutIds.end())
    return Found->second;
  const Type &Inner = unwrap(*Layout);
  PageRow Row = {static_cast<int64_t>(8 * Layout->Size),
                 Inner.Kind == TypeKind::Array ? layout(Inner.Element) : 0};
  for (const Member &Each : Inner.Members)
    if (auto Part = findPart(*Layout, PathStep::member(Each.Name));
        Part && !Each.Name.empty())
      Row.append({nameOf(PathStep::member(Each.Name)),
                  static_cast<int64_t>(Part->BitOffset),
                  static_cast<int64_t>(Extent().part(*Part).Bits),
                  layout(Part->Layout)});
  Layouts.push_back(Row);
  return LayoutIds[Layout] = std::ssize(Layouts) - 1;
}

void PageTables::write(JsonWriter &Json) const {
  writeRows(Json, "trees", Trees);
  writeRows(Json, "layouts", Layouts);
  writeStrings(Json, "strings", Strings);
}

} // namespace lstrace
