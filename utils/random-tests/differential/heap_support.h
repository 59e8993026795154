// What the random programs of heap_programs.py share: a way to fill a value of
// any of their types, and to print it as lstrace's JSON would.
#include <algorithm>
#include <array>
#include <atomic>
#include <cstdio>
#include <deque>
#include <list>
#include <lstrace/lstrace.h>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

template <typename T> void fill(T &Value);

template <typename T> [[gnu::noinline]] T made() {
  T Value{};
  fill(Value);
  return Value;
}

template <typename T> T keyOf(int Number) {
  if constexpr (std::is_same_v<T, std::string>)
    return "key" + std::to_string(Number);
  else
    return Number;
}

/// Each container gets three elements, and each pointer an object.
template <typename T> [[gnu::noinline]] void fill(T &Value) {
  if constexpr (std::is_same_v<T, std::string>) {
    Value = "text";
  } else if constexpr (requires { Value.forEach([](auto, auto &) {}); }) {
    Value.forEach([](const char *, auto &Member) { fill(Member); });
  } else if constexpr (requires { typename T::mapped_type; }) {
    for (int Number = 0; Number < 3; ++Number)
      fill(Value[keyOf<typename T::key_type>(Number)]);
  } else if constexpr (requires { Value.begin(); }) {
    if constexpr (requires { Value.resize(3); })
      Value.resize(3);
    for (auto &Element : Value)
      fill(Element);
  } else if constexpr (requires { Value.has_value(); }) {
    fill(Value.emplace());
  } else if constexpr (requires { *Value; }) {
    Value = T(new std::remove_reference_t<decltype(*Value)>());
    fill(*Value);
  }
}

template <typename T> [[gnu::noinline]] void print(T &Value) {
  using Plain = std::remove_const_t<T>;
  const char *Separator = "";
  auto PrintMember = [&](const char *Name, auto &Member) {
    std::printf("%s\"%s\":", Separator, Name);
    Separator = ",";
    print(Member);
  };
  if constexpr (std::is_same_v<Plain, std::string>) {
    std::printf("\"%s\"", Value.c_str());
  } else if constexpr (requires { Value.forEach([](auto, auto &) {}); }) {
    std::printf("{");
    Value.forEach(PrintMember);
    std::printf("}");
  } else if constexpr (requires { Value.first; }) {
    std::printf("{");
    PrintMember("first", Value.first);
    PrintMember("second", Value.second);
    std::printf("}");
  } else if constexpr (requires { Value.begin(); }) {
    std::printf("[");
    for (auto &Element : Value) {
      std::printf("%s", Separator);
      Separator = ",";
      print(Element);
    }
    std::printf("]");
  } else if constexpr (requires { Value.has_value(); }) {
    print(*Value);
  } else if constexpr (requires { *Value; }) {
    std::printf("\"%p\"", static_cast<void *>(&*Value));
  } else if constexpr (std::is_same_v<Plain, double>) {
    std::printf("%.17g", Value);
  } else {
    std::printf("%ld", static_cast<long>(Value));
  }
}

/// What the statement on `Line` has left in its target.
template <typename T> [[gnu::noinline]] void report(int Line, const T &Value) {
  std::printf("{\"line\":%d,\"address\":\"%p\",\"value\":", Line,
              static_cast<const void *>(&Value));
  print(const_cast<T &>(Value));
  std::printf("}\n");
}
