/** @file
 *  Capturing from Vulkan. docs/vulkan.md lists everything that your program must provide.
 *
 *  The functions that read an image take `commands` and `present`. At least one of the two must be
 *  NULL. If you give `commands`, Reel records into that command buffer, so call it outside a render
 *  pass. Otherwise Reel submits to the device's queue. If you give `present`, that submission waits
 *  for the present's semaphores and signals them again. reel::VulkanCommands has the rules for each
 *  way, and `reel/reel.h` has the rules for errors and pointers.
 *
 *  libreel-capture has only the functions whose names start with `reel_vulkan_`. The others are in
 *  libreel. */
#ifndef REEL_VULKAN_H
#define REEL_VULKAN_H

#ifndef VK_VERSION_1_0
#include <vulkan/vulkan_core.h>
#endif

#include <reel/c/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Reel's handle to one Vulkan device. Free it with reel_vulkan_destroy(). */
typedef struct reel_vulkan reel_vulkan;

/** Your program's Vulkan device. Reel needs only Vulkan 1.0, with no extension and no feature. */
typedef struct reel_vulkan_device {
  size_t size; /**< Set this to `sizeof(reel_vulkan_device)`. */
  PFN_vkGetInstanceProcAddr get_instance_proc_addr; /**< Your `vkGetInstanceProcAddr`. */
  VkInstance instance;                              /**< The instance. */
  VkPhysicalDevice physical_device;                 /**< The physical device. */
  VkDevice device;                                  /**< The logical device. */

  /** The family of the queue on which Reel's commands run. */
  uint32_t queue_family;

  /** The queue to which Reel submits. It may be null if you always give Reel a command buffer. */
  VkQueue queue;
} reel_vulkan_device;

/** The pixels to read: a rectangle of a 2D colour image. The image must have
 *  `VK_IMAGE_USAGE_TRANSFER_SRC_BIT`, and must exist until Reel's commands have run. Every field
 *  after `height` may be left at zero. */
typedef struct reel_vulkan_image {
  size_t size;                     /**< Set this to `sizeof(reel_vulkan_image)`. */
  VkImage image;                   /**< The image. */
  VkFormat format;                 /**< The image's format. */
  VkImageLayout layout;            /**< The image's layout before and after Reel's commands. */
  int32_t width, height;           /**< The rectangle's size in pixels. */
  VkSampleCountFlagBits samples;   /**< The image's sample count. 0 means one sample. */
  int32_t x, y;                    /**< The rectangle's corner. */
  uint32_t mip_level, array_layer; /**< The mip level and the array layer to read. */
  int32_t bottom_up;               /**< Non-zero if the first row is the bottom of the image. */
  int32_t linear;                  /**< Non-zero if the values are linear light. */
  int32_t has_time;                /**< Non-zero to use `time_ns`. */
  int64_t time_ns;                 /**< The frame's timestamp. See reel_source::time_ns. */
  VkColorSpaceKHR colour_space;    /**< The swapchain's colour space. */
} reel_vulkan_image;

/** Loads the device's functions, and stores a new handle in `*out`.
 *  Thread: any.
 *  Fails if a required handle is null, or if the queue family does not exist. */
REEL_API int32_t reel_vulkan_create(const reel_vulkan_device* device, reel_vulkan** out);

/** Waits for the handle's screenshots, and frees the handle. `vulkan` may be NULL. Call it after
 *  the command buffers that you gave to Reel have finished. Call it, and stop the device's
 *  recorders, before you destroy the device. */
REEL_API void reel_vulkan_destroy(reel_vulkan* vulkan);

/** Starts saving a Vulkan image as a screenshot. Never waits. `path`, `options` and `out` are as
 *  for reel_screenshot_source().
 *  Thread: one at a time.
 *  Fails as reel_screenshot_source() does, or if four screenshots are still unfinished. */
REEL_API int32_t reel_vulkan_screenshot(reel_vulkan* vulkan, const reel_vulkan_image* image,
                                        VkCommandBuffer commands, const VkPresentInfoKHR* present,
                                        const char* path, const reel_screenshot_options* options,
                                        reel_pending** out);

/* The functions below are in libreel, but not in libreel-capture. */

struct reel_deck;
struct reel_recorder;
struct reel_exporter;
struct reel_export;

/** Starts recording frames from a Vulkan device. It otherwise works as reel_start() does.
 *  Thread: any. Use the new recorder from one thread at a time. */
REEL_API int32_t reel_start_vulkan(reel_vulkan* vulkan, const char* output,
                                   const char* const* settings, struct reel_recorder** out);

/** Starts a recorder that gives each frame of a Vulkan device to `callback`. It otherwise works as
 *  reel_start_callback() does.
 *  Thread: any. Use the new recorder from one thread at a time. */
REEL_API int32_t reel_start_vulkan_callback(reel_vulkan* vulkan,
                                            void (*callback)(void* user, const reel_frame* frame),
                                            void* user, const char* const* settings,
                                            struct reel_recorder** out);

/** Continues a recording with frames from a Vulkan device.
 *  Thread: one at a time.
 *  Fails if the recorder still has a context or a device. Call reel_detach() first. */
REEL_API int32_t reel_attach_vulkan(struct reel_recorder* recorder, reel_vulkan* vulkan);

/** Starts reading the image, if a frame is due. Never waits in real-time mode.
 *  Thread: one at a time.
 *  Fails if the image cannot be read, or if the recording has already failed. */
REEL_API int32_t reel_capture_vulkan(struct reel_recorder* recorder, const reel_vulkan_image* image,
                                     VkCommandBuffer commands, const VkPresentInfoKHR* present);

/** Creates a deck for a Vulkan device. It otherwise works as reel_deck_create() does. Destroy the
 *  deck before the device.
 *  Thread: use the deck from one thread at a time. */
REEL_API int32_t reel_deck_create_vulkan(reel_vulkan* vulkan, const char* const* settings,
                                         struct reel_deck** out);

/** Gives the deck a frame. Call it for every frame, in place of reel_deck_capture().
 *  Thread: one at a time.
 *  Fails as reel_capture_vulkan() does. */
REEL_API int32_t reel_deck_capture_vulkan(struct reel_deck* deck, const reel_vulkan_image* image,
                                          VkCommandBuffer commands,
                                          const VkPresentInfoKHR* present);

/** Prepares an export from a Vulkan image. It otherwise works as reel_export_start() does. The
 *  job's `draw` function must draw into `target`, and submit that work to the device's queue.
 *  Thread: use the exporter from one thread at a time. */
REEL_API int32_t reel_export_start_vulkan(reel_vulkan* vulkan, const reel_vulkan_image* target,
                                          const char* output, const struct reel_export* job,
                                          const char* const* settings, struct reel_exporter** out);

#ifdef __cplusplus
}
#endif

#endif
