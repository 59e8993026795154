// The calls of llvm::json::OStream, which took most of the time of printing an
// event: it writes each name a byte at a time.
#ifndef LSTRACE_RENDER_JSONWRITER_H
#define LSTRACE_RENDER_JSONWRITER_H

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/JSON.h"

#include <bit>
#include <charconv>

namespace lstrace {

/// Writes one value. Call `flush` after it.
class JsonWriter {
public:
  explicit JsonWriter(llvm::raw_ostream &OS) : OS(OS) {}

  void rawValue(llvm::StringRef Json) {
    commit(copy(Json, begin(Json.size())));
  }

  /// Bytes that are not UTF-8 become U+FFFD.
  void string(llvm::StringRef Bytes) {
    if (needsEscapes(Bytes))
      return value(llvm::json::isUTF8(Bytes) ? llvm::json::Value(Bytes)
                                             : llvm::json::fixUTF8(Bytes));
    plainString(Bytes);
  }

  template <typename T> void value(const T &Held) {
    if constexpr (std::is_same_v<T, bool>) {
      rawValue(Held ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
      constexpr size_t MostDigits = 20;
      char *At = begin(MostDigits);
      commit(std::to_chars(At, At + MostDigits, Held).ptr);
    } else {
      std::string Json;
      llvm::raw_string_ostream(Json) << llvm::json::Value(Held);
      rawValue(Json);
    }
  }

  void array(auto Elements) { enclose('[', Elements, ']'); }
  void object(auto Attributes) { enclose('{', Attributes, '}'); }

  /// For a name of lstrace's own, which needs no escapes. Its value follows.
  [[gnu::always_inline]] void key(llvm::StringRef Name) {
    char *At = begin(Name.size());
    *At = '"';
    commit(copy("\":", copy(Name, At + 1)));
    NeedsComma = false;
  }
  /// For a name from the traced program.
  void tracedKey(llvm::StringRef Name) {
    string(Name);
    open(':');
  }

  [[gnu::always_inline]] void attribute(llvm::StringRef Name,
                                        const auto &Held) {
    key(Name);
    value(Held);
  }
  void attributeArray(llvm::StringRef Name, auto Elements) {
    key(Name);
    array(Elements);
  }
  void attributeObject(llvm::StringRef Name, auto Attributes) {
    key(Name);
    object(Attributes);
  }

  void flush() {
    OS << Text;
    Text.clear();
  }

private:
  static bool needsEscapes(llvm::StringRef Bytes) {
    using Block = signed char __attribute__((vector_size(16)));
    auto IsSpecial = [](auto Some) {
      return (Some < ' ') | (Some == 0x7f) | (Some == '"') | (Some == '\\');
    };
    if (Bytes.size() < sizeof(Block))
      return llvm::any_of(Bytes,
                          [&](signed char Byte) { return IsSpecial(Byte); });
    Block Found = {}, Next;
    for (size_t At = 0; At < Bytes.size(); At += sizeof Next) {
      memcpy(&Next, Bytes.data() + std::min(At, Bytes.size() - sizeof Next),
             sizeof Next);
      Found |= IsSpecial(Next);
    }
    return std::bit_cast<unsigned __int128>(Found);
  }

  /// Makes room for a value and its punctuation, and writes the comma before
  /// it.
  char *begin(size_t Size) {
    constexpr llvm::StringLiteral MostPunctuation = R"(,"":)";
    Text.reserve(Text.size() + Size + MostPunctuation.size());
    *Text.end() = ',';
    return Text.end() + std::exchange(NeedsComma, true);
  }
  void commit(char *End) { Text.resize_for_overwrite(End - Text.data()); }
  static char *copy(llvm::StringRef From, char *To) {
    return std::copy_n(From.data(), From.size(), To);
  }

  [[gnu::always_inline]] void plainString(llvm::StringRef Plain) {
    char *At = begin(Plain.size());
    *At = '"';
    At = copy(Plain, At + 1);
    *At = '"';
    commit(At + 1);
  }

  void open(char Mark) {
    Text.push_back(Mark);
    NeedsComma = false;
  }

  void enclose(char Opening, auto Contents, char Closing) {
    commit(begin(0));
    open(Opening);
    Contents();
    Text.push_back(Closing);
    NeedsComma = true;
    constexpr size_t MostHeld = 64 << 10;
    if (Text.size() > MostHeld)
      flush();
  }

  llvm::raw_ostream &OS;
  llvm::SmallString<1024> Text;
  bool NeedsComma = false;
};

} // namespace lstrace

#endif
