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
    for (const auto &Each : File->tables())
      Visit(*Each);
}

static Error noSuch(const Twine &Complaint, StringRef Wanted,
                    ArrayRef<StringRef> Known) {
  constexpr size_t MaxSuggestions = 3;
  // No name is this long, and the distances would take long to find.
  constexpr size_t MaxLength = 200;
  Wanted = Wanted.take_front(MaxLength);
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
    SmallVector<const Function *> Matching;
    copy_if(All, std::back_inserter(Matching), [&](const Function *Each) {
      return Each->Name == Glob || Each->LinkageName == Glob ||
             (Pattern && Pattern->match(Each->Name));
    });
    // Failing that, it may have been given without its class or namespace.
    if (Matching.empty())
      copy_if(All, std::back_inserter(Matching),
              [Suffix = "::" + Glob](const Function *Each) {
                return Each->Name.ends_with(Suffix);
              });
    if (Matching.empty()) {
      auto Names = map_range(All, std::mem_fn(&Function::Name));
      return noSuch("no traced function matches", Glob, to_vector(Names));
    }
    Found.insert(Matching.begin(), Matching.end());
  }
  return Found;
}

PathRef stepsInThis(PathRef Steps) {
  bool IsInThis = Steps.size() > 2 && Steps[0].Name == "this" &&
                  Steps[1].Kind == StepKind::Dereference;
  return IsInThis ? Steps.drop_front(2) : PathRef();
}

void forEachSite(const Traces &Input, const FunctionSet &Functions,
                 function_ref<void(const Site &)> Visit) {
  forEachTable(Input, [&](const Table &Each) {
    for (const Site &Where : Each.Sites)
      if (Functions.contains(Where.Owner))
        Visit(Where);
  });
}

KnownNames::KnownNames(const Traces &Input, const FunctionSet &Functions) {
  forEachSite(Input, Functions, [&](const Site &Where) {
    if (Where.Subject)
      add(*Where.Subject);
    if (Where.Kind == EventKind::Enter && Where.hasAddress())
      Classes.insert(Where.Layout);
    if (PathRef Inside = stepsInThis(Where.Steps); !Inside.empty())
      StoredMembers.insert(Inside.front().Name);
  });
}

bool KnownNames::has(StringRef Name) const {
  return any_of(Variables,
                [&](const Variable *Each) { return Each->Name == Name; });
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
  bool HoldsNothing = !Layout.isRecord() && !Layout.Element &&
                      Layout.Kind != TypeKind::Opaque &&
                      Layout.Kind != TypeKind::Pointer;
  if (Steps.front().Kind != StepKind::Member ||
      !(Layout.isRecord() || Layout.Kind == TypeKind::Array || HoldsNothing))
    return nullptr;
  for (const Member &Each : Layout.Members)
    if (!Each.Name.empty())
      Known.push_back(Each.Name);
  return &Steps.front();
}

Error KnownNames::check(PathRef Steps) const {
  SmallVector<StringRef> Names, Members;
  const PathStep *Bad = nullptr;
  StringRef Root = Steps.front().Name;
  if (PathRef Inside = stepsInThis(Steps);
      !Inside.empty() && !Classes.empty()) {
    // A derived class's member can be reached by a cast.
    if (StoredMembers.contains(Inside.front().Name) ||
        any_of(Classes, [&](const Type *Each) {
          return !(Bad = findBadStep(*Each, Inside, Members));
        }))
      return Error::success();
    return noSuch("'this' has no member", Bad->Name, Members);
  }
  for (const Variable *Each : Variables) {
    Names.push_back(Each->Name);
    if (Each->Name != Root)
      continue;
    Bad = findBadStep(*Each->Layout, Steps.drop_front(), Members);
    if (!Bad)
      return Error::success();
  }
  if (Bad)
    return noSuch("'" + Root + "' has no member", Bad->Name, Members);
  if (StoredMembers.contains(Root) || any_of(Classes, [&](const Type *Each) {
        return findPart(*Each, Steps.front());
      }))
    return createStringError("no recorded variable is named '" + Root +
                             "'; try 'this->" + Root + "'");
  return noSuch("no recorded variable is named", Root, Names);
}

/// "Node" for "const Node *" and for "std::unique_ptr<Node, ...>".
static StringRef pointeeName(StringRef Name) {
  Name.consume_back("const");
  if (Name = Name.rtrim(); !Name.consume_back("*") && !Name.consume_back("&")) {
    Name = Name.split('<').second;
    int Depth = 0;
    Name = Name.take_until([&](char Letter) {
      Depth += (Letter == '<') - (Letter == '>');
      return Depth < 0 || (Depth == 0 && Letter == ',');
    });
  }
  Name.consume_front("const ");
  return Name.trim();
}

const Type *TypeFinder::pointeeOf(const Type &Pointer) {
  if (unwrap(Pointer).Kind != TypeKind::Pointer)
    return nullptr;
  if (ByName.empty())
    for (const auto &Each : Input.Files.front()->tables())
      for (const Type &Layout : Each->Types) {
        if (Layout.Kind == TypeKind::Opaque || Layout.Kind == TypeKind::Char ||
            Layout.Name.empty())
          continue;
        const Type *&Named =
            ByName.try_emplace(Layout.Name, &Layout).first->second;
        if (Named && Named->Size != Layout.Size)
          Named = nullptr;
      }
  return ByName.lookup(pointeeName(Pointer.Name));
}

std::optional<Value> findEnumerator(const Traces &Input, StringRef Name) {
  std::optional<Value> Found;
  Name = Name.substr(Name.rfind(':') + 1);
  forEachTable(Input, [&](const Table &Each) {
    for (const Type &Layout : Each.Types)
      for (const Enumerator &Named : Layout.Enumerators)
        if (Named.Name == Name)
          Found.emplace(Value::Form::Enumerator,
                        APSInt(APInt(64, Named.Value),
                               Layout.Element &&
                                   Layout.Element->Kind == TypeKind::Unsigned),
                        Name);
  });
  return Found;
}

} // namespace lstrace
