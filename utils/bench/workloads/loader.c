// Loads a workload that was built as a library, and runs its main.
//   loader early|late LIBRARY ARGUMENT...    before or after starting a thread
#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static void *idle(void *unused) { return unused; }

int main(int argc, char **argv) {
  pthread_t thread;
  if (!strcmp(argv[1], "late") && !pthread_create(&thread, NULL, idle, NULL))
    pthread_join(thread, NULL);
  void *library = dlopen(argv[2], RTLD_NOW);
  int (*run)(int, char **) = library ? dlsym(library, "main") : NULL;
  return run ? run(argc - 2, argv + 2) : 1;
}
