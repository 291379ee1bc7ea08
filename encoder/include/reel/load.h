/** @file
 *  Loads Reel's library at the first call, so that your program can start without the library.
 *
 *  Do not link the library. Add one source file to your program, in C or C++:
 *
 *      #define REEL_LOAD_IMPLEMENTATION
 *      #include <reel/load.h>
 *
 *  That file defines every function of `reel/reel.h`. If it includes `reel/vulkan.h` first, it
 *  defines the Vulkan functions too.
 *
 *  Without the library, every status is #REEL_ERROR_UNSUPPORTED, every new handle is NULL, every
 *  string is empty, and every count or flag is 0. reel_last_error() then says why the library did
 *  not load. */
#ifndef REEL_LOAD_H
#define REEL_LOAD_H

#include <reel/reel.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Loads the library, and returns #REEL_OK if recording is available. It looks beside the program
 *  first, and then in the system's usual places. Only the first call searches. You need not call
 *  this function, because every other function calls it.
 *  Thread: any.
 *  Fails if the library is missing, cannot be loaded, or has a different major or minor version. */
int32_t reel_load(void);

#ifdef __cplusplus
}
#endif

#endif

#if defined(REEL_LOAD_IMPLEMENTATION) && !defined(REEL_LOAD_IMPLEMENTED)
#define REEL_LOAD_IMPLEMENTED

#include <reel/c/functions.h>

#include <stdio.h>
#include <string.h>

#ifdef _WIN32
#include <windows.h>
#define REEL_LOAD_FILE "reel.dll"
#else
#include <dlfcn.h>
#include <pthread.h>
#include <unistd.h>
#define REEL_LOAD_FILE "libreel.so." REEL_INTERFACE_VERSION
#endif

#ifdef REEL_VULKAN_H
#define REEL_LOAD_EACH(F, P) REEL_FUNCTIONS(F, P) REEL_VULKAN_FUNCTIONS(F, P)
#else
#define REEL_LOAD_EACH(F, P) REEL_FUNCTIONS(F, P)
#endif

#define REEL_LOAD_F(result, name, parameters, arguments, fallback) name##_index,
#define REEL_LOAD_P(name, parameters, arguments, condition) name##_index,
enum { REEL_LOAD_EACH(REEL_LOAD_F, REEL_LOAD_P) reel_load_count };
#undef REEL_LOAD_F
#undef REEL_LOAD_P

#define REEL_LOAD_F(result, name, parameters, arguments, fallback) #name,
#define REEL_LOAD_P(name, parameters, arguments, condition) #name,
static const char* const reel_load_names[] = {REEL_LOAD_EACH(REEL_LOAD_F, REEL_LOAD_P)};
#undef REEL_LOAD_F
#undef REEL_LOAD_P

static reel_proc reel_load_functions[reel_load_count];
static char reel_load_error[512];

static void reel_load_fail(const char* cause, const char* detail) {
  snprintf(reel_load_error, sizeof reel_load_error, "recording is unavailable: %.150s%.330s", cause,
           detail);
}

#ifdef _WIN32

