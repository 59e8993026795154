#include "query/MemberValues.h"

#include "query/Names.h"

using namespace llvm;

namespace lstrace {

MemberValues::MemberValues(ArrayRef<Path> Paths) {
  for (PathRef Steps : Paths)
    if (PathRef Inside = stepsInThis(Steps); !Inside.empty())
      Names.push_back(Inside.front().Name);
}

void MemberValues::observe(const Event &Next) {
  if (Next.Kind == EventKind::Gap)
    Members.clear();
  if (Names.empty() || !Next.isStore() || !mayHaveMemory(Next))
    return;
  Store Stored = decodeStore(Next);
  if (std::optional<uint64_t> Address = memoryOf(Next, Stored))
    assign(Next.On->Process, *Address, Stored);
}

void MemberValues::assign(uint32_t Process, uint64_t Address,
                          const Store &Stored) {
  const Type &Layout = *Stored.Layout;
  StringRef Name = Stored.Steps.back().Name;
  auto Each = Members.upper_bound({Process, Address});
  if (Each != Members.begin())
    --Each;
  while (Each != Members.end() &&
         Each->first < std::pair(Process, Address + Layout.Size)) {
    auto &[Place, Old] = *Each;
    if (Place.first != Process || Place.second + Old.Layout->Size <= Address) {
      ++Each;
      continue;
    }
    // A store through a reference or a pointer has another name.
    if (Place.second == Address && Old.Layout->Size == Layout.Size &&
        Old.Held.Is == Stored.New.Is &&
        Stored.Steps.back().Kind != StepKind::Member)
      Name = Old.Name;
    Each = Members.erase(Each);
  }

  if (is_contained(Names, Name))
    Members[{Process, Address}] = {Name, &Layout, Stored.New};
  for (StringRef Inner : Names) {
    std::optional<Member> Part = findPart(Layout, PathStep::member(Inner));
    const Value *Held = partOf(Stored.New, PathStep::member(Inner));
    if (Part && Held)
      Members[{Process, Address + Part->BitOffset / 8}] = {Inner, Part->Layout,
                                                           *Held};
  }
}

std::optional<Value> MemberValues::find(uint32_t Process, uint64_t Object,
                                        const Type &Class,
                                        PathRef Steps) const {
  std::optional<Member> Part = findPart(Class, Steps.front());
  auto Found = Part ? Members.find({Process, Object + Part->BitOffset / 8})
                    : Members.end();
  if (Found == Members.end() || Found->second.Name != Part->Name)
    return std::nullopt;
  return partOf(Found->second.Held, Steps.drop_front());
}

} // namespace lstrace
