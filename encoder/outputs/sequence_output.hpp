#pragma once

#include "encoder/outputs/file_options.hpp"
#include "encoder/packets/packet_sink.hpp"

namespace reel {

/// One image file for each frame. The number takes the place of `%d` or `%05d` in the file's name,
/// and else goes before the extension. No file has its name until it is whole.
class SequenceOutput final : public PacketSink {
 public:
  /// Throws if the folder cannot be written, or holds a file with a number from `first` up to
  /// `end`.
  SequenceOutput(FileOptions options, std::int64_t first, std::int64_t end, SinkContext& context);

  void begin(const Streams& /*streams*/, Time /*origin*/) override {}
  void write(const Packet& packet) override;
  void finish() override {}

 private:
  std::string name_of(std::int64_t number) const;
  void refuse_to_replace(std::int64_t end) const;

  FileOptions options_;
  SinkContext& context_;
  std::string before_;
  int digits_ = 6;
  std::string after_;
  std::int64_t next_;
};

}  // namespace reel
