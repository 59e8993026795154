// HEADER /usr/include/stb/stb_image_write.h
// RENAMED stbiw__write_pixel stbiw__paeth
#include "noise.h"
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <stb/stb_image_write.h>

static void print(void *unused, void *data, int size) {
  for (int i = 0; i < size; ++i)
    printf("%02x ", ((unsigned char *)data)[i]);
}

int main(int argc, char **argv) {
  int chosen = atoi(argv[1]);
  if (chosen >= 24)
    return NO_SUCH_CASE;
  for (int round = warm_up_rounds(); round > 0; --round)
    stbi_flip_vertically_on_write(chosen % 7 == 6);
  unsigned char pixels[160];
  float levels[160];
  for (int i = 0; i < 160; ++i) {
    pixels[i] = chosen & 8 ? i / 12 * 40 : i * i * 7;
    levels[i] = pixels[i] / 99.F;
  }
  int channels = 1 + chosen / 4 % 4, width = chosen > 15 ? 9 : 3;
  stbi_write_tga_with_rle = chosen != 5 && chosen != 13;
  if (chosen % 4 == 0)
    stbi_write_bmp_to_func(print, NULL, width, 2, channels, pixels);
  else if (chosen % 4 == 1)
    stbi_write_tga_to_func(print, NULL, width, 2, channels, pixels);
  else if (chosen % 4 == 2)
    stbi_write_hdr_to_func(print, NULL, width, 2, channels, levels);
  else
    stbi_write_png_to_func(print, NULL, width, 2, channels, pixels, 0);
  puts("");
}
