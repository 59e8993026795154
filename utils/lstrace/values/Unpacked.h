// A packed capture, put back into the shape of the memory that it came from.
#ifndef LSTRACE_VALUES_UNPACKED_H
#define LSTRACE_VALUES_UNPACKED_H

#include "format/Packing.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace lstrace {

/// Bytes copied from the traced program.
struct Memory {
  llvm::ArrayRef<uint8_t> Bytes;
  /// What follows was wanted too, but could not be read.
  bool EndsUnreadable = false;

  Memory from(uint64_t Offset) const {
    return {Bytes.drop_front(std::min<uint64_t>(Offset, Bytes.size())),
            EndsUnreadable};
  }
};

/// Old bytes XOR new, from `Offset` in the object.
struct Difference {
  uint64_t Offset;
  llvm::ArrayRef<uint8_t> Bytes;
};

/// What was copied of one container.
struct Elements {
  Memory First, Last = {};
  /// How many it has: format::UnknownCount, or nothing if `First` has them all.
  std::optional<uint64_t> Count = {};
  std::optional<format::Flaw> Flaw = {};
};

/// Its methods know a place by the address of its bytes in here.
class Unpacked {
public:
  /// Keeps its memory.
  void clear();
  /// Takes one record's tokens. False if they are malformed.
  bool add(llvm::ArrayRef<uint8_t> Tokens);

  /// What was not copied is zeros.
  Memory object() const { return {Levels.front().Bytes, EndsUnreadable}; }
  /// Cuts it before the first byte that was not copied.
  Memory copied(Memory From) const;
  /// Of the container that starts there.
  std::optional<Elements> elementsAt(Memory From) const;
  /// Of the function or vtable that the pointer or object there stands for.
  llvm::StringRef symbolAt(Memory From) const;
  Memory text() const { return {Text, TextEndsUnreadable}; }
  /// The size of the text's units.
  uint64_t textUnit() const { return TextUnit; }
  std::optional<Difference> difference() const;
  bool isPerhaps() const { return IsPerhaps; }

private:
  struct Range {
    size_t Start, End;
  };
  struct Container {
    size_t Offset;
    /// In the next level. The last element is between `First.End` and `End`.
    Range First;
    size_t End;
    std::optional<uint64_t> Count = {};
    std::optional<format::Flaw> Flaw = {};
    bool HasLast = false;
  };
  /// The object; or all the elements that are so many containers deep.
  struct Level {
    std::vector<uint8_t> Bytes;
    std::vector<Range> Hidden;
    std::vector<Container> Containers;
  };

  bool addToken(format::Tag Kind, size_t Number, llvm::ArrayRef<uint8_t> Bytes);
  bool open();
  bool close(std::optional<uint64_t> Count);
  /// Null if the bytes are not in here.
  const Level *levelOf(Memory From) const;

  std::vector<Level> Levels;
  size_t Depth = 0;
  std::vector<uint8_t> Text, Changes;
  std::string Symbol;
  size_t SymbolOffset = 0, TextUnit = 1;
  bool IsPerhaps = false;
  bool EndsUnreadable = false, TextEndsUnreadable = false;
};

} // namespace lstrace

#endif
