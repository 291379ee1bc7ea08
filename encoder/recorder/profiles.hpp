#pragma once

#include <reel/settings.hpp>

#include "encoder/ffmpeg/containers.hpp"

namespace reel {

/// The settings, with their profile's values wherever the user has chosen none.
/// Throws if the profile's aim cannot be met in this container.
Settings with_profile(Settings settings, const Container& container);

}  // namespace reel
