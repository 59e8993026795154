// What the standard library's functions are known to do, by their names. It
// holds for libstdc++ and libc++, whether or not the body is in the module.
#ifndef LSTRACE_PASSES_ANALYSIS_LIBRARYCALLS_H
#define LSTRACE_PASSES_ANALYSIS_LIBRARYCALLS_H

#include "analysis/ModuleIndex.h"

#include "llvm/IR/Instructions.h"

namespace lstrace {

/// What a call does to the object that is its first argument.
enum class ObjectEffect : uint8_t {
  Unknown,
  /// The value stays.
  Keeps,
  /// The value stays, and no other memory is written either.
  OnlyFinds,
  /// If it changes the value, then it changes the size.
  MayResize,
  /// If it returns, it has given the object a value.
  Sets,
};

ObjectEffect effectOnObject(const Callee &Called);

/// A member of a container that owns its elements, not of a view.
bool isContainerMember(const Callee &Called);
/// A part of the containers that is compiled into the library. It runs none of
/// the program's code but `operator new` and `operator delete`.
bool isContainerSupport(const Callee &Called);
/// It writes nothing but its object, its result, and what it takes by a pointer
/// or reference that is not const; given that it runs no unknown code.
bool keepsToItsArguments(const Callee &Called);
/// It takes over a pointer, and leaves what that points at as it is.
bool adoptsPointer(const Callee &Called);
/// The argument that points at raw memory, in which it makes an object.
std::optional<unsigned> constructedArgument(const Callee &Called);
/// Its result lets the holder write the elements of its first argument.
bool givesRange(const Callee &Called);

/// It writes data from its other arguments into its first, as strcpy does.
bool fillsFirstArgument(const Callee &Called);
/// It fills its first argument, or its result holds or shows the data of an
/// argument. A length or a comparison does not count.
bool copiesArguments(const Callee &Called);
/// It may add its second argument to a map or a set as a key.
bool addsKey(const Callee &Called);

/// A lock, a stream or the like, whose bytes mean nothing to its user.
bool isOpaqueHandle(const llvm::DIType *Type);

/// How a function of std::atomic makes the value that it writes.
struct AtomicWrite {
  /// Applied to the result and the operand, unless it is Xchg.
  llvm::AtomicRMWInst::BinOp Operation = llvm::AtomicRMWInst::Xchg;
  /// It is this many arguments after the object. With 0, it is `Constant`.
  unsigned Operand = 1;
  int Constant = 1;
  /// The result is the new value, and not the old one.
  bool ReturnsNew = false;
  /// It writes only if it returns true.
  bool IsConditional = false;
};

bool isAtomicFunction(const Callee &Called);
/// Nothing for one that only reads.
std::optional<AtomicWrite> atomicWriteOf(const Callee &Called,
                                         const llvm::CallBase &Call);

} // namespace lstrace

#endif
