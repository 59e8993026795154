// The part of SymbolTable that turns debug types into layouts.
#include "metadata/SymbolTable.h"
#include "types/DebugTypes.h"
#include "types/LibraryTypes.h"
#include "types/SourceNames.h"

#include "llvm/BinaryFormat/Dwarf.h"
#include "llvm/IR/Constants.h"

using namespace llvm::dwarf;
using namespace lstrace::format;
using llvm::cast, llvm::dyn_cast, llvm::DIBasicType, llvm::DICompositeType,
    llvm::DIType;

namespace lstrace {

using format::TypeKind;

static Type plain(TypeKind Kind, uint64_t Size, TypeId Element = 0,
                  uint64_t Count = 0) {
  Type Result;
  Result.Kind = Kind;
  Result.Size = Size;
  Result.Element = Element;
  Result.Count = Count;
  return Result;
}

static Type floating(llvm::StringRef Name, uint64_t Size) {
  if (Name == "__bf16")
    return plain(TypeKind::BFloat, Size);
  return plain(Size == 16 && !Name.contains("128") ? TypeKind::X87Float
                                                   : TypeKind::Float,
               Size);
}

Type SymbolTable::describeBasic(const DIBasicType &Basic) {
  uint64_t Size = sizeOf(&Basic);
  switch (Basic.getEncoding()) {
  case DW_ATE_boolean:
    return plain(TypeKind::Bool, Size);
  case DW_ATE_float:
    return floating(Basic.getName(), Size);
  case DW_ATE_complex_float: {
    TypeId Half = intern(floating("", Size / 2));
    Type Pair = plain(TypeKind::Struct, Size);
    Pair.Members = {{string("real"), Half, 0, 0},
                    {string("imag"), Half, 4 * Size, 0}};
    return Pair;
  }
  case DW_ATE_signed:
  case DW_ATE_signed_char:
    return plain(Basic.getName() == "char" ? TypeKind::Char : TypeKind::Signed,
                 Size);
  case DW_ATE_unsigned:
  case DW_ATE_unsigned_char:
  case DW_ATE_UTF:
    return plain(
        Basic.getName() == "char" ? TypeKind::Char : TypeKind::Unsigned, Size);
  default:
    // Of the unspecified types, only nullptr's has a size.
    return plain(Size && !Basic.getEncoding() ? TypeKind::Pointer
                                              : TypeKind::Opaque,
                 Size);
  }
}

Type SymbolTable::describeArray(const DICompositeType &Array,
                                unsigned Nesting) {
  TypeId Element = layout(Array.getBaseType(), Nesting);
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

Type SymbolTable::describe(const DIType &Described, unsigned Nesting) {
  uint64_t Size = sizeOf(&Described);
  if (const auto *Basic = dyn_cast<DIBasicType>(&Described))
    return describeBasic(*Basic);
  if (isPointer(&Described) || isReference(&Described))
    return plain(TypeKind::Pointer, Size);
  if (Described.getTag() == DW_TAG_ptr_to_member_type)
    return Size == 8 ? plain(TypeKind::Signed, Size)
                     : plain(TypeKind::Array, Size,
                             intern(plain(TypeKind::Pointer, 8)), Size / 8);
  const auto *Composite = dyn_cast<DICompositeType>(&Described);
  if (!Composite)
    return plain(TypeKind::Opaque, Size);

  if (std::optional<LibraryType> Library = asLibraryType(Composite)) {
    bool IsContainer = Library->Kind >= TypeKind::Sequence;
    if (IsContainer && Nesting == MaxNesting)
      return plain(TypeKind::Opaque, Size);
    Type Result =
        plain(Library->Kind, Size,
              layout(Library->Element, Nesting + IsContainer), Library->Count);
    Result.Offset = Library->Offset;
    Result.Extent = Library->Extent;
    return Result;
  }
  if (Composite->getTag() == DW_TAG_array_type)
    return describeArray(*Composite, Nesting);
  if (Composite->getTag() == DW_TAG_enumeration_type) {
    TypeId Integer = Composite->getBaseType()
                         ? layout(Composite->getBaseType(), Nesting)
                         : intern(plain(TypeKind::Unsigned, Size));
    bool IsSigned = Symbols.Types[Integer].Kind == TypeKind::Signed;
    // A value with no name is shown as a number, whatever its type.
    if (!IsSigned)
      Integer = intern(plain(Symbols.Types[Integer].Kind == TypeKind::Char
                                 ? TypeKind::Signed
                                 : TypeKind::Unsigned,
                             Size));
    IsSigned = Symbols.Types[Integer].Kind == TypeKind::Signed;
    Type Result =
        plain(Size ? TypeKind::Enum : TypeKind::Opaque, Size, Integer);
    for (const llvm::DINode *Element : Composite->getElements()) {
      const auto &Named = *cast<llvm::DIEnumerator>(Element);
      llvm::APInt Bits = Named.getValue().sextOrTrunc(8 * Size);
      Result.Enumerators.push_back(
          {string(Named.getName()),
           (IsSigned ? Bits.sextOrTrunc(64) : Bits.zextOrTrunc(64))
               .getZExtValue()});
    }
    return Result;
  }
  if (Composite->isForwardDecl())
    return plain(TypeKind::Opaque, Size);
  Type Result =
      plain(Composite->getTag() == DW_TAG_union_type ? TypeKind::Union
                                                     : TypeKind::Struct,
            Size);
  for (const DataMember &Member : membersOf(*Composite))
    // A flexible array lies outside its struct.
    if (sizeOf(Member.Type) ||
        stripped(Member.Type)->getTag() != DW_TAG_array_type)
      Result.Members.push_back({string(Member.Name),
                                layout(Member.Type, Nesting), Member.BitOffset,
                                Member.BitSize});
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
  TypeId Id = intern(Result);
  if (auto Library = asLibraryType(Described); Library && Library->IsView)
    Views.insert(Id);
  return Layouts[{Described, Nesting}] = Id;
}

TypeId SymbolTable::type(const DIType *Named) {
  if (auto Known = NamedTypes.find(Named); Known != NamedTypes.end())
    return Known->second;
  TypeId Id = layout(Named, 0);
  if (Named != stripped(Named)) {
    // A struct's members, or an enum's names, are not listed again.
    Type Renamed = Symbols.Types[Id];
    if (!Renamed.Members.empty() || !Renamed.Enumerators.empty() ||
        Views.contains(Id))
      Renamed = plain(TypeKind::Wrapper, Renamed.Size, Id);
    Renamed.Name = string(typeName(Named, IsC));
    Id = intern(Renamed);
  }
  return NamedTypes[Named] = Id;
}

void SymbolTable::addContainers(TypeId Id, uint64_t Offset, uint32_t Guard,
                                std::vector<ValuePart> &List) const {
  const Type &Layout = Symbols.Types[Id];
  if (Offset >= MaxValueSize)
    return;
  switch (Layout.Kind) {
  case TypeKind::Struct:
    for (const Member &Each : Layout.Members)
      addContainers(Each.Type, Offset + Each.BitOffset / 8, Guard, List);
    break;
  case TypeKind::Array: {
    size_t Before = List.size();
    uint64_t Stride = Symbols.Types[Layout.Element].Size;
    for (uint64_t At = 0; At < std::min<uint64_t>(Layout.Size, MaxValueSize) &&
                          (!At || List.size() > Before);
         At += Stride)
      addContainers(Layout.Element, Offset + At, Guard, List);
    break;
  }
  case TypeKind::Optional:
    Guard = Offset + Layout.Count;
    [[fallthrough]];
  case TypeKind::Wrapper:
    addContainers(Layout.Element, Offset + Layout.Offset, Guard, List);
    break;
  case TypeKind::Sequence:
  case TypeKind::Text:
    if (Offset + Layout.Size <= MaxValueSize) {
      size_t Own = List.size();
      List.push_back({Layout.Extent, uint32_t(Offset), uint32_t(Layout.Size),
                      Guard, 0, Views.contains(Id)});
      addContainers(Layout.Element, 0, ValuePart::Unguarded, List);
      List[Own].Nested = List.size() - Own - 1;
    }
    break;
  default:
    // Which member of a union is alive is not known, so none is followed.
    break;
  }
}

llvm::Constant *SymbolTable::constantFor(std::vector<ValuePart> List) {
  if (List.empty())
    return llvm::ConstantPointerNull::get(
        llvm::PointerType::getUnqual(M.getContext()));
  List.emplace_back();
  llvm::Constant *Words = llvm::ConstantDataArray::get(
      M.getContext(),
      llvm::ArrayRef(reinterpret_cast<const uint32_t *>(List.data()),
                     List.size() * sizeof(ValuePart) / sizeof(uint32_t)));
  llvm::Constant *&Global = Lists[Words];
  if (!Global)
    Global = new llvm::GlobalVariable(M, Words->getType(), /*isConstant=*/true,
                                      llvm::GlobalValue::PrivateLinkage, Words,
                                      "lstrace.containers");
  return Global;
}

SymbolTable::Containers SymbolTable::containersOf(TypeId Id, bool) {
  if (auto Known = ContainersOfType.find(Id); Known != ContainersOfType.end())
    return Known->second;
  std::vector<ValuePart> List;
  addContainers(Id, 0, ValuePart::Unguarded, List);
  unsigned Count = 0;
  for (size_t Index = 0; Index < List.size(); Index += 1 + List[Index].Nested)
    ++Count;
  return ContainersOfType[Id] = {constantFor(std::move(List)), Count};
}

llvm::Constant *SymbolTable::textContainer() {
  return constantFor(
      {{{ExtentKind::Terminated, 0, 0, 1}, 0, sizeof(uint64_t)}});
}

} // namespace lstrace
