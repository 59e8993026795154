// Several threads print JSON in batches, and give what one thread gives.
// RUN: %lstrace-clang -O2 --lstrace-all %s -o %t && rm -f %t.lstrace
// RUN: env LSTRACE_OPTIONS=output=%t.lstrace %t
// RUN: %lstrace show --json %t.lstrace > %t.all
// RUN: %lstrace show --json --function main %t.lstrace | diff - %t.all
// RUN: grep '"variable":"Turn"' %t.all | sed 's/.*"value":\([0-9]*\).*/\1/' > %t.turns
// RUN: seq 0 20000 | diff - %t.turns
int main(void) {
  for (int Turn = 0; Turn < 20000; ++Turn) {
  }
}
