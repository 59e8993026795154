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
    std::string Body;
    std::apply([&](const auto &...Fields) { (encode(Fields, Body), ...); },
               T::fields(Value));
    encode(Body, Out);
  }
}

/// Takes a struct as `encode` writes it.
struct SizedStructs {
  template <typename T> bool operator()(std::string_view &In, T &Value) const;
};

/// Takes a `T` from the front of `In`. It checks neither indices nor enums.
template <typename T, typename Structs = SizedStructs>
bool decode(std::string_view &In, T &Value, const Structs &TakeStruct = {}) {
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
        if (!decode(In, Value.emplace_back(), TakeStruct))
          return false;
    }
    return true;
  } else {
    return TakeStruct(In, Value);
  }
}

template <typename T>
bool SizedStructs::operator()(std::string_view &In, T &Value) const {
  size_t Size = 0;
  if (!decode(In, Size) || Size > In.size())
    return false;
  std::string_view Body = In.substr(0, Size);
  In.remove_prefix(Size);
  return std::apply(
      [&](auto &...Fields) {
        return ((Body.empty() || decode(Body, Fields)) && ...);
      },
      T::fields(Value));
}

} // namespace lstrace::format

#endif
