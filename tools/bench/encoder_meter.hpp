#pragma once

#include <string>
#include <vector>

// Tells the encoder's CPU time from the rest within one run, in the same way for every peer.
// (Subtracting a run of the encoder alone would leave a figure smaller than that run's noise.)
// The meter stands in front of libavcodec. It counts a thread's CPU time while that thread opens,
// feeds, drains or frees a codec, and the whole life of each thread that those calls start.
namespace reel::bench {

/// CPU seconds in encoders so far. An encoder's own threads count once it has been freed.
double encoder_cpu_seconds();

/// The words to put before a command so that its encoders add to the same count.
std::vector<std::string> encoder_meter_prefix();

}  // namespace reel::bench
