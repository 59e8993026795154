// Objects in the traced program's memory, and what a store does to one,
// whichever name it was made by.
#ifndef LSTRACE_DEBUG_OBJECTS_H
#define LSTRACE_DEBUG_OBJECTS_H

#include "debug/Moment.h"
#include "reader/Details.h"

namespace lstrace {

/// The object that a store's path starts from: a local, `*this`, or what a
/// reference is bound to.
struct Anchor {
  uint64_t Address = 0;
  /// Null if it is not known.
  const Type *Layout = nullptr;
  /// How many of the path's steps lead to it.
  unsigned Steps = 1;
};

/// Follows the references of a reading's open calls.
class Anchors {
public:
  void observe(const Event &Next) {
    if (Next.startsCall())
      Bound[*Next.In].clear();
    else if (Next.isStore() && Next.Where->hasAddress())
      bind(Next);
  }
  Anchor of(const Event &Stored);
  /// Of a member function's `this`, or null.
  const Type *classOf(const Function &Callee);

private:
  void bind(const Event &Stored);

  PerCall<llvm::SmallVector<std::pair<const Variable *, uint64_t>, 2>> Bound;
  llvm::DenseMap<const Function *, const Type *> Classes;
};

/// It only shows what is there, as the binding of a reference does.
inline bool isSighting(const Event &Stored) {
  return Stored.IsRestated || Stored.Where->Flags & format::SiteIsBinding;
}

/// A store that outlasts its event.
struct Write {
  Write(const Event &From, Anchor Start);

  Moment At;
  uint64_t Call;
  Store Stored;
  std::optional<uint64_t> Address;
  Anchor Start;
  bool IsFromElsewhere;
  bool IsSighting;
};

/// A new value for a part of an object.
struct Update {
  Path Steps;
  Value New;
  /// From the stored value to `New`, if that is a part of it.
  Path Taken = {};
  /// It only shows what was there.
  bool IsSighting = false;
};

struct Object {
  /// Nothing if the step leaves its bytes, or leads to a bit-field.
  std::optional<Object> part(const PathStep &Step) const;
  /// False if `updateBy` would give nothing. It decodes nothing.
  bool mayBeTouched(const Event &Stored, Anchors &Known) const;
  std::optional<Update> updateBy(const Write &Made) const;
  void apply(const Update &Change, Value &Held) const;

  bool operator==(const Object &) const = default;

  const Type *Layout = nullptr;
  std::optional<uint64_t> Address = {};
  /// Of a local or a global, or of a part of one: its variable and its path.
  const Variable *Root = nullptr;
  Path Steps = {};
  /// Of a local: its call, outside of which its memory is another's.
  uint64_t Owner = 0;
};

/// An object, or something that it holds outside its own bytes.
struct Place {
  Place part(const PathStep &Step) const;
  /// Null if it is not known.
  const Type *layout() const;
  bool isChangedBy(const Update &Change) const;

  Object Holder;
  Path Beyond = {};
};

/// Each translation unit has its own Variable for a global.
bool isSameGlobal(const Variable &A, const Variable &B);

} // namespace lstrace

#endif
