#include "values/Changes.h"

#include "Append.h"
#include "Process.h"
#include "Words.h"
#include "values/Contents.h"

using namespace lstrace::format;

namespace lstrace::runtime {

/// Calls `Visit(Part, RecordedHash)`.
template <typename Visitor>
static void forEachPart(size_t Size, const ValuePart *Part, uint8_t *Shadow,
                        Visitor Visit) {
  auto *Hash = reinterpret_cast<uint64_t *>(Shadow + alignUp(Size, 8));
  for (; Part && Part->Size; Part = nextContainer(Part))
    Visit(*Part, *Hash++);
}

void forgetParts(size_t Size, const ValuePart *Parts, uint8_t *Shadow) {
  forEachPart(Size, Parts, Shadow,
              [](const ValuePart &, uint64_t &Hash) { Hash = 0; });
}

void rememberParts(const ObjectBytes &Object, const ValuePart *Parts,
                   uint8_t *Shadow, size_t Offset, size_t Length) {
  forEachPart(
      Object.Size, Parts, Shadow, [&](const ValuePart &Part, uint64_t &Hash) {
        if (Part.Guard - Offset < Length ||
            (Part.Offset < Offset + Length && Offset < Part.Offset + Part.Size))
          Hash = hashContents({{Object.Data, Object.Size}, {}}, Part);
      });
}

bool captureChange(const ObjectBytes &Object, const ValuePart *Parts,
                   uint8_t *Shadow) {
  // One copy is compared, recorded and kept, as another thread may be writing.
  size_t Size = Object.Size;
  auto *Now = static_cast<uint8_t *>(__builtin_alloca(Size));
  copyWords(Now, Object.Data, Size);
  ObjectView View = {{Now, Size}, {}};
  for (size_t At = 0; At < Size; ++At)
    Shadow[At] ^= Now[At];
  forEachPart(Size, Parts, Shadow, [&](const ValuePart &Part, uint64_t &Hash) {
    uint64_t NewHash = hashContents(View, Part);
    forEachWord(Part.Size, [&](size_t Offset, auto Zero) {
      store(Shadow + Part.Offset + Offset, Zero);
    });
    Shadow[Part.Offset] = NewHash != Hash;
    Hash = NewHash;
  });

  size_t End = Size;
  while (End && !Shadow[End - 1])
    --End;
  if (End) {
    appendBytes(Builtin::Value, 0, Now, Size);
    appendBytes(Builtin::Difference, 0, Shadow, End);
    if (TheProcess.Settings.Contents)
      captureContents(View, Parts);
  }
  copyWords(Shadow, Now, Size);
  return End;
}

} // namespace lstrace::runtime
