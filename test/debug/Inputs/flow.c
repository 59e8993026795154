// Only the width reaches the area; the height is copied along with it.
struct Size {
  int width;
  int height;
};

static int square(int side) { return side * side; }

int main(void) {
  int base = 6;  // base
  int decoy = 9; // decoy
  struct Size size;
  size.width = base + 1; // width
  size.height = decoy;
  struct Size copy = size;
  int area = square(copy.width);
  return area - 49; // last
}
