/// @file
/// Includes the part of the C++ interface that needs no FFmpeg: pixels, screenshots, picking and
/// depth.
#pragma once

#include <reel/frame.hpp>
#include <reel/gl.hpp>
#include <reel/log.hpp>
#include <reel/pending.hpp>
#include <reel/reader.hpp>
#include <reel/result.hpp>
