#include "debug/SourcePaths.h"

#include "query/Names.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace lstrace {

SourcePaths::SourcePaths(const Traces &Input, const json::Object *Moved)
    : Texts(Input), IsPacked(Input.Files.front()->packed()) {
  if (Moved)
    for (const auto &[From, To] : *Moved)
      if (std::optional<StringRef> Folder = To.getAsString())
        Folders.emplace_back(From.str(), *Folder);
  // Of two that fit a path, the longer comes first.
  sort(Folders, std::greater());
  forEachSite(Input, cantFail(findFunctions(Input, {})),
              [&](const Site &Each) { fileOf(Each).Sites.push_back(&Each); });
}

std::string SourcePaths::pathOf(const Site &Where) const {
  SmallString<128> Name(Where.File);
  if (sys::path::is_relative(Name)) {
    Name = Where.Owner->Home->Directory;
    sys::path::append(Name, Where.File);
  }
  sys::path::remove_dots(Name, /*remove_dot_dot=*/true);
  for (const auto &[From, To] : Folders)
    if (sys::path::replace_path_prefix(Name, From, To))
      break;
  return json::isUTF8(Name) ? Name.str().str() : json::fixUTF8(Name);
}

SourcePaths::File &SourcePaths::fileOf(const Site &Where) {
  File *&Named = ByName[{Where.Owner->Home, Where.File.data()}];
  if (Named)
    return *Named;
  std::string Path = pathOf(Where);
  File *&Found = ByPath[Path];
  if (!Found)
    Found = &Files.emplace_back(File{Path, {&Where}});
  return *(Named = Found);
}

json::Object SourcePaths::describe(const File &Shown) {
  json::Object Source{{"name", sys::path::filename(Shown.Path).str()},
                      {"path", Shown.Path}};
  // A pack has the text that was compiled, whatever this machine's file holds.
  if (IsPacked && Folders.empty() && !textOf(Shown).Lines.empty())
    Source["sourceReference"] =
        1 + std::ranges::find(Files, Shown.Path, &File::Path) - Files.begin();
  return Source;
}

static bool isStoppable(const Site &Where) {
  return !Where.isArgument() && Where.Line &&
         !has(Where.Kind, format::PushesCall | format::IsHop) &&
         (is_contained({EventKind::Line, EventKind::Branch, EventKind::Result},
                       Where.Kind) ||
          !has(Where.Kind, format::IsHidden));
}

std::multimap<uint32_t, const Site *> SourcePaths::stopsIn(const File &Shown) {
  constexpr uint32_t MaxFunctionLines = 100'000;
  const SourceFile &Text = textOf(Shown);
  std::multimap<uint32_t, const Site *> Stops;
  for (const Site *Each : Shown.Sites) {
    if (isStoppable(*Each))
      Stops.emplace(Each->Line, Each);
    if (Each->Kind != EventKind::Return ||
        !(Each->Flags & format::SiteHasLine) ||
        Each->Line - Each->Owner->Start.Line > MaxFunctionLines)
      continue;
    // Several returns share a site at the function's end. Only their events
    // have their lines, and one that never ran has none.
    for (uint32_t Line = Each->Owner->Start.Line; Line < Each->Line; ++Line)
      if (Text.Lines.empty() || Text.line(Line).contains_insensitive("return"))
        Stops.emplace(Line, Each);
  }
  return Stops;
}

/// How many of their last components two paths share.
static size_t sharedEnd(StringRef A, StringRef B) {
  using sys::path::rbegin, sys::path::rend;
  return std::distance(
      rbegin(A), std::mismatch(rbegin(A), rend(A), rbegin(B), rend(B)).first);
}

const SourcePaths::File *SourcePaths::find(const json::Object &Source) {
  if (uint64_t Index = Source.getInteger("sourceReference").value_or(0) - 1ULL;
      Index < Files.size())
    return &Files[Index];
  StringRef Path = Source.getString("path").value_or("");
  const File *Best = nullptr;
  size_t Longest = 0;
  for (const File &Each : Files) {
    if (Each.Path == Path || sys::fs::equivalent(Each.Path, Path))
      return &Each;
    // A file of another machine is taken for the one whose path ends alike.
    size_t Shared = sharedEnd(Each.Path, Path);
    if (!Shared || Shared < Longest ||
        (sys::fs::exists(Each.Path) && sys::path::is_absolute(Path)))
      continue;
    Best = Shared > Longest ? &Each : nullptr;
    Longest = Shared;
  }
  return Best;
}

} // namespace lstrace
