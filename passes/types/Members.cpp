#include "types/Members.h"

#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/TypeMarks.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace llvm::dwarf;

namespace lstrace {
namespace {

/// The bases that lead to a member, outermost first.
using BasePath = SmallVector<StringRef, 2>;

struct MemberFinder {
  /// Whether it looks into bases that are shown by their meaning.
  bool OpensEveryBase;
  bool IsInVirtualBase = false;
  BasePath Path = {};
  std::vector<DataMember> Members = {};
  std::vector<BasePath> Paths = {};

  void add(DataMember Member) {
    Member.IsInVirtualBase = IsInVirtualBase;
    Members.push_back(std::move(Member));
    Paths.push_back(Path);
  }

  void addBase(const DICompositeType &Base, uint64_t BitOffset) {
    if (!OpensEveryBase && asLibraryType(&Base))
      return add({Base.getName().split('<').first.str(), &Base, BitOffset, 0});
    Path.push_back(Base.getName());
    addFields(Base, BitOffset);
    Path.pop_back();
  }

  void addFields(const DICompositeType &Record, uint64_t BitOffset) {
    for (const DINode *Element : Record.getElements()) {
      const auto *Field = dyn_cast<DIDerivedType>(Element);
      if (!Field)
        continue;
      uint64_t Offset = BitOffset + Field->getOffsetInBits();
      const DIType *Type = Field->getBaseType();
      if (Field->getTag() == DW_TAG_inheritance && !Field->isVirtual() &&
          isRecord(Type))
        addBase(*asRecord(Type), Offset);
      else if (Field->getTag() == DW_TAG_member && !Field->isStaticMember() &&
               !Field->isArtificial() &&
               (!Field->getName().empty() || isAggregate(Type)))
        add({Field->getName().str(), Type, Offset,
             Field->isBitField() ? uint32_t(Field->getSizeInBits()) : 0,
             isSkipped(*Field)});
    }
  }
};

/// An anonymous member goes by the names of its own members.
void addNames(const DataMember &Member, std::vector<std::string> &Names) {
  if (!Member.Name.empty())
    Names.push_back(Member.Name);
  else if (const DICompositeType *Anonymous = asRecord(Member.Type))
    for (const DataMember &Inner : fieldsOf(*Anonymous))
      addNames(Inner, Names);
}

/// The last `Count` bases, then the name. Template arguments are left out
/// unless they are asked for.
std::string qualified(StringRef Name, ArrayRef<StringRef> Path, size_t Count,
                      bool WithArguments) {
  SmallVector<StringRef> Words;
  for (StringRef Base : Path.take_back(Count))
    Words.push_back(WithArguments ? Base : Base.split('<').first);
  if (!Name.empty())
    Words.push_back(Name);
  return join(Words, "::");
}

/// The shortest name that fits none of the rivals.
std::string distinctName(StringRef Name, const BasePath &Path,
                         ArrayRef<const BasePath *> Rivals) {
  for (bool WithArguments : {false, true})
    for (size_t Count = 1; Count <= Path.size(); ++Count) {
      std::string Own = qualified(Name, Path, Count, WithArguments);
      if (none_of(Rivals, [&](const BasePath *Rival) {
            return Own == qualified(Name, *Rival, Count, WithArguments);
          }))
        return Own;
    }
  return qualified(Name, Path, Path.size(), false);
}

void makeNamesUnique(std::vector<DataMember> &Members,
                     ArrayRef<BasePath> Paths) {
  std::vector<std::vector<std::string>> Names(Members.size());
  StringMap<SmallVector<size_t, 1>> Owners;
  for (auto [Index, Member] : enumerate(Members)) {
    addNames(Member, Names[Index]);
    for (const std::string &Name : Names[Index])
      Owners[Name].push_back(Index);
  }
  StringMap<unsigned> Uses;
  for (auto [Index, Member] : enumerate(Members)) {
    ArrayRef<StringRef> Path = Paths[Index];
    SmallVector<const BasePath *> Rivals;
    for (const std::string &Name : Names[Index])
      for (size_t Other : Owners[Name])
        if (Other != Index)
          Rivals.push_back(&Paths[Other]);
    // A class's member hides those of its bases.
    if (any_of(Rivals, [&](const BasePath *Rival) {
          return ArrayRef(*Rival).take_front(Path.size()) != Path;
        }))
      Member.Name = distinctName(Member.Name, Paths[Index], Rivals);
    if (unsigned Use = ++Uses[Member.Name]; Use > 1 && !Member.Name.empty())
      Member.Name += "#" + std::to_string(Use);
  }
}

} // namespace

std::vector<DataMember> fieldsOf(const DICompositeType &Record) {
  MemberFinder Finder = {/*OpensEveryBase=*/true};
  Finder.addFields(Record, 0);
  return std::move(Finder.Members);
}

std::vector<DataMember> membersOf(const DICompositeType &Record) {
  MemberFinder Finder = {/*OpensEveryBase=*/false};
  Finder.addFields(Record, 0);
  Finder.IsInVirtualBase = true;
  for (const VirtualBase &Base : virtualBasesOf(Record))
    Finder.addBase(*Base.Type, 8 * Base.Offset);
  makeNamesUnique(Finder.Members, Finder.Paths);
  return std::move(Finder.Members);
}

bool hasOverlaidMembers(const DICompositeType &Record) {
  if (!isUnion(&Record))
    return false;
  // protobuf keeps a message's fields in a union of this one member.
  std::vector<DataMember> Members = fieldsOf(Record);
  return Members.size() != 1 || Members.front().Name != "_impl_";
}

} // namespace lstrace
