// Watches a child crash, and prints what the kernel would put in its core dump.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/user.h>
#include <sys/wait.h>
#include <unistd.h>

void look(const char *Text);

int main(void) {
  pid_t Child = fork();
  if (!Child) {
    look((char *)0x5678);
    ptrace(PTRACE_TRACEME);
    *(volatile char *)0x1234 = 0;
  }
  struct user_regs_struct First = {0}, Last;
  siginfo_t Info;
  int Status;
  while (wait(&Status) && WIFSTOPPED(Status)) {
    ptrace(PTRACE_GETSIGINFO, Child, 0, &Info);
    ptrace(PTRACE_GETREGS, Child, 0, &Last);
    if (!First.rip)
      First = Last;
    ptrace(PTRACE_CONT, Child, 0, WSTOPSIG(Status));
  }
  printf("killed by %d; the last delivery has code %d, address %p, and %s "
         "registers\n",
         WTERMSIG(Status), Info.si_code, Info.si_addr,
         memcmp(&First, &Last, sizeof Last) ? "other" : "the first's");
}
