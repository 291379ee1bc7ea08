/** @file
 *  Includes the part of the C interface that needs no FFmpeg: pixels, screenshots, picking and
 *  depth. */
#ifndef REEL_CAPTURE_H
#define REEL_CAPTURE_H

#include <reel/c/base.h>
#include <reel/c/gl.h>
#include <reel/c/pending.h>
#include <reel/c/reader.h>

#endif
