/* std::random_device asks the processor itself. This one asks the C library, where the shim is. */
#include <sys/random.h>

__attribute__((visibility("default"))) unsigned next_value(void* device) __asm__(
    "_ZNSt13random_device9_M_getvalEv");

unsigned next_value(void* device) {
  (void)device;
  unsigned value = 0;
  return getrandom(&value, sizeof(value), 0) > 0 ? value : 0;
}
