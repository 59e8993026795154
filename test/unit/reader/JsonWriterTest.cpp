#include "render/JsonWriter.h"

#include "gtest/gtest.h"

using namespace llvm;
using namespace lstrace;

namespace {

template <typename Writer> std::string sampleAfter(StringRef Padding) {
  std::string Text;
  raw_string_ostream OS(Text);
  Writer Json(OS);
  Json.object([&] {
    Json.attribute("padding", Padding);
    Json.attribute("least", INT64_MIN);
    Json.attribute("flag", true);
    Json.attributeArray("list", [&] {
      Json.value("a \"quoted\"\nline");
      Json.object([] {});
    });
    Json.attributeObject("inner", [&] { Json.attribute("most", UINT64_MAX); });
  });
  Json.flush();
  return Text;
}

TEST(JsonWriter, AgreesWithLLVMWhereverItsBufferGrows) {
  for (std::string Padding; Padding.size() < 2200; Padding += 'x')
    ASSERT_EQ(sampleAfter<JsonWriter>(Padding),
              sampleAfter<json::OStream>(Padding));
}

} // namespace
