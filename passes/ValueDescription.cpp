#include "ValueDescription.h"

#include "format/TableCodec.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace lstrace {

static constexpr StringLiteral DescriptionAttribute = "lstrace-description";

bool ValueDescription::isPlain() const {
  return Parts.empty() && Subclasses.empty() &&
         all_of(Shown, [](uint8_t Bits) { return Bits == UINT8_MAX; });
}

unsigned ValueDescription::hashCount() const {
  return count_if(Parts, [](const PartDescription &Part) {
    return isHashed(Part.Place.Kind);
  });
}

Constant *constantFor(const ValueDescription &Described, Module &M) {
  if (Described.isPlain())
    return ConstantPointerNull::get(PointerType::getUnqual(M.getContext()));
  std::string Encoded;
  format::encode(Described, Encoded);
  Constant *Bytes =
      ConstantDataArray::getString(M.getContext(), Encoded, /*AddNull=*/false);
  // Equal descriptions share a constant, so that equal captures look equal.
  std::string Name =
      "lstrace.description." + utohexstr(xxh3_64bits(StringRef(Encoded)));
  GlobalVariable *Global = M.getNamedGlobal(Name);
  if (!Global) {
    Global = new GlobalVariable(M, Bytes->getType(), /*isConstant=*/true,
                                GlobalValue::PrivateLinkage, Bytes, Name);
    Global->addAttribute(DescriptionAttribute);
  }
  return Global;
}

std::optional<ValueDescription> descriptionIn(const Value &Pointer) {
  const auto *Global = dyn_cast<GlobalVariable>(&Pointer);
  if (!Global || !Global->hasAttribute(DescriptionAttribute))
    return std::nullopt;
  std::string_view Encoded =
      cast<ConstantDataArray>(Global->getInitializer())->getRawDataValues();
  ValueDescription Described;
  [[maybe_unused]] bool IsWhole = format::decode(Encoded, Described);
  assert(IsWhole && Encoded.empty());
  return Described;
}

} // namespace lstrace
