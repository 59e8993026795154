// A value is shown as unset only where the fill is no coincidence.
// RUN: %check-case --opt=-O0,-O2 %s
// VALUES report peer.port: [49601]
// VALUES referred port: [49601]
// FIELDS partly copy: {"value": {"ip": 1, "port": {"unknown": "unset"}, "flags": 2}}
// FIELDS packet frame: {"value": "", "hex": "c1c1c1c178c1c1c17061796c6f616400"}
#include <cstdint>
#include <cstring>
#include <lstrace/lstrace.h>

struct Peer {
  uint32_t ip;
  uint16_t port, flags;
};

LSTRACE static void report(Peer peer) {}
LSTRACE static void referred(const uint16_t &port) {}

LSTRACE static void partly() {
  Peer peer;
  peer.ip = 1;
  peer.flags = 2;
  [[maybe_unused]] Peer copy = peer;
}

LSTRACE static void packet() {
  char frame[32];
  frame[4] = 'x';
  memcpy(frame + 8, "payload", 8);
}

int main(int count, char **) {
  report({1, uint16_t(49600 + count), 0});
  referred(49601);
  partly();
  packet();
}
