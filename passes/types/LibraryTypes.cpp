#include "types/LibraryTypes.h"

#include "types/library/Describers.h"

#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace lstrace::library;

namespace lstrace {

/// By the template's name, without its namespaces. std::pair needs no row: its
/// members are its meaning.
static const StringMap<Describer *> &describers() {
  static const StringMap<Describer *> Rows = {
      {"array", array},
      {"atomic", atomic},
      {"basic_string", string},
      {"basic_string_view", stringView},
      {"bitset", bitset},
      {"deque", deque},
      {"duration", duration},
      {"expected", expected},
      {"forward_list", forwardList},
      {"initializer_list", span},
      {"list", list},
      {"map", map},
      {"multimap", map},
      {"multiset", set},
      {"optional", optional},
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
  return Rows;
}

bool isInStandardLibrary(const DIType &Type) {
  const DIScope *Outermost = nullptr;
  for (const DIScope *Scope = Type.getScope();
       isa_and_nonnull<DINamespace, DICompositeType>(Scope);
       Scope = Scope->getScope())
    Outermost = Scope;
  return isa_and_nonnull<DINamespace>(Outermost) &&
         is_contained({"std", "__gnu_cxx"}, Outermost->getName());
}

std::optional<LibraryType> asLibraryType(const DIType *Type) {
  const DICompositeType *Class = asRecord(Type);
  if (!Class)
    return std::nullopt;
  if (!isInStandardLibrary(*Class)) {
    std::optional<ViewMembers> Names = viewMembersOf(*Class);
    return Names ? expectedToOptional(describeView(*Class, *Names))
                 : std::nullopt;
  }
  Describer *Describe = describers().lookup(Class->getName().split('<').first);
  return Describe ? Describe(*Class) : std::nullopt;
}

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
  if (!Composite || isUnion(Composite))
    return false;
  return Composite->getTag() == dwarf::DW_TAG_array_type
             ? ownsContents(Composite->getBaseType())
             : AnyOwns(membersOf(*Composite));
}

} // namespace lstrace
