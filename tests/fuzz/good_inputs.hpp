// What the fuzzers here, and the mutation tests in tests/faults, start from.
#pragma once

#include <string>
#include <vector>

namespace reel::test {

// clang-format off
inline const std::vector<std::string> good_settings{
    "fps=30000/1001", "fps=0.01", "fps=1000", "mode=offline", "size=33x17", "size=1x1", "codec=h264",
    "codec=vp9", "codec=ffv1", "codec=prores", "codec=mpeg4", "codec=hevc", "preset=ultrafast",
    "quality=100", "crf=23.5", "bitrate=1.5M", "keyframe-interval=0", "convert=gpu", "chroma=444",
    "chroma=422", "depth=10", "matrix=bt601", "range=full", "lossless=yes", "vfr=on", "alpha=1",
    "source-alpha=premultiplied", "output-alpha=straight", "hdr=true", "hdr-white=80",
    "hdr-peak=4000", "profile=editing", "profile=readme", "motion-blur=2", "shutter=180",
    "supersample=2", "frame-range=1:3", "shard=1/2", "job=a b", "animation-fps=1", "plays=3",
    "colours=4", "dither=diffusion", "audio-codec=opus", "audio-codec=flac", "audio-bitrate=16k",
    "overwrite=false", "replay=1", "replay-bytes=10k", "split-time=1", "split-size=10k",
    "title=日本 %d", "metadata=artist=A=B", "metadata=timecode=01:00:00:00",
    "metadata=creation_time=2020", "threads=2", "priority=low", "option=g=1", "option=bf=3"};

inline const std::vector<std::string> good_steps{
    "wait 1.5s", "at 9min", "wait 3f", "press ctrl+s 2", "hold left for 500ms", "hold 0xfe03",
    "release 0xfe03", "type \"A #é\\n\"", "click right 5 6", "drag 0 0 to 4 2 in 2f", "move 9 9 in 1s",
    "move-by -3 0 in 2f", "scroll down 2 in 1s", "marker Level 2  # hard", "screenshot 'a b.png'",
    "compare a.png pixels 9 tolerance 2", "hide", "show", "caption 'a #' at top for 2s", "caption off",
    "zoom 32x18+4+2 in 1s", "zoom out", "speed 0.5x", "keys on", "wait-for still for 1s timeout 2min",
    "wait-for a.png region 8x8+0+0 tolerance 2"};
// clang-format on

/// As `reel ctl` sends them: a verb, and its argument after a zero byte.
inline const std::vector<std::string> good_requests = [] {
  using namespace std::string_literals;
  return std::vector{
      "status"s, "toggle"s,       "resume"s,   "mark\0[boss] 1"s,     "split"s,
      "save"s,   "save\0a1.mkv"s, "unstream"s, "screenshot\0b1.png"s, "stream\0rtmp:"s};
}();

}  // namespace reel::test
