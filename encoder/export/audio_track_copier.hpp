#pragma once

#include "encoder/export/track_joiner.hpp"

namespace reel {

/// A joiner that copies the packets of audio stream `stream`. It is null unless the parts were cut
/// from one encode, which their packets show: each part repeats the last ones of the part before.
std::unique_ptr<TrackJoiner> audio_track_copier(const std::vector<Part>& parts, int stream);

}  // namespace reel
