#include <lstrace/lstrace.h>
#include <stdio.h>

LSTRACE static int digit_sum(int number) {
  int sum = 0;
  while (number > 0) {
    sum += number % 10;
    number /= 10;
  }
  return sum;
}

LSTRACE int main(void) {
  int total = digit_sum(47);
  printf("%d\n", total);
}
