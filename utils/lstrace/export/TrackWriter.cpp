#include "export/TrackWriter.h"

#include "query/Operators.h"
#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"

#include <protozero/pbf_writer.hpp>

using namespace llvm;
using protozero::pbf_writer;

namespace lstrace {
namespace {

// Field numbers, by Perfetto's messages.
namespace trace {
enum : uint8_t { Packet = 1 };
} // namespace trace
namespace packet {
enum : uint8_t {
  Clocks = 6,
  Timestamp = 8,
  Sequence = 10,
  Event = 11,
  Clock = 58,
  Track = 60
};
} // namespace packet
namespace clocks {
enum : uint8_t { Primary = 2 };
} // namespace clocks
namespace track {
enum : uint8_t { Uuid = 1, Name, Process, Thread, Parent, Counter = 8 };
} // namespace track
namespace owner {
enum : uint8_t { Pid = 1, Tid, ThreadName = 5, ProcessName };
} // namespace owner
namespace event {
enum : uint8_t {
  Annotation = 4,
  Type = 9,
  Track = 11,
  Name = 23,
  Amount = 44,
  Flow = 47
};
} // namespace event
namespace annotation {
enum : uint8_t { Bool = 2, Integer = 4, Real, String, Name = 10 };
} // namespace annotation

constexpr uint32_t MonotonicClock = 3;

void writePacket(raw_ostream &OS, function_ref<void(pbf_writer &)> Fill) {
  std::string Bytes;
  {
    pbf_writer Trace(Bytes);
    pbf_writer Packet(Trace, trace::Packet);
    Packet.add_uint32(packet::Sequence, 1);
    Fill(Packet);
  }
  OS << Bytes;
}

uint64_t writeTrack(raw_ostream &OS, uint64_t Id,
                    function_ref<void(pbf_writer &)> Fill) {
  writePacket(OS, [&](pbf_writer &Packet) {
    pbf_writer Track(Packet, packet::Track);
    Track.add_uint64(track::Uuid, Id);
    Fill(Track);
  });
  return Id;
}

void writeAnnotation(pbf_writer &Event, StringRef Name, const Value &Held) {
  pbf_writer Annotation(Event, event::Annotation);
  Annotation.add_string(annotation::Name, printable(Name));
  if (Held.Is == Value::Form::Bool)
    Annotation.add_bool(annotation::Bool, !Held.Number.isZero());
  else if (Held.Is == Value::Form::Integer &&
           Held.Number.isRepresentableByInt64())
    Annotation.add_int64(annotation::Integer, Held.Number.getExtValue());
  else if (Held.Is == Value::Form::Real && std::isfinite(toDouble(Held)))
    Annotation.add_double(annotation::Real, toDouble(Held));
  else
    Annotation.add_string(annotation::String, TextStyle().value(Held));
}

} // namespace

TrackWriter::TrackWriter(raw_ostream &OS) : OS(OS) {
  // Else Perfetto drops the events, for want of a way to its default clock.
  writePacket(OS, [](pbf_writer &Packet) {
    pbf_writer(Packet, packet::Clocks)
        .add_uint32(clocks::Primary, MonotonicClock);
  });
}

TrackWriter::TrackId TrackWriter::addProcess(uint32_t Process, StringRef Name) {
  return writeTrack(OS, ++LastTrack, [&](pbf_writer &Track) {
    pbf_writer Owner(Track, track::Process);
    Owner.add_uint32(owner::Pid, Process);
    Owner.add_string(owner::ProcessName, printable(Name));
  });
}

TrackWriter::TrackId TrackWriter::addThread(uint32_t Process, uint32_t Thread,
                                            StringRef Name) {
  return writeTrack(OS, ++LastTrack, [&](pbf_writer &Track) {
    pbf_writer Owner(Track, track::Thread);
    Owner.add_uint32(owner::Pid, Process);
    Owner.add_uint32(owner::Tid, Thread);
    if (!Name.empty())
      Owner.add_string(owner::ThreadName, Name.str());
  });
}

TrackWriter::TrackId TrackWriter::addCounter(TrackId Process, StringRef Name) {
  return writeTrack(OS, ++LastTrack, [&](pbf_writer &Track) {
    Track.add_string(track::Name, printable(Name));
    Track.add_uint64(track::Parent, Process);
    Track.add_message(track::Counter, std::string());
  });
}

void TrackWriter::write(const TrackEvent &Happened) {
  writePacket(OS, [&](pbf_writer &Packet) {
    Packet.add_uint64(packet::Timestamp, Happened.Time);
    Packet.add_uint32(packet::Clock, MonotonicClock);
    pbf_writer Event(Packet, packet::Event);
    Event.add_enum(event::Type, static_cast<int32_t>(Happened.Does));
    Event.add_uint64(event::Track, Happened.Track);
    if (!Happened.Name.empty())
      Event.add_string(event::Name, printable(Happened.Name));
    for (const auto &[Name, Held] : Happened.Annotations)
      writeAnnotation(Event, Name, Held);
    if (Happened.Flow)
      Event.add_fixed64(event::Flow, Happened.Flow);
    if (Happened.Does == Phase::Counter)
      Event.add_double(event::Amount, Happened.Amount);
  });
}

} // namespace lstrace
