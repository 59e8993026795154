#include "wrapper/Wrapper.h"

int main(int Argc, const char **Argv) {
  return lstrace::runWrapper(LSTRACE_DRIVER_SUFFIX, {Argv + 1, Argv + Argc});
}
