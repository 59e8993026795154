#include "debug/ObjectValues.h"

#include "query/Names.h"

using namespace llvm;

namespace lstrace {

/// In updates, to either side of the moment that was asked for.
static constexpr size_t Reach = 1024;
static constexpr size_t MaxHistories = 64;

Focus everything(const Traces &Input) {
  Focus Wanted = stepwise();
  if (const Index *Summaries = Input.indexOf(*Input.Files.front()))
    for (ArrayRef Chunks : Summaries->threads())
      for (const ChunkSummary &Each : Chunks)
        Wanted.Whole.insert(&Each);
  return Wanted;
}

ObjectValues::ObjectValues(const Traces &Input) : Input(Input) {
  forEachSite(Input, cantFail(findFunctions(Input, {})), [&](const Site &Each) {
    if (Each.Subject && Each.Subject->IsGlobal)
      GlobalWriters.Functions[Each.Owner] = Detail::Own;
  });
}

void ObjectValues::History::add(Moment At, Update Change, Moment Middle) {
  if (!(At < Middle) && Later++ == Reach) {
    Known.To = At;
    return;
  }
  Updates.emplace_back(At, std::move(Change));
  if (At < Middle && Updates.size() > Reach) {
    Watched.apply(Updates.front().second, AtStart);
    Known.From = Updates.front().first.passed();
    Updates.pop_front();
  }
}

ObjectValues::History *ObjectValues::find(const Object &Wanted, Moment At) {
  auto Found = find_if(Histories, [&](const History &Each) {
    return Each.Watched == Wanted && Each.Known.holds(At);
  });
  return Found == Histories.end() ? nullptr : &*Found;
}

void ObjectValues::fetch(ArrayRef<Object> Wanted, Moment At) {
  auto IsMissing = [&](const Object &Each) { return !find(Each, At); };
  if (none_of(Wanted, IsMissing))
    return;
  while (Histories.size() > MaxHistories)
    Histories.pop_front();
  std::vector<std::pair<ObjectFollower, History *>> Followed;
  for (const Object &Each : make_filter_range(Wanted, IsMissing))
    Followed.emplace_back(Each, &Histories.emplace_back(Each));

  Focus Everything = everything(Input);
  Anchors Known;
  Reader Events(Input, &Everything);
  for (const Event *Next; !Followed.empty() && (Next = Events.next());) {
    Known.observe(*Next);
    bool IsAnyFull = false;
    for (auto &[Follower, Log] : Followed) {
      std::optional<Update> Change;
      // What was lost may have changed it.
      if (Next->Kind == EventKind::Gap && !Next->On->IsWholeProcess)
        Change.emplace();
      else if (Follower.mayBeTouched(*Next, Known))
        Change = Follower.Watched.updateBy(Write(*Next, Known.of(*Next)));
      if (!Change)
        continue;
      Change->IsSighting = Next->isStore() && isSighting(*Next);
      Log->add(Moment::before(*Next), std::move(*Change), At);
      IsAnyFull |= Log->Later > Reach;
    }
    if (IsAnyFull)
      erase_if(Followed,
               [](const auto &Each) { return Each.second->Later > Reach; });
  }
}

Value ObjectValues::valueOf(const Object &Wanted, Moment At) {
  fetch(Wanted, At);
  const History *Log = find(Wanted, At);
  if (!Log)
    return {};
  Value Held = Log->AtStart;
  for (const auto &[Made, Change] : Log->Updates)
    if (Made < At)
      Wanted.apply(Change, Held);
  return Held;
}

std::vector<Path> ObjectValues::racingParts(const Object &Wanted, Moment At,
                                            Moment Horizon) {
  fetch(Wanted, At);
  std::vector<Path> Parts;
  if (const History *Log = find(Wanted, At))
    for (const auto &[Made, Change] : Log->Updates)
      if (Made.Thread != At.Thread && At < Made && Made < Horizon &&
          !Change.IsSighting && !is_contained(Parts, Change.Steps))
        Parts.push_back(Change.Steps);
  return Parts;
}

std::optional<LastWrite> ObjectValues::lastWriteTo(const Place &Wanted,
                                                   Moment At) const {
  WriteFinder Writes(Wanted);
  Focus Everything = everything(Input);
  Anchors Known;
  for (Reader Events(Input, &Everything); const Event *Next = Events.next();) {
    if (!(Moment::before(*Next) < At))
      break;
    Known.observe(*Next);
    Writes.isWrite(*Next, Known);
  }
  return Writes.Last;
}

bool WriteFinder::decodesAsWrite(const Event &Next, Anchors &Known) {
  // A reference to it may be bound in every call.
  if (isSighting(Next) && Held.isKnown())
    return false;
  Write Made(Next, Known.of(Next));
  std::optional<Update> Change = Watched.Holder.updateBy(Made);
  if (!Change || !Watched.isChangedBy(*Change))
    return false;
  std::optional<Value> Old;
  if (Made.IsFromElsewhere)
    Old = partOf(Held, Watched.Beyond);
  Watched.Holder.apply(*Change, Held);
  // A change is also reported by each call that it was made for.
  bool IsReportedAgain =
      Old && Old->isKnown() && Old == partOf(Held, Watched.Beyond);
  if (Made.IsSighting || IsReportedAgain)
    return false;
  Last = {Next.id(), std::move(Made.Stored.Steps)};
  append_range(Last->Steps, Change->Taken);
  return true;
}

void ObjectValues::findGlobals() {
  Globals.emplace();
  if (!hasGlobals())
    return;
  DenseSet<std::pair<const Site *, uint32_t>> Seen;
  for (Reader Events(Input, &GlobalWriters);
       const Event *Next = Events.next();) {
    if (!Next->isStore() || !variableOf(*Next).IsGlobal ||
        !Seen.insert({Next->Where, Next->On->Index}).second)
      continue;
    Store Stored = decodeStore(*Next);
    const Variable &Root = *Stored.Subject;
    Object New = {Root.Layout, {}, &Root, {Stored.Steps.front()}};
    if (auto Part = findPart(*Root.Layout, PathRef(Stored.Steps).drop_front());
        Part && Stored.Address)
      New.Address = *Stored.Address - Part->BitOffset / 8;
    auto Same = find_if(*Globals, [&](const Global &Each) {
      return isSameGlobal(*Each.Found.Root, Root) &&
             (!New.Address || !Each.Found.Address ||
              Each.Found.Address == New.Address);
    });
    if (Same == Globals->end())
      Globals->push_back({New, Next->On->Index});
    else if (New.Address)
      Same->Found.Address = New.Address;
  }
}

std::vector<Object> ObjectValues::globals(uint32_t Thread) {
  if (!Globals)
    findGlobals();
  std::vector<Object> Visible;
  for (const Global &Each : *Globals)
    if (Each.Thread == Thread || count_if(*Globals, [&](const Global &Other) {
                                   return isSameGlobal(*Each.Found.Root,
                                                       *Other.Found.Root);
                                 }) == 1)
      Visible.push_back(Each.Found);
  return Visible;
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

const Type *ObjectValues::pointeeOf(const Type &Pointer) {
  if (unwrap(Pointer).Kind != TypeKind::Pointer)
    return nullptr;
  if (TypesByName.empty())
    for (const auto &Each : Input.Files.front()->tables())
      for (const Type &Layout : Each->Types) {
        if (Layout.Kind == TypeKind::Opaque || Layout.Kind == TypeKind::Char ||
            Layout.Name.empty())
          continue;
        const Type *&Named =
            TypesByName.try_emplace(Layout.Name, &Layout).first->second;
        if (Named && Named->Size != Layout.Size)
          Named = nullptr;
      }
  return TypesByName.lookup(pointeeName(Pointer.Name));
}

} // namespace lstrace
