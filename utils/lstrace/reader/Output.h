// Decodes an `output` event.
#ifndef LSTRACE_READER_OUTPUT_H
#define LSTRACE_READER_OUTPUT_H

#include "format/Evidence.h"
#include "reader/Event.h"

namespace lstrace {

/// A view of the event's record, which lasts as long as the event.
class Output {
public:
  explicit Output(const Event &Printed) : Output(Printed.Record) {
    assert(Printed.Kind == EventKind::Output);
  }

  /// Whether a record has all of the text that its head announces.
  static bool isWhole(llvm::ArrayRef<uint8_t> Record) {
    Output Decoded(Record.data());
    return Decoded.textOffset() + Decoded.Head.Length <= Record.size();
  }

  bool isStandardOutput() const { return Head.To == format::Stream::Out; }
  /// The JSON's `stream`.
  llvm::StringRef stream() const {
    return isStandardOutput() ? "stdout" : "stderr";
  }
  llvm::StringRef text() const {
    return {reinterpret_cast<const char *>(Record) + textOffset(), Head.Length};
  }
  Value value() const { return {Value::Form::String, text()}; }
  format::Label labelOf(size_t Byte) const {
    return format::advanced(
        loadUnaligned<format::Label>(Record + sizeof Head +
                                     Byte / format::NodeBytes *
                                         sizeof(format::Label)),
        Byte % format::NodeBytes);
  }

private:
  explicit Output(const uint8_t *Record)
      : Record(Record), Head(loadUnaligned<format::OutputRecord>(Record)) {}

  size_t textOffset() const {
    return sizeof Head + format::OutputRecord::labelCount(Head.Length) *
                             sizeof(format::Label);
  }

  const uint8_t *Record;
  format::OutputRecord Head;
};

} // namespace lstrace

#endif
