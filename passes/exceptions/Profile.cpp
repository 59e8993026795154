#include "exceptions/Profile.h"

#include "TextFile.h"

#include "llvm/Support/LineIterator.h"
#include "llvm/Support/MathExtras.h"

#include <map>

using namespace llvm;

namespace lstrace {

/// Removes the first word from `Text`, with the spaces after it.
static StringRef takeWord(StringRef &Text) {
  StringRef Word = Text.take_until(isSpace);
  Text = Text.drop_front(Word.size()).ltrim();
  return Word;
}

static Error parseHeader(StringRef Line) {
  unsigned Version = 0;
  if (takeWord(Line) != format::ProfileMagic || Line.getAsInteger(10, Version))
    return createStringError(
        "not an exception profile; make one with 'lstrace exceptions -o'");
  if (Version != format::ProfileVersion)
    return createStringError("the profile has version " + Twine(Version) +
                             ", and this lstrace reads version " +
                             Twine(format::ProfileVersion));
  return Error::success();
}

static Error parseField(StringRef Line, ProfileEntry &Entry) {
  StringRef Key = takeWord(Line);
  auto Set = [Key](std::string &Field, StringRef Value) -> Error {
    if (Value.empty())
      return createStringError("'" + Key + "' needs a name");
    if (!Field.empty())
      return createStringError("the pair already has a '" + Key + "'");
    Field = Value;
    return Error::success();
  };
  if (Key == "type")
    return Set(Entry.Type, Line);
  StringRef Function = takeWord(Line);
  if (Key == "catch") {
    StringRef Offset = takeWord(Line);
    if (!Offset.consume_front("+") ||
        Offset.getAsInteger(10, Entry.HandlerOffset))
      return createStringError("expected 'catch FUNCTION +LINES FILE'");
    Entry.File = Line;
    return Set(Entry.Catcher, Function);
  }
  if (Key == "through") {
    if (!Line.empty())
      return createStringError("expected 'through FUNCTION'");
    return Set(Entry.Through.emplace_back(), Function);
  }
  if (Key == "throw") {
    Entry.ThrowerFile = Line;
    return Set(Entry.Thrower, Function);
  }
  return createStringError(
      "expected 'pair', 'type', 'catch', 'through' or 'throw'");
}

static Error parseLine(StringRef Line, unsigned Number,
                       std::vector<ProfileEntry> &Entries) {
  if (StringRef Rest = Line; takeWord(Rest) == "pair") {
    ProfileEntry &Entry = Entries.emplace_back();
    Entry.Line = Number;
    if (Rest.getAsInteger(10, Entry.Count))
      return createStringError("expected 'pair COUNT'");
    return Error::success();
  }
  if (Entries.empty())
    return createStringError("expected 'pair COUNT'");
  return parseField(Line, Entries.back());
}

Expected<std::vector<ProfileEntry>> readProfile(StringRef Path) {
  Expected<std::string> Text = readTextFile(Path);
  if (!Text)
    return Text.takeError();
  auto At = [Path](int64_t Line, Error Cause) {
    return createStringError(Path + ":" + Twine(Line) + ": " +
                             toString(std::move(Cause)));
  };

  line_iterator Line(MemoryBufferRef(*Text, Path), /*SkipBlanks=*/true, '#');
  if (Line.is_at_eof())
    return At(1, parseHeader(""));
  if (Error Cause = parseHeader(*Line))
    return At(Line.line_number(), std::move(Cause));

  std::vector<ProfileEntry> Entries;
  while (!(++Line).is_at_eof())
    if (Error Cause = parseLine(*Line, Line.line_number(), Entries))
      return At(Line.line_number(), std::move(Cause));
  for (const ProfileEntry &Entry : Entries)
    if (Entry.Catcher.empty())
      return At(Entry.Line, createStringError("the pair has no 'catch'"));
  return Entries;
}

std::vector<ProfileEntry> hotEntries(std::vector<ProfileEntry> Entries,
                                     uint64_t Threshold) {
  std::map<std::tuple<std::string, std::string, uint32_t>, uint64_t> Runs;
  auto RunsOfHandler = [&Runs](const ProfileEntry &Entry) -> uint64_t & {
    return Runs[{Entry.File, Entry.Catcher, Entry.HandlerOffset}];
  };
  for (const ProfileEntry &Entry : Entries)
    RunsOfHandler(Entry) = SaturatingAdd(RunsOfHandler(Entry), Entry.Count);
  llvm::erase_if(Entries, [&](const ProfileEntry &Entry) {
    return RunsOfHandler(Entry) < Threshold;
  });
  llvm::sort(Entries, [](const ProfileEntry &A, const ProfileEntry &B) {
    return std::tie(B.Count, A.Line) < std::tie(A.Count, B.Line);
  });
  return Entries;
}

} // namespace lstrace
