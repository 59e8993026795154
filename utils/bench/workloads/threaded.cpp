// Runs a workload on a second thread if its last argument is "threaded". Link
// with -Wl,--wrap=main.
#include <pthread.h>
#include <string.h>

// NOLINTBEGIN(bugprone-reserved-identifier): the linker chose these names.
extern "C" int __real_main(int argc, char **argv);

extern "C" int __wrap_main(int argc, char **argv) {
  if (strcmp(argv[argc - 1], "threaded") != 0)
    return __real_main(argc, argv);
  struct Job {
    int argc;
    char **argv;
    int status;
  } job = {argc - 1, argv, 1};
  auto work = [](void *opaque) -> void * {
    Job &job = *static_cast<Job *>(opaque);
    job.status = __real_main(job.argc, job.argv);
    return nullptr;
  };
  pthread_t worker;
  if (pthread_create(&worker, nullptr, work, &job) == 0)
    pthread_join(worker, nullptr);
  return job.status;
}
// NOLINTEND(bugprone-reserved-identifier)
