// With nothing selected, the plugin changes nothing.
// RUN: %clang++ -O2 -g -c %s -o %t.plain.o
// RUN: %clang++ -O2 -g -c %s -fpass-plugin=%plugin -o %t.loaded.o
// RUN: cmp %t.plain.o %t.loaded.o
void consume(int &Value);

__attribute__((annotate("another tool's"))) int sum(int Count) {
  int Total = 0;
  for (int Step = 0; Step < Count; ++Step)
    consume(Total);
  return Total;
}
