#include "debug/Channel.h"

#include "render/ClientJson.h"
#include "render/Text.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace lstrace {

static constexpr size_t MaxMessageSize = 4 << 20;
static constexpr size_t MaxHeaderSize = 1024;

static Expected<Request> parseRequest(StringRef Body) {
  Expected<json::Value> Parsed = parseClientJson(Body);
  if (!Parsed)
    return Parsed.takeError();
  json::Object *Message = Parsed->getAsObject();
  if (!Message || Message->getString("type") != "request" ||
      !Message->getInteger("seq") || !Message->getString("command"))
    return createStringError("it is not a request with a seq and a command");
  json::Object *Arguments = Message->getObject("arguments");
  return Request{*Message->getInteger("seq"),
                 Message->getString("command")->str(),
                 Arguments ? std::move(*Arguments) : json::Object()};
}

/// Only its end is kept, where a header may follow the rest of a bad message.
static std::optional<std::string> readLine(std::istream &In) {
  std::string Line;
  for (char Letter; In.get(Letter); Line += Letter) {
    if (Letter == '\n')
      return Line;
    if (Line.size() == 2 * MaxHeaderSize)
      Line.erase(0, MaxHeaderSize);
  }
  return std::nullopt;
}

std::optional<std::string> Channel::readBody() {
  constexpr StringLiteral Key = "content-length:";
  std::optional<size_t> Length;
  while (std::optional<std::string> Line = readLine(In)) {
    StringRef Header = StringRef(*Line).trim();
    if (Header.empty() && Length) {
      std::string Body(*Length, '\0');
      if (!In.read(Body.data(), std::ssize(Body)))
        break;
      return Body;
    }
    size_t Start = Header.rfind_insensitive(Key);
    if (Start == StringRef::npos)
      continue;
    if (!to_integer(Header.substr(Start + Key.size()).trim(), Length.emplace(),
                    10) ||
        *Length > MaxMessageSize) {
      Length.reset();
      complain("its Content-Length is not a number up to " +
               grouped(MaxMessageSize));
    }
  }
  return std::nullopt;
}

std::optional<Request> Channel::receive() {
  while (std::optional<std::string> Body = readBody()) {
    Expected<Request> Parsed = parseRequest(*Body);
    if (Parsed)
      return std::move(*Parsed);
    complain(toString(Parsed.takeError()));
  }
  return std::nullopt;
}

void Channel::complain(const Twine &Fault) {
  say("passed over a message: " + Fault);
  sendPosted();
}

void Channel::respond(const Request &To, Expected<json::Object> Body) {
  json::Object Response{{"type", "response"},
                        {"request_seq", To.Sequence},
                        {"command", To.Command},
                        {"success", bool(Body)}};
  if (!Body) {
    Response["message"] = printable(toString(Body.takeError()));
    Response["body"] = json::Object();
  } else if (!Body->empty()) {
    Response["body"] = std::move(*Body);
  }
  send(std::move(Response));
  sendPosted();
}

void Channel::post(StringRef Event, json::Object Body) {
  Posted.push_back(json::Object{{"type", "event"}, {"event", Event.str()}});
  if (!Body.empty())
    Posted.back()["body"] = std::move(Body);
}

void Channel::say(const Twine &Line) {
  post("output", json::Object{{"category", "console"},
                              {"output", printable(Line.str()) + '\n'}});
}

void Channel::sendPosted() {
  for (json::Object &Event : std::exchange(Posted, {}))
    send(std::move(Event));
}

void Channel::send(json::Object Message) {
  Message["seq"] = ++Sent;
  std::string Body;
  raw_string_ostream(Body) << json::Value(std::move(Message));
  Out << "Content-Length: " << Body.size() << "\r\n\r\n" << Body;
  Out.flush();
}

} // namespace lstrace
