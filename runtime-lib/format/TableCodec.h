// Turns the structs of Table.h into bytes, and back.
#ifndef LSTRACE_FORMAT_TABLECODEC_H
#define LSTRACE_FORMAT_TABLECODEC_H

#include "format/Table.h"

#include "llvm/Support/LEB128.h"

#include <string_view>
#include <type_traits>

namespace lstrace::format {

template <typename T> void encode(const T &Value, std::string &Out) {
  if constexpr (std::is_scalar_v<T>) {
    uint8_t Bytes[10];
    Out.append(Bytes, Bytes + llvm::encodeULEB128(uint64_t(Value), Bytes));
  } else if constexpr (std::is_same_v<T, std::string>) {
    encode(Value.size(), Out);
    Out += Value;
  } else if constexpr (requires { Value.size(); }) {
    encode(Value.size(), Out);
    for (const auto &Element : Value)
      encode(Element, Out);
  } else {
    std::apply([&](const auto &...Fields) { (encode(Fields, Out), ...); },
               T::fields(Value));
  }
}

/// Takes a `T` from the front of `In`. It checks neither indices nor enums.
template <typename T> bool decode(std::string_view &In, T &Value) {
  if constexpr (std::is_scalar_v<T>) {
    const auto *Bytes = reinterpret_cast<const uint8_t *>(In.data());
    unsigned Length = 0;
    const char *Error = nullptr;
    uint64_t Number =
        llvm::decodeULEB128(Bytes, &Length, Bytes + In.size(), &Error);
    Value = T(Number);
    In.remove_prefix(Length);
    return !Error && uint64_t(Value) == Number;
  } else if constexpr (requires { Value.size(); }) {
    size_t Count = 0;
    if (!decode(In, Count) || Count > In.size())
      return false;
    if constexpr (std::is_same_v<T, std::string>) {
      Value = In.substr(0, Count);
      In.remove_prefix(Count);
    } else {
      // Grown as it is read, so that a false count allocates nothing.
      while (Count--)
        if (!decode(In, Value.emplace_back()))
          return false;
    }
    return true;
  } else {
    return std::apply(
        [&](auto &...Fields) { return (decode(In, Fields) && ...); },
        T::fields(Value));
  }
}

} // namespace lstrace::format

#endif
