/// @file
/// Capturing from Vulkan. Also include `reel/reel.hpp` to get the Recorder and the Exporter.
///
/// docs/vulkan.md lists everything that your program must provide.
#pragma once

#ifndef VK_VERSION_1_0
#include <vulkan/vulkan_core.h>
#endif

#include <reel/frame.hpp>
#include <reel/pending.hpp>
#include <reel/screenshot.hpp>

#include <memory>
#include <optional>
#include <span>

namespace reel {

/// Your program's Vulkan device. Reel needs only Vulkan 1.0, with no extension and no feature.
struct VulkanDeviceInfo {
  /// Your `vkGetInstanceProcAddr`, through which Reel loads every Vulkan function.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;

  VkInstance instance = VK_NULL_HANDLE;               ///< The instance.
  VkPhysicalDevice physical_device = VK_NULL_HANDLE;  ///< The physical device.
  VkDevice device = VK_NULL_HANDLE;                   ///< The logical device.

  /// The family of the queue on which Reel's commands run.
  std::uint32_t queue_family = 0;

  /// The queue to which Reel submits. It may be null if you always give Reel a command buffer.
  VkQueue queue = VK_NULL_HANDLE;
};

/// The pixels to read: a rectangle of a 2D colour image. The image must have
/// `VK_IMAGE_USAGE_TRANSFER_SRC_BIT`, and must exist until Reel's commands have run. The rectangle
/// must lie within the image, which Reel cannot check.
struct VulkanImage {
  VkImage image = VK_NULL_HANDLE;         ///< The image.
  VkFormat format = VK_FORMAT_UNDEFINED;  ///< The image's format.

  /// The image's layout when Reel's commands start. Reel leaves the image in this layout.
  VkImageLayout layout = VK_IMAGE_LAYOUT_PRESENT_SRC_KHR;

  int width = 0;                                          ///< The rectangle's width in pixels.
  int height = 0;                                         ///< The rectangle's height in pixels.
  VkSampleCountFlagBits samples = VK_SAMPLE_COUNT_1_BIT;  ///< The image's sample count.
  int x = 0;                                              ///< The x of the rectangle's corner.
  int y = 0;                                              ///< The y of the rectangle's corner.
  std::uint32_t mip_level = 0;                            ///< The mip level to read.
  std::uint32_t array_layer = 0;                          ///< The array layer to read.
  RowOrder rows = RowOrder::top_down;                     ///< Which row comes first in the image.

  /// True if the values are linear light. Reel then applies the sRGB curve.
  bool linear = false;

  std::optional<Time> time{};  ///< The frame's timestamp. See Source::time.

  /// The swapchain's colour space. Reel decodes HDR10, HLG, Display P3 and the linear spaces.
  VkColorSpaceKHR colour_space = VK_COLOR_SPACE_SRGB_NONLINEAR_KHR;
};

/// Says how Reel's commands reach the GPU. The commands include the barriers that they need.
struct VulkanCommands {
  /// Reel submits its commands to the queue, after everything that you have submitted there. No
  /// other thread may use the queue during the capture call.
  VulkanCommands() = default;

  /// Reel submits its commands to the queue, to run before `present`. The submission waits for the
  /// present's semaphores and signals them again, so you present as usual. The array of semaphores
  /// is not copied. No other thread may use the queue during the capture call.
  VulkanCommands(const VkPresentInfoKHR& present)
      : semaphores(present.pWaitSemaphores, present.waitSemaphoreCount) {}

  /// Reel records its commands into your command buffer, and never uses the queue. Capture outside
  /// a render pass. The commands change the bound compute pipeline, its descriptor sets and the
  /// push constants.
  ///
  /// Submit each command buffer once, in the order of the captures. Submit it before any call that
  /// waits, such as Recorder::stop() or the next offline capture. Wait for it to finish before you
  /// make eight more captures.
  VulkanCommands(VkCommandBuffer host_commands) : command_buffer(host_commands) {}

  VkCommandBuffer command_buffer = VK_NULL_HANDLE;  ///< Your command buffer, or null.

  /// At most 64 binary semaphores, which Reel's submission waits for and signals again.
  std::span<const VkSemaphore> semaphores{};

  /// A queue to use instead of VulkanDeviceInfo::queue. Its family must own the image.
  VkQueue queue = VK_NULL_HANDLE;

  /// A queue family to use instead of VulkanDeviceInfo::queue_family.
  std::optional<std::uint32_t> queue_family{};
};

class VulkanDevice;
class VulkanScreenshots;

/// Reel's handle to one Vulkan device.
///
/// Copies refer to the same device, and a recorder keeps a copy until it stops. Destroy the last
/// copy before the device, and after the command buffers that you gave to Reel have finished.
class REEL_API Vulkan {
 public:
  /// Loads the device's functions.
  /// Thread: any.
  /// Fails if a required handle is null, or if the queue family does not exist.
  static Result<Vulkan> load(const VulkanDeviceInfo& info);

  /// Starts reading an image, and saves it in the background. Never waits.
  /// Thread: one at a time.
  /// Fails as Reader::screenshot() does, or if four screenshots are still unfinished. The error is
  /// in the result, and Reel also logs it.
  Pending<Screenshot> screenshot(const VulkanImage& image, const VulkanCommands& commands,
                                 const ImageDestination& destination,
                                 const ScreenshotOptions& options = {}) const;

  /// Returns Reel's internal state, which is opaque to your program.
  const std::shared_ptr<VulkanDevice>& device() const { return device_; }

 private:
  explicit Vulkan(const VulkanDeviceInfo& info);
  std::shared_ptr<VulkanDevice> device_;
  std::shared_ptr<VulkanScreenshots> screenshots_;
};

}  // namespace reel
