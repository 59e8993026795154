#include "query/Names.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

#include <set>

using namespace llvm;

namespace lstrace {

static void forEachTable(const Traces &Input,
                         function_ref<void(const Table &)> Visit) {
  for (const std::unique_ptr<TraceFile> &File : Input.Files)
    for (const std::unique_ptr<Table> &Each : File->tables())
      Visit(*Each);
}

static Error noSuch(const Twine &Complaint, StringRef Wanted,
                    ArrayRef<StringRef> Known) {
  constexpr size_t MaxSuggestions = 3;
  std::set<std::pair<unsigned, StringRef>> ByDistance;
  for (StringRef Name : Known) {
    StringRef Unqualified = Name.substr(Name.rfind(':') + 1);
    ByDistance.emplace(std::min(Name.edit_distance_insensitive(Wanted),
                                Unqualified.edit_distance_insensitive(Wanted)),
                       Name);
  }
  std::string Nearest;
  for (auto [Rank, Each] : zip(seq(MaxSuggestions), ByDistance))
    Nearest += (Rank ? ", " : "; the nearest: ") + Each.second.str();
  return createStringError(Complaint + " '" + Wanted + "'" + Nearest);
}

Expected<FunctionSet> findFunctions(const Traces &Input,
                                    ArrayRef<std::string> Globs) {
  std::vector<const Function *> All;
  forEachTable(Input, [&](const Table &Each) {
    append_range(All, make_pointer_range(Each.Functions));
  });
  if (Globs.empty())
    return FunctionSet(All.begin(), All.end());

  FunctionSet Found;
  for (const std::string &Glob : Globs) {
    // `operator[]` is a name, though not a glob.
    std::optional<GlobPattern> Pattern =
        expectedToOptional(GlobPattern::create(Glob));
    auto Matching = make_filter_range(All, [&](const Function *Each) {
      return Each->Name == Glob || Each->LinkageName == Glob ||
             (Pattern && Pattern->match(Each->Name));
    });
    if (Matching.empty()) {
      auto Names = map_range(All, std::mem_fn(&Function::Name));
      return noSuch("no traced function matches", Glob, to_vector(Names));
    }
    Found.insert(Matching.begin(), Matching.end());
  }
  return Found;
}

VariableSet variablesOf(const Traces &Input, const FunctionSet &Functions) {
  VariableSet Found;
  forEachTable(Input, [&](const Table &Each) {
    for (const Site &Where : Each.Sites)
      if (Where.Subject && Functions.contains(Where.Owner))
        Found.insert(Where.Subject);
  });
  return Found;
}

/// The first step that names no member of its record, whose members are added
/// to `Known`. What lies behind a pointer has no layout, so anything fits it.
static const PathStep *findBadStep(const Type &Whole, PathRef Steps,
                                   SmallVectorImpl<StringRef> &Known) {
  if (Steps.empty())
    return nullptr;
  if (std::optional<Member> Part = findPart(Whole, Steps.front()))
    return findBadStep(*Part->Layout, Steps.drop_front(), Known);
  const Type &Layout = unwrap(Whole);
  if (Layout.Kind == TypeKind::Opaque || Layout.Kind == TypeKind::Pointer ||
      Layout.Kind >= TypeKind::Optional || Steps.front().Name.empty())
    return nullptr;
  for (const Member &Each : Layout.Members)
    if (!Each.Name.empty())
      Known.push_back(Each.Name);
  return &Steps.front();
}

Error checkPath(PathRef Steps, const VariableSet &Variables) {
  SmallVector<StringRef> Names, Members;
  const PathStep *Bad = nullptr;
  for (const Variable *Each : Variables) {
    Names.push_back(Each->Name);
    if (Each->Name != Steps.front().Name)
      continue;
    Bad = findBadStep(*Each->Layout, Steps.drop_front(), Members);
    if (!Bad)
      return Error::success();
  }
  if (Bad)
    return noSuch("'" + Steps.front().Name + "' has no member", Bad->Name,
                  Members);
  return noSuch("no recorded variable is named", Steps.front().Name, Names);
}

std::optional<Value> findEnumerator(const Traces &Input, StringRef Name) {
  std::optional<Value> Found;
  forEachTable(Input, [&](const Table &Each) {
    for (const Type &Layout : Each.Types)
      for (const Enumerator &Named : Layout.Enumerators)
        if (Named.Name == Name)
          Found.emplace(Value::Form::Enumerator, Name).Code = Named.Value;
  });
  return Found;
}

} // namespace lstrace
