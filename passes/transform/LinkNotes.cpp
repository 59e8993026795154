#include "transform/LinkNotes.h"

#include "llvm/IR/Module.h"

using namespace llvm;

namespace lstrace {

static GlobalVariable &declareNote(Module &M, StringRef Name) {
  if (GlobalVariable *Known = M.getGlobalVariable(Name))
    return *Known;
  auto *Added = new GlobalVariable(
      M, Type::getInt8Ty(M.getContext()),
      /*isConstant=*/true, GlobalValue::ExternalWeakLinkage, nullptr, Name);
  GlobalValue::SanitizerMetadata Exempt;
  Exempt.NoAddress = true;
  Added->setSanitizerMetadata(Exempt);
  return *Added;
}

static void defineNote(GlobalVariable &Note) {
  Note.setInitializer(Constant::getNullValue(Note.getValueType()));
  Note.setLinkage(GlobalValue::WeakODRLinkage);
}

static GlobalVariable &noteOf(LinkNote Note, const GlobalObject &Subject) {
  GlobalVariable &Declared = declareNote(
      *const_cast<Module *>(Subject.getParent()),
      ((Note == LinkNote::Traced ? "__lstrace_traced." : "__lstrace_skipped.") +
       GlobalValue::dropLLVMManglingEscape(Subject.getName()))
          .str());
  // Without the note for a function, its changes are merely recorded twice. A
  // secret has to stay one in another library too.
  if (Note == LinkNote::Traced)
    Declared.setVisibility(GlobalValue::HiddenVisibility);
  return Declared;
}

void addLinkNote(LinkNote Note, const GlobalObject &Subject) {
  if (!Subject.isDiscardableIfUnused() && !Subject.isDeclaration())
    defineNote(noteOf(Note, Subject));
}

static constexpr StringLiteral SecretsNote = "__lstrace_has_secrets";

void addSecretsNote(Module &M) { defineNote(declareNote(M, SecretsNote)); }

Value *hasSecretsNote(IRBuilderBase &Builder) {
  return Builder.CreateIsNotNull(
      &declareNote(*Builder.GetInsertBlock()->getModule(), SecretsNote));
}

Value *hasLinkNote(IRBuilderBase &Builder, LinkNote Note,
                   const GlobalObject &Subject) {
  return Builder.CreateIsNotNull(&noteOf(Note, Subject));
}

} // namespace lstrace
