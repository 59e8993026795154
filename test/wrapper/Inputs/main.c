#include <stdio.h>

int twice(int number);

int main(void) {
  int answer = twice(21);
  printf("%d\n", answer);
}
