/* The program bin/reel. Loading a distribution's FFmpeg takes as long as two frames, and `reel ctl`
   is called from hotkeys and status bars during a game, so that subcommand is a program without it.
 */
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char** argv) {
  const char* program = argc > 1 && strcmp(argv[1], "ctl") == 0 ? "reel-ctl" : "reel";
  char bin[PATH_MAX] = "";
  if (readlink("/proc/self/exe", bin, sizeof bin - 1) > 0) *strrchr(bin, '/') = '\0';

  char path[2 * PATH_MAX];
  const char* const lib_folders[] = {"../lib" /* In a build folder. */, REEL_BIN_TO_LIB};
  for (int i = 1; i >= 0; --i) {
    snprintf(path, sizeof path, "%s/%s/reel/%s", bin, lib_folders[i], program);
    execv(path, argv);
    if (errno != ENOENT) break;
  }
  fprintf(stderr, "reel: cannot run %s/%s/reel/%s: %s; install Reel again\n", bin, REEL_BIN_TO_LIB,
          program, strerror(errno));
  return 125;
}
