// Text that means something to a terminal, to JSON or to a page: </script>
#include <lstrace/lstrace.h>

LSTRACE static unsigned echo(const char *text, int rounds) {
  unsigned total = 0;
  for (int round = 1; round <= rounds; ++round)
    total += round;
  return total;
}

LSTRACE int main(int argc, char **argv) {
  echo("</script><b id=injected>\x1b[2J\xc2\x9b\xff\"\xe2\x80\xae\xc3\xa9", 3);
  echo("plain", argc > 2 ? 200000 : argc > 1 ? 100000 : 2);
}
