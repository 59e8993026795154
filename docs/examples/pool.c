// A sweep closes a connection that is still in use, and the next send crashes.
#include <stdlib.h>

struct Connection {
  int sent;
};
struct Client {
  struct Connection *link;
  int idle_seconds;
};

static void say_goodbye(struct Client *client) { client->link->sent++; }

static void sweep(struct Client *client, int limit) {
  if (client->idle_seconds >= limit)
    client->link = NULL;
  else if (client->idle_seconds > 60)
    say_goodbye(client);
}

void send_to(struct Client *client) { client->link->sent++; }

struct Client *current;

int main(int argc, char **argv) {
  current = calloc(1, sizeof *current);
  current->link = calloc(1, sizeof *current->link);
  int limit = argc > 1 ? atoi(argv[1]) : 0;
  sweep(current, limit);
  send_to(current);
}
