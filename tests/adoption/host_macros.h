/* The macros of Qt and of windows.h that take ordinary words, for a machine that has neither. */
#include <algorithm> /* The C++ library's own headers need not stand them, so they come first. */
#include <chrono>
#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <map>
#include <memory>
#include <span>

#define signals public
#define slots
#define emit
#define foreach(variable, container) for (variable : container)
#define forever for (;;)

#define min(a, b) (((a) < (b)) ? (a) : (b))
#define max(a, b) (((a) > (b)) ? (a) : (b))
#define near
#define far
#define small char
#define interface struct
#define ERROR 0
#define IN
#define OUT
#define OPAQUE 2
#define TRANSPARENT 1
