/** @file
 *  Includes Reel's C interface, except for `reel/vulkan.h` and `reel/load.h`.
 *
 *  These rules hold for every C function, unless its comment says otherwise.
 *
 *  An `int32_t` result is a status. It is #REEL_OK on success and below zero for an error, and
 *  reel_last_error() then returns the message. A function that returns a status fails if a required
 *  pointer is NULL.
 *
 *  A function that creates a handle stores it in `*out`, or stores NULL there if it fails. Free
 *  each handle with its destroy function, when no other thread is using the handle.
 *
 *  Strings are in UTF-8. Reel copies the strings and structs that it needs, so they have to live
 *  only until the call returns. The exceptions are callbacks and their `user` pointers, which must
 *  stay valid as long as Reel can call them.
 *
 *  A `settings` parameter is NULL for the defaults, or a NULL-terminated array of "key=value"
 *  strings. docs/settings.md lists the keys.
 *
 *  The C interface mirrors the C++ interface, whose comments give more detail. */
#ifndef REEL_REEL_H
#define REEL_REEL_H

#include <reel/c/audio.h>
#include <reel/c/clip.h>
#include <reel/c/control.h>
#include <reel/c/deck.h>
#include <reel/c/export.h>
#include <reel/c/recorder.h>
#include <reel/capture.h>

#endif
