// A process that makes about 100 events.
__attribute__((noinline)) int triple(int number) { return number * 3; }

int main(int argc, char **argv) {
  int total = 0;
  for (int round = 0; round < 20; ++round)
    total += triple(round + argc);
  return total == 0;
}
