/// @file
/// Includes Reel's C++ interface, except for the deck, the Dear ImGui panel and Vulkan.
///
/// These rules hold for every C++ function, unless its comment says otherwise.
///
/// A function that can fail returns a reel::Result, or a reel::Pending whose result holds the
/// error. Strings are in UTF-8. Reel copies the arguments that it needs, so they have to live only
/// until the call returns. Whatever a callback refers to must stay valid as long as Reel can call
/// it.
#pragma once

#include <reel/audio.hpp>
#include <reel/capture.hpp>
#include <reel/clip.hpp>
#include <reel/export.hpp>
#include <reel/output.hpp>
#include <reel/overlay.hpp>
#include <reel/recorder.hpp>
#include <reel/settings.hpp>
