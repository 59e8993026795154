// Each number on standard input makes two threads price that request, and is
// then echoed. `price` is inlined into `serve`.
#include <pthread.h>
#include <stdio.h>

static pthread_barrier_t Turn;
static int Request;
long Revenue[2];

static int price(int Item) { return Item * 10; }

__attribute__((noinline)) static void serve(int Worker) {
  Revenue[Worker] += price(Request * 2 + Worker);
}

static void *work(void *Unused) {
  for (;;) {
    pthread_barrier_wait(&Turn);
    serve(1);
    pthread_barrier_wait(&Turn);
  }
  return Unused;
}

int main(void) {
  pthread_t Worker;
  pthread_barrier_init(&Turn, NULL, 2);
  pthread_create(&Worker, NULL, work, NULL);
  while (scanf("%d", &Request) == 1) {
    pthread_barrier_wait(&Turn);
    serve(0);
    pthread_barrier_wait(&Turn);
    printf("%d\n", Request);
    fflush(stdout);
  }
}
