#include "explain/WrongOutput.h"

#include "render/Text.h"

using namespace llvm;

namespace lstrace {

Need byteOf(const PrintedText &Stream, size_t Offset) {
  const PrintedText::Piece &Holder = Stream.pieceAt(Offset);
  format::FlowSource Byte = {
      format::advanced(Holder.First, Offset - Holder.Start), 0, CHAR_BIT,
      format::SourceRole::Data};
  return {Holder.By, Dependences::madeOf(Byte)};
}

bool lacksText(StringRef Own, StringRef Other) {
  constexpr size_t Agreeing = 4, MostSkipped = 64;
  auto Agree = [](StringRef A, StringRef B) {
    return A.take_front(Agreeing) == B.take_front(Agreeing);
  };
  for (size_t Skipped = 1; Skipped <= MostSkipped; ++Skipped) {
    if (Agree(Own, Other.substr(Skipped)))
      return true;
    if (Agree(Own.substr(Skipped), Other.substr(Skipped)) ||
        Agree(Own.substr(Skipped), Other))
      break;
  }
  return Own.empty();
}

std::string cleanExpectedText(StringRef File, StringRef Printed) {
  if (!Printed.starts_with("\xef\xbb\xbf"))
    File.consume_front("\xef\xbb\xbf");
  bool KeepsReturns = Printed.contains("\r\n");
  // `Whole` loses only its carriage returns. `Lenient` also takes each line as
  // it was printed, where the file has only more spaces.
  std::string Whole, Lenient;
  for (StringRef Rest = File, Lines = Printed; !Rest.empty();) {
    StringRef Ending = Rest.contains('\n') ? "\n" : "";
    StringRef Line, Own;
    std::tie(Line, Rest) = Rest.split('\n');
    std::tie(Own, Lines) = Lines.split('\n');
    if (!KeepsReturns && !Ending.empty())
      Line.consume_back("\r");
    bool HasStraySpaces =
        Line.starts_with(Own) && Line.drop_front(Own.size()).trim().empty();
    (Whole += Line) += Ending;
    (Lenient += HasStraySpaces ? Own : Line) += Ending;
  }
  // Where nothing else differs, the spaces are what the program got wrong.
  return StringRef(Lenient).rtrim() == Printed.rtrim() ? Whole : Lenient;
}

static std::string quote(StringRef Text) {
  constexpr size_t MostShown = 24;
  Value Shown(Value::Form::String, Text.take_front(MostShown));
  Shown.IsCut = Text.size() > MostShown;
  return Text.empty() ? "nothing more" : TextStyle().value(Shown);
}

Expected<std::optional<Symptom>>
findWrongOutput(const Execution &Run, StringRef Expected, StringRef Source) {
  StringRef Printed = Run.Out.Text;
  size_t Start = 0, Skipped = 0;
  if (Printed == Expected)
    return std::nullopt;
  if (Run.HasGaps &&
      (Printed.empty() || !Expected.starts_with(Printed.split('\n').first))) {
    // The start of the output is lost, so the first whole line has to be found.
    Start = std::min(Printed.find('\n', Run.PrintedBeforeGap), Printed.size());
    Skipped =
        Expected.find(Printed.slice(Start, Printed.find('\n', Start + 1)));
    if (Start == Printed.size() || Skipped == StringRef::npos)
      return createStringError("the trace has lost the start of the output; "
                               "record with mode=all");
  }
  auto [Own, Other] =
      std::ranges::mismatch(Printed.substr(Start), Expected.substr(Skipped));
  size_t Offset = Own - Printed.begin();
  StringRef Got = Printed.substr(Offset);
  StringRef Wanted = Expected.substr(Other - Expected.begin());
  if ((Got.empty() && Wanted.empty()) || !Run.size())
    return std::nullopt;

  StringRef Right = Expected.drop_back(Wanted.size());
  Symptom Found = {Run.size() - 1};
  Found.Sentence = "Standard output differs from " + printable(Source) +
                   " in line " + std::to_string(Right.count('\n') + 1) +
                   ", column " +
                   std::to_string(Right.size() - Right.rfind('\n')) +
                   ": it has " + quote(Got) + " in place of " + quote(Wanted);
  Found.Offset = Right.size();
  Found.IsObserved = true;
  if (!Got.empty())
    Found.Wrong.push_back(byteOf(Run.Out, Offset));
  Found.IsOmission = lacksText(Got, Wanted);
  if (Offset)
    (Got.empty() ? Found.Wrong : Found.Before)
        .push_back(byteOf(Run.Out, Offset - 1));
  if (Found.Wrong.empty())
    Found.Wrong.push_back({Found.At});
  Found.At = Found.Wrong.front().Act;
  return Found;
}

std::optional<Symptom> findPrintedText(const Execution &Run, StringRef Text) {
  std::optional<Symptom> First;
  for (const PrintedText *Stream : {&Run.Out, &Run.Errors}) {
    size_t Offset = Stream->Text.find(Text);
    if (Offset == std::string::npos ||
        (First && First->At < Stream->pieceAt(Offset).By))
      continue;
    First = {Stream->pieceAt(Offset).By, 0,
             "The program printed " + quote(Text)};
    First->IsObserved = true;
    for (size_t Index = 0; Index < Text.size(); ++Index)
      First->Wrong.push_back(byteOf(*Stream, Offset + Index));
  }
  return First;
}

} // namespace lstrace
