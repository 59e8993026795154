#include "OutputPath.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>

namespace lstrace::runtime {
namespace {

/// Renames the file to the first free one of NAME.1, NAME.2 and so on.
long moveAside(const char *Name) {
  struct stat Found;
  if (long Error = systemCall(SYS_newfstatat, AT_FDCWD, Name, &Found,
                              AT_SYMLINK_NOFOLLOW))
    return Error == -ENOENT ? 0 : Error;
  // As root, this would otherwise rename /dev/null or the link /dev/stdout.
  if (!S_ISREG(Found.st_mode) &&
      (!S_ISLNK(Found.st_mode) || Text(Name).startsWith("/dev/std")))
    return S_ISDIR(Found.st_mode) ? -EISDIR : -EEXIST;
  // Mapped, as a signal handler's stack may have no room for a path.
  auto *Aside = static_cast<Path *>(mapMemory(sizeof(Path)));
  if (!Aside)
    return -ENOMEM;
  long Result = -EEXIST;
  for (uint32_t Number = 1; Result == -EEXIST; ++Number) {
    Aside->clear();
    *Aside << Text(Name) << '.' << Number;
    // Creating the name first keeps two processes from picking the same one.
    Result = Aside->isFull()
                 ? -ENAMETOOLONG
                 : systemCall(SYS_mknodat, AT_FDCWD, Aside->terminated(),
                              S_IFREG | 0600, 0);
  }
  if (Result == 0) {
    Result =
        systemCall(SYS_renameat, AT_FDCWD, Name, AT_FDCWD, Aside->terminated());
    if (Result)
      removeFile(Aside->terminated());
  }
  unmapMemory(Aside, sizeof(Path));
  return Result == -ENOENT ? 0 : Result;
}

} // namespace

Text programName() {
  return Text(reinterpret_cast<const char *>(getauxval(AT_EXECFN)))
      .afterLast('/');
}

Text hostName() {
  static utsname System;
  systemCall(SYS_uname, &System);
  return static_cast<const char *>(System.nodename);
}

void appendWorkingDirectory(Path &To) {
  static char Directory[PATH_MAX];
  if (systemCall(SYS_getcwd, Directory, sizeof Directory) > 0 &&
      Directory[0] == '/')
    To << Text(static_cast<const char *>(Directory)) << '/';
}

void expandPattern(Text Pattern, uint32_t Process, bool IsForked, Path &To) {
  Text Extension = Pattern.afterLast('/').afterLast('.');
  bool HasExtension = Extension.Size + 1 < Pattern.afterLast('/').Size;
  size_t StemSize = Pattern.Size - (HasExtension ? Extension.Size + 1 : 0);
  bool NeedsId = IsForked;
  for (size_t Index = 0; Index < Pattern.Size; ++Index)
    NeedsId &= !Pattern.from(Index).startsWith("%p");

  for (size_t Index = 0; Index < Pattern.Size;) {
    Text Rest = Pattern.from(Index);
    Index += 2;
    if (Rest.startsWith("%e"))
      To << programName();
    else if (Rest.startsWith("%p"))
      To << Process;
    else if (Rest.startsWith("%h"))
      To << hostName();
    else if (Rest.startsWith("%%"))
      To << '%';
    else
      To << Pattern.Data[--Index - 1];
    if (NeedsId && Index == StemSize)
      To << '.' << Process;
  }
}

int createPrivateFile(const char *Name) {
  // Several processes may be moving each other's files aside.
  for (int Try = 0; Try < 100; ++Try) {
    long Result = systemCall(SYS_openat, AT_FDCWD, Name,
                             O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (Result != -EEXIST)
      return int(Result);
    if (long Error = moveAside(Name))
      return int(Error);
  }
  return -EEXIST;
}

} // namespace lstrace::runtime
