// What differs from x86-64: the sign of `char`, `long double`, structs in
// registers, tagged pointers, branch protection, and the size of a page.
// DEFINE: %{check} = %check-case --runner=%arm64-runner %s
// RUN: %{check} --flags='%arm64-target -mbranch-protection=standard -ffixed-x18'
// RUN: %{check} --opt=-O2 --flags='%arm64-target -march=armv9-a -fPIC -flto -fuse-ld=lld'
// RUN: %{check} --opt=-O2 --flags='%arm64-target -mcmodel=large -fno-pic -no-pie'
#include <cstdint>
#include <lstrace/lstrace.h>
#include <string>
#include <vector>

struct Colour {
  float Red, Green, Blue;
};
struct Triple {
  char Bytes[2];
  bool Flag;
};
struct Pair {
  int *Where;
  short Count;
};
struct Large {
  long Numbers[5];
};

// VALUES split Shade: [{"Red": 0.5, "Green": 0.25, "Blue": 1.0}]
// VALUES split Small: [{"Bytes": "ab", "Flag": true}]
// VALUES split Two: [{"Where": null, "Count": -2}]
// VALUES split Five: [{"Numbers": [1, 2, 3, 4, 5]}]
// RETURNS split: [{"Red": 1.0, "Green": -2.0, "Blue": 5.0}]
[[gnu::noinline]] LSTRACE static Colour split(Colour Shade, Triple Small,
                                              Pair Two, Large Five) {
  return {Shade.Blue, float(Two.Count * Small.Flag), float(Five.Numbers[4])};
}

// VALUES scalars Wide: [1.5]
// VALUES scalars Promoted: [200]
// VALUES scalars Letter: ["x"]
LSTRACE static void scalars(int Code) {
  long double Wide = 1.5L;
  int Promoted = char(Code); // NOLINT(bugprone-signed-char-misuse)
  char Letter = 'x';
}

// VALUES tagged Numbers: [[1, 2, 3]]
// VALUES tagged Text: ["a text that is on the heap"]
LSTRACE static void tagged(const std::vector<int> &Numbers,
                           const std::string &Text) {}

template <typename T> static T &withTag(T &Object) {
#ifdef __aarch64__
  return *reinterpret_cast<T *>(uintptr_t(&Object) | uintptr_t{0xb4}
                                                         << 56); // NOLINT
#else
  return Object;
#endif
}

int main() {
  split({0.5, 0.25, 1}, {{'a', 'b'}, true}, {nullptr, -2}, {{1, 2, 3, 4, 5}});
  scalars(200);
  std::vector<int> Numbers = {1, 2, 3};
  std::string Text = "a text that is on the heap";
  tagged(withTag(Numbers), withTag(Text));
}
