// Refuses process_vm_readv, and has a thread with every signal blocked read the
// heap. Prints which signals are caught.
//   sandbox [early | late]    loads ./liblook.so, before or after a thread
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

__attribute__((weak)) void look(const char *Text);
static void (*Look)(const char *Text) = look;

static void *work(void *Unused) {
  if (!Look)
    Look = dlsym(dlopen("./liblook.so", RTLD_LAZY), "look");
  char *Text = strdup("on the heap");
  Look(Text);
  free(Text);
  Look((char *)(1L << 40));
  return NULL;
}

int main(int Count, char **Arguments) {
  struct sock_filter Rules[] = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 0, 1),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER,
            &(struct sock_fprog){4, Rules}))
    return 1;
  if (Count > 1 && !strcmp(Arguments[1], "early"))
    Look = dlsym(dlopen("./liblook.so", RTLD_LAZY), "look");

  sigset_t All;
  sigfillset(&All);
  pthread_sigmask(SIG_BLOCK, &All, NULL);
  pthread_t Worker;
  pthread_create(&Worker, NULL, work, NULL);
  pthread_join(Worker, NULL);

  FILE *Status = fopen("/proc/self/status", "r");
  unsigned long Caught = 0;
  for (char Line[256]; fgets(Line, sizeof Line, Status);)
    sscanf(Line, "SigCgt: %lx", &Caught);
  printf("catches faults: %d\n", (int)(Caught >> (SIGSEGV - 1) & 1));
}
