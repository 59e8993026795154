#include "wrapper/CommandLine.h"

#include <gmock/gmock.h>

using namespace lstrace;
using testing::ElementsAre;

static CommandLine parse(llvm::ArrayRef<const char *> Argv) {
  return llvm::cantFail(parseCommandLine(Argv));
}

static std::string errorOf(const char *Argument) {
  return toString(parseCommandLine(Argument).takeError());
}

TEST(WrapperCommandLine, SeparatesThePluginsOptions) {
  CommandLine Line =
      parse({"-O2", "--lstrace-list=a=b.list", "x.c", "--lstrace-all"});
  EXPECT_THAT(Line.ClangArguments, ElementsAre("-O2", "x.c"));
  EXPECT_THAT(Line.PluginOptions,
              ElementsAre("-lstrace-list=a=b.list", "-lstrace-all"));
  EXPECT_THAT(Line.PluginInputs, ElementsAre("a=b.list"));
  EXPECT_TRUE(Line.SelectsAll);
}

TEST(WrapperCommandLine, TellsClangsPhaseFlagsFromOtherTools) {
  EXPECT_TRUE(parse({"-E", "x.c"}).OnlyPreprocesses);
  EXPECT_TRUE(parse({"x.c", "-c"}).StopsBeforeLinking);
  EXPECT_FALSE(parse({"x.o", "-Xlinker", "-E"}).StopsBeforeLinking);
}

TEST(WrapperCommandLine, NamesWhatIsWrongWithAnOption) {
  EXPECT_EQ(errorOf("--lstrace-lsit=x"),
            "unknown option '--lstrace-lsit'; did you mean '--lstrace-list'?");
  EXPECT_EQ(errorOf("--lstrace-list"),
            "'--lstrace-list' needs a value, after '='");
  EXPECT_EQ(errorOf("--lstrace-all=no"), "'--lstrace-all' takes no value");
}
