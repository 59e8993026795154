int twice(int number) {
  int doubled = number * 2;
  return doubled;
}
