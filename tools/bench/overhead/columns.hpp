// The columns of the overhead suite's table.
#pragma once

namespace reel::bench::columns {

inline constexpr const char* fps = "fps";
inline constexpr const char* lost = "% lost";
inline constexpr const char* lost_spread = "IQR";
inline constexpr const char* captured = "captured";
inline constexpr const char* dropped = "dropped";
inline constexpr const char* bytes_a_pixel = "bytes a pixel";  // 4 if the CPU converts.
inline constexpr const char* median_call = "p50 ms";
inline constexpr const char* slow_call = "p99 ms";
inline constexpr const char* longest_call = "longest ms";
inline constexpr const char* start = "start ms";

}  // namespace reel::bench::columns