static void* reel_load_open(void) {
  DWORD mode = 0, error;
  HMODULE library;
  char number[16];
  /* Without this, Windows shows a dialog if the file is damaged. */
  SetThreadErrorMode(SEM_FAILCRITICALERRORS, &mode);
  /* This searches the program's folder first, and never the current folder or PATH. */
  library = LoadLibraryExA(REEL_LOAD_FILE, NULL, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
  error = GetLastError();
  SetThreadErrorMode(mode, NULL);
  if (library) return library;
  snprintf(number, sizeof number, "%lu", error);
  if (error == ERROR_MOD_NOT_FOUND) {
    reel_load_fail(REEL_LOAD_FILE ", or a DLL that it needs, is not beside the program", "");
  } else {
    reel_load_fail(REEL_LOAD_FILE " cannot be loaded; Windows gives error ", number);
  }
  return NULL;
}

static reel_proc reel_load_find(void* library, const char* name) {
  return (reel_proc)GetProcAddress((HMODULE)library, name);
}

#else

#if defined(__STRICT_ANSI__) && !defined(__cplusplus)
ssize_t readlink(const char* path, char* target, size_t size); /* Strict C hides it. */
#endif

/* $ORIGIN is not used: if an overlay wraps dlopen, $ORIGIN is the overlay's folder. */
static void* reel_load_open(void) {
  char path[4096 + sizeof REEL_LOAD_FILE] = "";
  char* slash = readlink("/proc/self/exe", path, 4096) > 0 ? strrchr(path, '/') : NULL;
  void* library;
  if (slash) memcpy(slash + 1, REEL_LOAD_FILE, sizeof REEL_LOAD_FILE);
  library = dlopen(slash && access(path, F_OK) == 0 ? path : REEL_LOAD_FILE, RTLD_NOW | RTLD_LOCAL);
  if (!library) reel_load_fail("", dlerror());
  return library;
}

static reel_proc reel_load_find(void* library, const char* name) {
  void* address = dlsym(library, name);
  reel_proc function;
  memcpy(&function, &address, sizeof function);
  return function;
}

#endif

/* The library is used only if it has every function, so that every call on a handle works. */
static void reel_load_now(void) {
  static const char wanted[] = REEL_INTERFACE_VERSION ".";
  const char* missing = NULL;
  const char* version = wanted;
  void* library = reel_load_open();
  int index;
  if (!library) return;
  for (index = 0; index < reel_load_count; ++index) {
    reel_load_functions[index] = reel_load_find(library, reel_load_names[index]);
    if (!reel_load_functions[index] && !missing) missing = reel_load_names[index];
  }
  if (reel_load_functions[reel_version_index])
    version = ((const char* (*)(void))reel_load_functions[reel_version_index])();
  if (strncmp(version, wanted, sizeof wanted - 1) != 0) {
    reel_load_fail("the program needs Reel " REEL_INTERFACE_VERSION ", and " REEL_LOAD_FILE
                   " is version ",
                   version);
  } else if (missing) {
    reel_load_fail(REEL_LOAD_FILE " is from another build of Reel, and lacks ", missing);
  }
}

#ifdef _WIN32
static BOOL CALLBACK reel_load_once(INIT_ONCE* once, void* parameter, void** context) {
  (void)once, (void)parameter, (void)context;
  reel_load_now();
  return TRUE;
}
#endif

int32_t reel_load(void) {
#ifdef _WIN32
  static INIT_ONCE once = INIT_ONCE_STATIC_INIT;
  InitOnceExecuteOnce(&once, reel_load_once, NULL, NULL);
#else
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, reel_load_now);
#endif
  return reel_load_error[0] == 0 ? REEL_OK : REEL_ERROR_UNSUPPORTED;
}

/* A void function returns at once if its handle is NULL, so that an audio callback or a signal
 * handler never waits for the library to load. The parentheses around `name` stop a macro of the
 * same name from expanding. */
/* NOLINTBEGIN(bugprone-macro-parentheses,misc-definitions-in-headers) */
#define REEL_LOAD_F(result, name, parameters, arguments, fallback)             \
  result(name) parameters {                                                    \
    if (reel_load() != REEL_OK) return fallback;                               \
    return ((result(*) parameters)reel_load_functions[name##_index])arguments; \
  }
#define REEL_LOAD_P(name, parameters, arguments, condition)              \
  void(name) parameters {                                                \
    if ((condition) && reel_load() == REEL_OK)                           \
      ((void(*) parameters)reel_load_functions[name##_index]) arguments; \
  }
REEL_LOAD_EACH(REEL_LOAD_F, REEL_LOAD_P)
/* NOLINTEND(bugprone-macro-parentheses,misc-definitions-in-headers) */

#endif
