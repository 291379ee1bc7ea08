#include "capture/vulkan/vulkan_pipelines.hpp"

#include <algorithm>
#include <bit>

#include "base/log.hpp"

// The build makes it of shader.comp: a module for each work, and within that for each output.
struct SpirvModule {
  const std::uint32_t* words;
  std::size_t bytes;
};
extern "C" const SpirvModule reel_spirv[];

namespace reel {
namespace {

// In the order of shader.comp's constants.
std::vector<std::int32_t> specialisation_of(const ShaderKind& kind,
                                            const ShaderConstants& constants) {
  const PixelLayout planes = constants.planes;
  const Blending::Options& options = constants.blending;
  const Size block = block_of(kind, planes);
  const bool interleaved = planes.packing == Packing::semi_planar_yuv;
  const auto [y, u, v] = yuv_weights(constants.colour, std::min(planes.depth, 16));
  std::vector<std::int32_t> words;
  const auto add = [&](auto... values) { (words.push_back(static_cast<int>(values)), ...); };
  const auto add_reals = [&](auto... values) {
    add(std::bit_cast<std::int32_t>(static_cast<float>(values))...);
  };
  add(work_group.width, work_group.height, block.width, block.height, tile_of(block).width);
  add(kind.overlay, options.alpha, options.premultiplied, options.supersample);
  add(kind.transfer.value_or(Transfer::linear), Transfer::srgb, Transfer::linear);
  add_reals(brightest_light, constants.colour.white_nits / pq_peak_nits);
  add(1 << planes.chroma_shift_x, 1 << planes.chroma_shift_y, interleaved, planes.plane_count());
  add(4 / planes.sample_bytes(), interleaved ? 8 * planes.sample_bytes() - planes.depth : 0);
  add_reals((1 << planes.depth) - 1);
  for (const ChannelWeights& weights : {y, u, v})
    add_reals(weights.red, weights.green, weights.blue);
  add_reals(y.offset, u.offset, v.offset);
  std::apply(add_reals, bt709_to_bt2020);
  std::apply(add_reals, pq_constants);
  return words;
}

VulkanObject<VkPipeline> make_pipeline(const VulkanDevice& device, VkPipelineLayout layout,
                                       const ShaderKind& kind, const ShaderConstants& constants) {
  const VulkanFunctions& vk = device.vk();
  const auto [code, bytes] =
      reel_spirv[4 * static_cast<int>(kind.work) + static_cast<int>(kind.output)];
  const VulkanObject<VkShaderModule> module =
      device.create(vk.vkCreateShaderModule, vk.vkDestroyShaderModule,
                    VkShaderModuleCreateInfo{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr,
                                             0, bytes, code},
                    "take Reel's shader");
  const std::vector<std::int32_t> words = specialisation_of(kind, constants);
  std::vector<VkSpecializationMapEntry> entries(words.size());
  for (std::uint32_t id = 0; id < words.size(); ++id) entries[id] = {id, 4 * id, 4};
  const VkSpecializationInfo specialisation{static_cast<std::uint32_t>(entries.size()),
                                            entries.data(), 4 * words.size(), words.data()};
  const VkComputePipelineCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0,
                VK_SHADER_STAGE_COMPUTE_BIT, module.get(), "main", &specialisation},
      .layout = layout};
  VkPipeline made = VK_NULL_HANDLE;
  check_vulkan(
      vk.vkCreateComputePipelines(device.handle(), VK_NULL_HANDLE, 1, &info, nullptr, &made),
      "compile Reel's shader");
  return {device.handle(), made, vk.vkDestroyPipeline};
}

}  // namespace

VulkanPipelines::VulkanPipelines(const VulkanDevice& device, const ShaderConstants& constants)
    : device_(device), constants_(constants) {
  const VulkanFunctions& vk = device.vk();
  sampler_ =
      device.create(vk.vkCreateSampler, vk.vkDestroySampler,
                    VkSamplerCreateInfo{VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO}, "make a sampler");
  std::array<VkDescriptorSetLayoutBinding, descriptor_types.size()> bindings{};
  for (std::uint32_t n = 0; n < bindings.size(); ++n) {
    bindings[n] = {n, descriptor_types[n], 1, VK_SHADER_STAGE_COMPUTE_BIT,
                   n <= overlay ? &sampler_.get() : nullptr};
  }
  const VkDescriptorSetLayoutCreateInfo set{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                            nullptr, 0, bindings.size(), bindings.data()};
  set_layout_ = device.create(vk.vkCreateDescriptorSetLayout, vk.vkDestroyDescriptorSetLayout, set,
                              "make a descriptor set layout");
  const VkPushConstantRange parameters{VK_SHADER_STAGE_COMPUTE_BIT, 0, sizeof(ShaderParameters)};
  const VkPipelineLayoutCreateInfo whole{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout(), 1, &parameters};
  layout_ = device.create(vk.vkCreatePipelineLayout, vk.vkDestroyPipelineLayout, whole,
                          "make a pipeline layout");
}

bool VulkanPipelines::have(const ShaderRoute& route, bool may_wait) {
  for (const ShaderKind& kind : route.steps()) {
    if (const std::lock_guard lock(mutex_); !pipelines_.try_emplace(kind).second) continue;
    if (may_wait) {
      compile(kind);
      continue;
    }
    wanted_.try_push(ShaderKind(kind));
    if (compiler_.is_started()) continue;
    compiler_ = BackgroundThread("reel-compile", 0, [this] {
      while (const std::optional<ShaderKind> next = wanted_.pop()) compile(*next);
    });
  }
  return std::ranges::all_of(
      route.steps(), [&](const ShaderKind& kind) { return pipeline(kind) != VK_NULL_HANDLE; });
}

void VulkanPipelines::compile(const ShaderKind& kind) noexcept {
  auto made = attempt([&] { return make_pipeline(device_, layout(), kind, constants_); });
  if (!made) {
    return log(LogLevel::warning, "frames are converted on the CPU, because {} ({})",
               made.error().message, device_.features().renderer);
  }
  const std::lock_guard lock(mutex_);
  pipelines_[kind] = std::move(made.value());
}

void VulkanPipelines::stop_compiling() {
  wanted_.close();
  while (wanted_.pop()) {
  }
  compiler_.join();
}

VkPipeline VulkanPipelines::pipeline(const ShaderKind& kind) const {
  const std::lock_guard lock(mutex_);
  return pipelines_.at(kind).get();
}

}  // namespace reel
