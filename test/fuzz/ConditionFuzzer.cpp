// The libFuzzer target for conditions and paths. run.sh builds and runs it.
#include "Exercise.h"

#include "llvm/ADT/StringExtras.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  lstrace::exerciseCondition(llvm::toStringRef(llvm::ArrayRef(Data, Size)));
  return 0;
}
