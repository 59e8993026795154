// The plugin's front end: it hands the passes those marks that clang's own code
// generation drops.
//
// Clang annotates a data member only where code names it, and a bit-field or a
// structured binding nowhere. So before code is generated for a declaration,
// this file adds attributes that do reach the IR:
//
// - A skipped member gets a `btf_decl_tag`, which clang copies into the debug
//   info of the member. So does the first member of a C struct that is a view.
// - The variable behind structured bindings gets an annotation for each binding
//   that names something skipped.
// - A typedef of a vector of bools gets a tag, as its debug info is that of a
//   vector of chars.
//
// It is a library of its own because it needs clang's symbols, which `opt` and
// linkers lack.
#include "Action.h"
#include "MarkNames.h"

#include "clang/AST/Attr.h"
#include "clang/AST/DeclCXX.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace lstrace {
namespace {

bool isMarkedSkip(const Decl &Declared) {
  return llvm::any_of(Declared.specific_attrs<AnnotateAttr>(),
                      [](const AnnotateAttr *Each) {
                        return Each->getAnnotation() == SkipMark;
                      });
}

bool isSkipped(const ValueDecl &Declared) {
  const auto *Field = dyn_cast<FieldDecl>(&Declared);
  return isMarkedSkip(Declared) || (Field && isMarkedSkip(*Field->getParent()));
}

/// Whether the expression is something skipped, a part of it, or a copy of it.
bool namesSkipped(const Expr *Named) {
  if (!Named)
    return false;
  Named = Named->IgnoreImplicit()->IgnoreParenImpCasts();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Named)) {
    const auto *Binding = dyn_cast<BindingDecl>(Reference->getDecl());
    return isSkipped(*Reference->getDecl()) ||
           (Binding && namesSkipped(Binding->getBinding()));
  }
  if (const auto *Member = dyn_cast<MemberExpr>(Named))
    return isSkipped(*Member->getMemberDecl()) ||
           namesSkipped(Member->getBase());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Named))
    return namesSkipped(Element->getBase());
  if (const auto *ArrayCopy = dyn_cast<ArrayInitLoopExpr>(Named))
    return namesSkipped(ArrayCopy->getCommonExpr()->getSourceExpr());
  const auto *Copy = dyn_cast<CXXConstructExpr>(Named);
  return Copy && Copy->getConstructor()->isCopyOrMoveConstructor() &&
         namesSkipped(Copy->getArg(0));
}

void tagInDebugInfo(Decl &Declared, StringRef Tag) {
  Declared.addAttr(
      BTFDeclTagAttr::CreateImplicit(Declared.getASTContext(), Tag));
}

void annotate(VarDecl &Variable, StringRef Text) {
  Variable.addAttr(
      AnnotateAttr::CreateImplicit(Variable.getASTContext(), Text, nullptr, 0));
}

void markBindings(DecompositionDecl &Whole) {
  bool SkipsAll = isMarkedSkip(Whole) || namesSkipped(Whole.getInit());
  for (BindingDecl *Binding : Whole.bindings()) {
    if (!SkipsAll && !isMarkedSkip(*Binding) &&
        !namesSkipped(Binding->getBinding()))
      continue;
    // The binding of a tuple's element is a reference variable of its own.
    if (VarDecl *Holder = Binding->getHoldingVar())
      annotate(*Holder, SkipMark);
    else
      annotate(Whole, (SkipBindingMark + Binding->getName()).str());
  }
}

/// A function's variables and lambdas are among its declarations, so no
/// statement has to be visited. A template is visited once it is instantiated.
void markDeclarations(Decl &Declared) {
  if (Declared.isTemplated() || Declared.isInvalidDecl())
    return;
  if (auto *Whole = dyn_cast<DecompositionDecl>(&Declared))
    markBindings(*Whole);
  else if (auto *Typedef = dyn_cast<TypedefNameDecl>(&Declared);
           Typedef && Typedef->getUnderlyingType()->isExtVectorBoolType())
    tagInDebugInfo(*Typedef, BitsMark);
  else if (auto *Scope = dyn_cast<DeclContext>(&Declared))
    for (Decl *Inner : Scope->noload_decls())
      markDeclarations(*Inner);
}

class MarkForwarder : public DeclarationConsumer<markDeclarations> {
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    auto *Record = dyn_cast<RecordDecl>(Tag);
    if (!Record || Record->isTemplated() || Record->field_empty())
      return;
    for (Decl *Member : Record->decls()) {
      if (auto *Field = dyn_cast<FieldDecl>(Member); Field && isSkipped(*Field))
        tagInDebugInfo(*Field, SkipMark);
      // In C, LSTRACE_VIEW is a static assertion with the mark as its message.
      if (const auto *Assertion = dyn_cast<StaticAssertDecl>(Member))
        if (const auto *Message =
                dyn_cast_or_null<StringLiteral>(Assertion->getMessage());
            Message && Message->getBytes().starts_with(ViewMark))
          tagInDebugInfo(**Record->field_begin(), Message->getBytes());
    }
  }
};

FrontendPluginRegistry::Add<ConsumerAction<MarkForwarder>>
    Registered("lstrace-marks", "Hands lstrace's marks to its passes");

} // namespace
} // namespace lstrace
