// Five stores share a record with the entry of an inlined call, whose argument
// starts the next record. That argument's node must not hide the stores' nodes.
// RUN: %check-why %s
// WHY stored: main fourth
// WHY argument: main result
static volatile long input;

static long twice(long given) { return 2 * given; } // +argument

int main(void) {
  input = 1; // +stored +argument
  long seed = input;
  input = 0;
  long first = seed * 3;  // -stored +argument
  long second = seed * 5; // +stored -argument
  long third = seed * 7;
  long fourth = second * 11;
  long result = twice(first * 13);
  return input;
}
