// The first process of the emulated machine. It runs the programs that run.py
// asks for, and reaches the host's files through QEMU's semihosting.
//
// A job is a file of texts that each end in a NUL: the folder to run in, the
// value of LSTRACE_OPTIONS, the program, and its arguments.
#include <dirent.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum Request {
  Open = 1,
  Close = 2,
  Write = 5,
  Read = 6,
  Remove = 14,
  Rename = 15
};
enum Mode { ForReading = 1, ForWriting = 5 };

/// The emulator takes no page faults, so `main` touches it first.
static char Buffer[1 << 20];

static long askHost(enum Request Number, long A, long B, long C, long D) {
  long Arguments[] = {A, B, C, D}, Result;
  __asm__ volatile("mov x0, %1; mov x1, %2; hlt 0xf000; mov %0, x0"
                   : "=r"(Result)
                   : "r"((long)Number), "r"(Arguments)
                   : "x0", "x1", "memory");
  return Result;
}

static long openOnHost(const char *Path, enum Mode How) {
  return askHost(Open, (long)Path, How, (long)strlen(Path), 0);
}

static long readFromHost(long File) {
  return (long)sizeof Buffer -
         askHost(Read, File, (long)Buffer, sizeof Buffer, 0);
}

static void makeFoldersOf(char *Path) {
  for (char *Slash = Path; (Slash = strchr(Slash + 1, '/')); *Slash = '/') {
    *Slash = 0;
    mkdir(Path, 0700);
  }
}

static void fetch(char *Path) {
  makeFoldersOf(Path);
  long From = openOnHost(Path, ForReading);
  int To = creat(Path, 0700);
  for (long Size; (Size = readFromHost(From)) > 0;)
    write(To, Buffer, Size);
  close(To);
  askHost(Close, From, 0, 0, 0);
}

static void moveToHost(const char *Path, const char *HostPath) {
  int From = open(Path, O_RDONLY);
  long To = openOnHost(HostPath, ForWriting);
  for (long Size; (Size = read(From, Buffer, sizeof Buffer)) > 0;)
    askHost(Write, To, (long)Buffer, Size, 0);
  askHost(Close, To, 0, 0, 0);
  close(From);
  unlink(Path);
}

static int run(char **Arguments) {
  if (!fork()) {
    dup2(creat("/stdout", 0600), STDOUT_FILENO);
    dup2(creat("/stderr", 0600), STDERR_FILENO);
    execv(Arguments[0], Arguments);
    _exit(127);
  }
  // Orphans come to this process too, and end after the program.
  int Status = 0;
  wait(&Status);
  while (wait(NULL) > 0) {
  }
  return Status;
}

static void serve(char *Job, long Size) {
  char *Words[64] = {0}, Path[4096];
  for (char **Word = Words, *At = Job; At < Job + Size; At += strlen(At) + 1)
    *Word++ = At;
  snprintf(Path, sizeof Path, "%s/", Words[0]);
  makeFoldersOf(Path);
  chdir(Path);
  setenv("LSTRACE_OPTIONS", Words[1], 1);
  fetch(Words[2]);
  int Status = run(Words + 2);
  unlink(Words[2]);

  DIR *Folder = opendir(".");
  for (struct dirent *Entry; Folder && (Entry = readdir(Folder));)
    if (Entry->d_type == DT_REG) {
      snprintf(Path, sizeof Path, "%s/%s", Words[0], Entry->d_name);
      moveToHost(Path, Path);
    }
  if (Folder)
    closedir(Folder);
  moveToHost("/stdout", "stdout");
  moveToHost("/stderr", "stderr");
  int File = creat("/status", 0600);
  dprintf(File, "%d\n", Status);
  close(File);
  moveToHost("/status", "ending");
  askHost(Rename, (long)"ending", 6, (long)"status", 6);
}

int main(void) {
  memset(Buffer, 1, sizeof Buffer);
  mount("proc", "/proc", "proc", 0, NULL);
  mount("dev", "/dev", "devtmpfs", 0, NULL);
  for (;; usleep(2000)) {
    long File = openOnHost("job", ForReading);
    if (File < 0)
      continue;
    static char Job[1 << 14];
    long Size = readFromHost(File);
    memcpy(Job, Buffer, sizeof Job);
    askHost(Close, File, 0, 0, 0);
    askHost(Remove, (long)"job", 3, 0, 0);
    serve(Job, Size);
  }
}
