// Ownership and errors for libav*, and the differences between its versions.
#pragma once

extern "C" {
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
}

#include <reel/result.hpp>

#include <map>
#include <memory>
#include <new>
#include <span>
#include <string>
#include <string_view>

#include "encoder/packets/packet.hpp"

namespace reel {

struct AvDeleter {
  void operator()(AVBufferPool* pool) const { av_buffer_pool_uninit(&pool); }
  void operator()(AVBufferRef* buffer) const { av_buffer_unref(&buffer); }
  void operator()(AVCodecContext* context) const;
  void operator()(AVCodecParameters* parameters) const { avcodec_parameters_free(&parameters); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(AVFormatContext* context) const;
};

template <class T>
using Av = std::unique_ptr<T, AvDeleter>;

/// Takes ownership of what an FFmpeg allocator returned.
template <class T>
Av<T> owned(T* allocated) {
  if (allocated == nullptr) throw std::bad_alloc();
  return Av<T>(allocated);
}

std::string av_reason(int status);

/// Throws "`action`: FFmpeg's reason" if the status is negative.
int av_check(int status, ErrorCode code, std::string_view action);

using Options = std::map<std::string, std::string>;

/// An AVIOContext whose errors are richer than the number that FFmpeg can pass on.
class AvIo {
 public:
  virtual AVIOContext* context() const = 0;

  /// Throws the cause of a failure, if there has been one.
  virtual void rethrow() const = 0;

 protected:
  ~AvIo() = default;
};

class FfmpegOptions {
 public:
  explicit FfmpegOptions(const Options& options);
  ~FfmpegOptions() { av_dict_free(&entries_); }
  FfmpegOptions(const FfmpegOptions&) = delete;
  FfmpegOptions& operator=(const FfmpegOptions&) = delete;

  AVDictionary* release() { return std::exchange(entries_, nullptr); }
  AVDictionary** address() { return &entries_; }

 private:
  AVDictionary* entries_ = nullptr;
};

inline AVRational time_base_of(FrameRate units) { return {units.seconds, units.frames}; }
Time time_from(std::int64_t timestamp, AVRational time_base);
std::int64_t timestamp_from(Time time, AVRational time_base);

inline Size size_of(const AVFrame& frame) { return {frame.width, frame.height}; }
inline Size size_of(const AVCodecParameters& video) { return {video.width, video.height}; }
inline bool has_nal_units(const AVCodecParameters& video) {
  return video.codec_id == AV_CODEC_ID_H264 || video.codec_id == AV_CODEC_ID_HEVC;
}
inline bool share_pixels(const AVFrame& one, const AVFrame& other) {
  return one.data[0] == other.data[0];
}

/// Whether a decoder that has begun with one of these videos can go on with the other.
bool share_header(const StreamInfo& one, const StreamInfo& other);

/// The place of a frame's first sample.
inline std::int64_t first_sample_of(std::int64_t frame, FrameRate rate, int sample_rate) {
  return av_rescale(frame, std::int64_t{sample_rate} * rate.seconds, rate.frames);
}

/// The timestamp, in a stream of these units, at which a frame of the video starts. It goes by way
/// of the frame's number, so that the files on both sides of a cut round it alike.
inline std::int64_t timestamp_of_frame(Time time, const Streams& streams, int stream) {
  const AVRational frame = time_base_of(streams[0].units);
  const AVRational own = time_base_of(streams[stream].units);
  const std::int64_t zero = stream == 0 ? 0 : timestamp_from(streams[0].zero, own);
  return zero + av_rescale_q(timestamp_from(time - streams[0].zero, frame), frame, own);
}

/// Wraps a packet whose timestamps are in `time_base`, and count from the time `zero`.
Packet share_packet(Av<AVPacket> packet, int stream, AVRational time_base, Time zero = {});

inline bool is_lossy(AVCodecID codec) {
  const AVCodecDescriptor* known = avcodec_descriptor_get(codec);  // A file may name any codec.
  return known != nullptr && (known->props & AV_CODEC_PROP_LOSSY) != 0;
}

/// Null if the stream has none of this type.
const void* side_data_of(const AVStream& stream, AVPacketSideDataType type);

/// How much audio a decoder takes before its output is right.
Time pre_roll_of(const AVCodecParameters& track);

/// The pixel formats that an encoder takes; empty if it does not say.
std::span<const AVPixelFormat> pixel_formats_of(const AVCodec& codec);

std::span<const AVSampleFormat> sample_formats_of(const AVCodec& codec);
std::span<const int> sample_rates_of(const AVCodec& codec);

/// The bytes that an AVIOContext's write callback gets.
#if LIBAVFORMAT_VERSION_MAJOR >= 61
using AvioBytes = const std::uint8_t*;
#else
using AvioBytes = std::uint8_t*;
#endif

}  // namespace reel
