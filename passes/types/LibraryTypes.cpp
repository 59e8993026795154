#include "types/LibraryTypes.h"

#include "types/library/Describers.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace lstrace::library;

namespace lstrace {

/// By the template's name, without its namespaces. std::pair needs no row: its
/// members are its meaning.
static StringMap<Describer *> standardDescribers() {
  return {
      {"any", any},
      {"array", array},
      {"atomic", atomic},
      {"basic_string", string},
      {"basic_string_view", stringView},
      {"bitset", bitset},
      {"deque", deque},
      {"duration", duration},
      {"expected", expected},
      {"forward_list", forwardList},
      {"function", function},
      {"initializer_list", span},
      {"list", list},
      {"map", map},
      {"multimap", map},
      {"multiset", set},
      {"optional", optional},
      {"path", path},
      {"priority_queue", adaptor},
      {"queue", adaptor},
      {"reference_wrapper", referenceWrapper},
      {"set", set},
      {"shared_ptr", owningPointer},
      {"span", span},
      {"stack", adaptor},
      {"time_point", timePoint},
      {"tuple", tuple},
      {"unique_ptr", owningPointer},
      {"unordered_map", unorderedMap},
      {"unordered_multimap", unorderedMap},
      {"unordered_multiset", unorderedSet},
      {"unordered_set", unorderedSet},
      {"valarray", valarray},
      {"variant", variant},
      {"vector", vector},
      {"weak_ptr", weakPointer},
      // The iterators of both libraries, of libstdc++, and of libc++.
      {"move_iterator", iterator},
      {"reverse_iterator", iterator},
      {"__normal_iterator", iterator},
      {"_Deque_iterator", iterator},
      {"_Fwd_list_const_iterator", iterator},
      {"_Fwd_list_iterator", iterator},
      {"_List_const_iterator", iterator},
      {"_List_iterator", iterator},
      {"_Node_const_iterator", iterator},
      {"_Node_iterator", iterator},
      {"_Rb_tree_const_iterator", iterator},
      {"_Rb_tree_iterator", iterator},
      {"__deque_iterator", iterator},
      {"__forward_list_const_iterator", iterator},
      {"__forward_list_iterator", iterator},
      {"__hash_const_iterator", iterator},
      {"__hash_iterator", iterator},
      {"__hash_map_const_iterator", iterator},
      {"__hash_map_iterator", iterator},
      {"__list_const_iterator", iterator},
      {"__list_iterator", iterator},
      {"__map_const_iterator", iterator},
      {"__map_iterator", iterator},
      {"__tree_const_iterator", iterator},
      {"__tree_iterator", iterator},
      {"__wrap_iter", iterator},
  };
}

static const StringMap<StringMap<Describer *>> &libraries() {
  static const StringMap<StringMap<Describer *>> Rows = {
      {"std", standardDescribers()},
      {"absl",
       {{"InlinedVector", abslInlinedVector},
        {"Span", abslSpan},
        {"StatusOr", abslStatusOr},
        {"flat_hash_map", abslHashMap},
        {"flat_hash_set", abslHashSet},
        {"node_hash_map", abslHashMap},
        {"node_hash_set", abslHashSet},
        {"string_view", abslStringView}}},
      {"boost",
       {{"flat_map", boostFlatMap},
        {"flat_multimap", boostFlatMap},
        {"flat_multiset", boostVector},
        {"flat_set", boostVector},
        {"optional", boostOptional},
        {"small_vector", boostVector},
        {"small_vector_base", boostVector},
        {"variant", boostVariant},
        {"vector", boostVector}}},
      {"Eigen", {{"Array", eigenMatrix}, {"Matrix", eigenMatrix}}},
      {"google",
       {{"ArenaStringPtr", protobufString},
        {"RepeatedField", protobufRepeated},
        {"RepeatedPtrField", protobufRepeatedPointers}}},
      {"llvm",
       {{"ArrayRef", llvmArrayRef},
        {"DenseMap", llvmDenseMap},
        {"DenseSet", llvmDenseSet},
        {"MutableArrayRef", llvmArrayRef},
        {"SmallString", llvmSmallString},
        {"SmallVector", llvmSmallVector},
        {"SmallVectorImpl", llvmSmallVector},
        {"StringRef", llvmStringRef}}},
      {"Qt",
       {{"QByteArray", qtByteArray},
        {"QList", qtList},
        {"QString", qtString},
        {"QStringList", qtStringList},
        {"QVector", qtList}}},
  };
  return Rows;
}

/// The library is the outermost namespace. Qt has none, and starts its classes'
/// names with a Q.
static StringRef libraryOf(const DIType &Type) {
  const DIScope *Outermost = &Type;
  while (isa_and_nonnull<DINamespace, DICompositeType>(Outermost->getScope()))
    Outermost = Outermost->getScope();
  StringRef Name = Outermost->getName();
  if (isa<DINamespace>(Outermost))
    return Name == "__gnu_cxx" ? "std" : Name;
  return Name.size() > 1 && Name[0] == 'Q' && isUpper(Name[1]) ? "Qt" : "";
}

bool isInStandardLibrary(const DIType &Type) {
  return libraryOf(Type) == "std";
}

bool isInKnownLibrary(const DIType &Type) {
  return libraries().contains(libraryOf(Type));
}

std::optional<LibraryType> asLibraryType(const DIType *Type) {
  const DICompositeType *Class = asRecord(Type);
  if (!Class)
    return std::nullopt;
  StringRef Library = libraryOf(*Class);
  if (auto Names = Library == "std" ? std::nullopt : viewMembersOf(*Class))
    return expectedToOptional(describeView(*Class, *Names));
  auto Rows = libraries().find(Library);
  Describer *Describe =
      Rows == libraries().end()
          ? nullptr
          : Rows->second.lookup(Class->getName().split('<').first);
  return Describe ? Describe(*Class) : std::nullopt;
}

/// Its bases' count too. One that the compiler made only destroys the members.
static bool hasOwnDestructor(const DICompositeType &Class) {
  return any_of(Class.getElements(), [](const DINode *Element) {
    if (const auto *Method = dyn_cast<DISubprogram>(Element))
      return Method->getName().starts_with("~") && !Method->isArtificial();
    const DICompositeType *Base =
        Element->getTag() == dwarf::DW_TAG_inheritance
            ? asRecord(cast<DIDerivedType>(Element)->getBaseType())
            : nullptr;
    return Base && hasOwnDestructor(*Base);
  });
}

static bool ownsUnseenMemory(const DIType *Type, unsigned Depth) {
  // A class may hold a container of itself.
  constexpr unsigned MaxDepth = 6;
  const auto *Composite = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (!Composite || Depth == MaxDepth)
    return false;
  auto AnyOwns = [&](ArrayRef<DataMember> Members) {
    return any_of(Members, [&](const DataMember &Member) {
      return !Member.IsSkipped && ownsUnseenMemory(Member.Type, Depth + 1);
    });
  };
  if (std::optional<LibraryType> Library = asLibraryType(Type))
    return Library->OwnsPointee ||
           (!Library->IsView &&
            (ownsUnseenMemory(Library->Element, Depth + 1) ||
             AnyOwns(Library->Members)));
  if (!isRecord(Composite))
    return ownsUnseenMemory(Composite->getBaseType(), Depth + 1);
  // The standard library's other classes are locks, streams and the like.
  if (isInStandardLibrary(*Composite) &&
      !Composite->getName().starts_with("pair<"))
    return false;
  std::vector<DataMember> Members = membersOf(*Composite);
  return AnyOwns(Members) ||
         (hasOwnDestructor(*Composite) &&
          any_of(Members, [](const DataMember &Member) {
            return !Member.IsSkipped && pointsToData(Member.Type);
          }));
}

bool ownsUnseenMemory(const DIType *Type) { return ownsUnseenMemory(Type, 0); }

bool ownsContents(const DIType *Type) {
  auto AnyOwns = [](ArrayRef<DataMember> Members) {
    return any_of(Members, [](const DataMember &Member) {
      return !Member.IsSkipped && ownsContents(Member.Type);
    });
  };
  if (std::optional<LibraryType> Library = asLibraryType(Type))
    return format::isContainer(Library->Kind)
               ? !Library->IsView
               : ownsContents(Library->Element) || AnyOwns(Library->Members);
  const auto *Composite = dyn_cast_or_null<DICompositeType>(stripped(Type));
  if (!Composite || hasOverlaidMembers(*Composite))
    return false;
  return Composite->getTag() == dwarf::DW_TAG_array_type
             ? ownsContents(Composite->getBaseType())
             : AnyOwns(membersOf(*Composite));
}

} // namespace lstrace
