// The part of SymbolTable that turns debug types into layouts.
#include "metadata/Outlines.h"
#include "metadata/SymbolTable.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/DebugInfo.h"

using namespace llvm::dwarf;
using namespace lstrace::format;
using llvm::cast, llvm::dyn_cast, llvm::DICompositeType, llvm::DIType;

namespace lstrace {

using format::TypeKind;

Type SymbolTable::plain(TypeKind Kind, uint64_t Size, TypeId Element,
                        uint64_t Count) {
  Type Result;
  Result.Kind = Kind;
  Result.Size = Size;
  Result.Element = Element;
  Result.Count = Count;
  return Result;
}

Type SymbolTable::describeArray(const DICompositeType &Array,
                                unsigned Nesting) {
  TypeId Element = layout(Array.getBaseType(), Nesting);
  // One wide character is a number, but an array of them is text.
  if (isCharacter(Array.getBaseType()) && !Array.isVector()) {
    Type Unit = Symbols.Types[Element];
    Unit.Kind = TypeKind::Char;
    Element = intern(Unit);
  }
  llvm::SmallVector<uint64_t, 2> Counts = dimensionsOf(Array);
  // Rows of a run-time length have no layout, and a vector of bools is packed.
  if (Counts.empty() || llvm::is_contained(llvm::drop_begin(Counts), 0) ||
      (Array.isVector() && Symbols.Types[Element].Kind == TypeKind::Bool))
    return plain(TypeKind::Opaque, sizeOf(&Array));
  auto ArrayOf = [&](uint64_t Count) {
    return plain(TypeKind::Array, Count * Symbols.Types[Element].Size, Element,
                 Count);
  };
  for (uint64_t Count : llvm::reverse(llvm::drop_begin(Counts)))
    Element = intern(ArrayOf(Count));
  return ArrayOf(Counts.front());
}

Member SymbolTable::describeMember(const DataMember &Described,
                                   unsigned Nesting) {
  TypeId Id = Described.IsSkipped
                  ? intern(plain(TypeKind::Opaque, sizeOf(Described.Type)))
                  : layout(Described.Type, Nesting);
  return {string(Described.Name), Id, Described.BitOffset, Described.BitSize};
}

Type SymbolTable::describeLibraryType(const LibraryType &Library, uint64_t Size,
                                      unsigned Nesting) {
  bool IsContainer = isContainer(Library.Kind);
  if (IsContainer && Nesting == MaxNesting)
    return plain(TypeKind::Opaque, Size);
  Type Result =
      plain(Library.Kind, Size, layout(Library.Element, Nesting + IsContainer),
            IsContainer ? Library.IsView : Library.Count);
  Result.Offset = Library.Offset;
  if (IsContainer)
    Result.Extent = {ExtentKind::Packed, 0, 0,
                     Library.Container.Shape.ElementSize};
  for (const DataMember &Each : Library.Members)
    Result.Members.push_back(describeMember(Each, Nesting));
  return Result;
}

Type SymbolTable::describe(const DIType &Described, unsigned Nesting) {
  uint64_t Size = sizeOf(&Described);
  if (const auto *Basic = dyn_cast<llvm::DIBasicType>(&Described))
    return describeBasic(*Basic);
  if (isPointer(&Described) || isReference(&Described))
    return plain(TypeKind::Pointer, Size);
  if (Described.getTag() == DW_TAG_ptr_to_member_type)
    return describeMemberPointer(cast<llvm::DIDerivedType>(Described));
  const auto *Composite = dyn_cast<DICompositeType>(&Described);
  if (!Composite)
    return plain(TypeKind::Opaque, Size);

  if (std::optional<LibraryType> Library = asLibraryType(Composite))
    return describeLibraryType(*Library, Size, Nesting);
  if (Composite->getTag() == DW_TAG_array_type)
    return describeArray(*Composite, Nesting);
  if (Composite->getTag() == DW_TAG_enumeration_type)
    return describeEnum(*Composite);
  if (Composite->isForwardDecl())
    return plain(TypeKind::Opaque, Size);
  Type Result =
      plain(isUnion(Composite) ? TypeKind::Union : TypeKind::Struct, Size);
  for (const DataMember &Each : membersOf(*Composite))
    // A flexible array lies outside its struct.
    if (sizeOf(Each.Type) || stripped(Each.Type)->getTag() != DW_TAG_array_type)
      Result.Members.push_back(describeMember(Each, Nesting));
  return Result;
}

TypeId SymbolTable::layout(const DIType *Described, unsigned Nesting) {
  Described = stripped(Described);
  if (!Described)
    return 0;
  if (auto Known = Layouts.find({Described, Nesting}); Known != Layouts.end())
    return Known->second;
  Type Result = describe(*Described, Nesting);
  Result.Name = string(typeName(Described, IsC));
  return Layouts[{Described, Nesting}] = intern(Result);
}

TypeId SymbolTable::type(const DIType *Named) {
  if (auto Known = NamedTypes.find(Named); Known != NamedTypes.end())
    return Known->second;
  TypeId Id = layout(Named, 0);
  if (Named != stripped(Named)) {
    // A struct's members, or an enum's names, are not listed again.
    Type Renamed = Symbols.Types[Id];
    if (!Renamed.Members.empty() || !Renamed.Enumerators.empty())
      Renamed = plain(TypeKind::Wrapper, Renamed.Size, Id);
    Renamed.Name = string(typeName(Named, IsC));
    Id = intern(Renamed);
  }
  Origins[Id] = stripped(Named);
  return NamedTypes[Named] = Id;
}

TypeId SymbolTable::pointerWithPointee(const DIType *Pointer) {
  TypeId Pointee = type(pointeeOf(Pointer)), Plain = type(Pointer);
  Type Result = Symbols.Types[Plain];
  Result.Element = Pointee;
  return intern(Result);
}

/// The class's only base, if that starts where the class does.
static const DICompositeType *soleBaseOf(const DICompositeType &Class) {
  const DICompositeType *Sole = nullptr;
  for (const llvm::DINode *Element : Class.getElements()) {
    if (Element->getTag() != DW_TAG_inheritance)
      continue;
    const auto &Base = *cast<llvm::DIDerivedType>(Element);
    if (Sole || Base.isVirtual() || Base.getOffsetInBits())
      return nullptr;
    Sole = asRecord(Base.getBaseType());
  }
  return Sole;
}

TypeId SymbolTable::referentType(const DIType *Named) {
  // Each costs its layout and its routines in every file that has the
  // base.
  constexpr size_t MostSubclasses = 32;
  if (!isDynamic(Named) || asLibraryType(Named))
    return type(Named);
  if (!Subclasses) {
    Subclasses.emplace();
    llvm::DebugInfoFinder Finder;
    Finder.processModule(M);
    for (const DIType *Each : Finder.types())
      if (const auto *Class = dyn_cast<DICompositeType>(Each);
          Class && isDynamic(Class) &&
          Class->getIdentifier().starts_with("_ZTS"))
        for (const auto *Base = soleBaseOf(*Class); Base;
             Base = soleBaseOf(*Base))
          (*Subclasses)[Base].push_back(Class);
  }
  std::vector<const DICompositeType *> Found =
      Subclasses->lookup(stripped(Named));
  if (Found.empty())
    return type(Named);
  TypeId Plain = layout(Named, 0);
  Type Result = Symbols.Types[Plain];
  Result.Name = string(typeName(Named, IsC));
  for (const DICompositeType *Class :
       llvm::ArrayRef(Found).take_front(MostSubclasses))
    Result.Subclasses.push_back(
        {string(("_ZTV" + Class->getIdentifier().drop_front(strlen("_ZTS")))
                    .str()),
         type(Class)});
  TypeId Id = intern(Result);
  Origins[Id] = stripped(Named);
  return Id;
}

ValueDescription SymbolTable::describeCapture(TypeId Id, Usage Used) {
  auto IsX87 = [&](const DIType &Scalar) {
    const auto *Basic = dyn_cast<llvm::DIBasicType>(&Scalar);
    if (!Basic || sizeOf(Basic) < 16)
      return false;
    Type Layout = describeBasic(*Basic);
    return (Layout.Members.empty() ? Layout
                                   : Symbols.Types[Layout.Members[0].Type])
               .Kind == TypeKind::X87Float;
  };
  const DIType *Origin = Origins.lookup(Id);
  ValueDescription Described =
      Origin ? describeValue(Origin, Used, IsX87) : ValueDescription();
  // Describing a subclass may move the table's types.
  for (const Member &Subclass : std::vector(Symbols.Types[Id].Subclasses)) {
    Described.Subclasses.push_back(
        describeCapture(Subclass.Type, Usage::Referent));
    llvm::ArrayRef Symbol =
        llvm::arrayRefFromStringRef(Symbols.Strings[Subclass.Name]);
    Described.Subclasses.back().VtableHash =
        hashOfSymbol(Symbol.data(), Symbol.size());
  }
  return Described;
}

const SymbolTable::Capture &SymbolTable::captureOf(TypeId Id, Usage Used) {
  auto [Known, IsNew] = Captures.try_emplace({Origins.lookup(Id), Id, Used});
  Capture &Found = Known->second;
  if (IsNew) {
    Found.Described = describeCapture(Id, Used);
    Found.Layout = constantFor(Found.Described, M);
  }
  return Found;
}

llvm::Constant *SymbolTable::outlineOf(TypeId Id) {
  llvm::Constant *&Known = Outlines[Id];
  if (Known)
    return Known;
  std::vector<Outline> Nodes = makeOutline(Symbols.Types, Id);
  if (Nodes.empty())
    return Known = llvm::ConstantPointerNull::get(
               llvm::PointerType::getUnqual(M.getContext()));
  static_assert(std::has_unique_object_representations_v<Outline>);
  std::vector<uint16_t> Words(Nodes.size() * sizeof(Outline) /
                              sizeof(uint16_t));
  std::memcpy(Words.data(), Nodes.data(), Nodes.size() * sizeof(Outline));
  llvm::Constant *Array = llvm::ConstantDataArray::get(M.getContext(), Words);
  return Known = new llvm::GlobalVariable(
             M, Array->getType(), /*isConstant=*/true,
             llvm::GlobalValue::PrivateLinkage, Array, "lstrace.outline");
}

} // namespace lstrace
