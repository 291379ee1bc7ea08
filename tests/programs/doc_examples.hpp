// The names that the manual's C++ examples take for granted.
#include <GL/glx.h>
#include <GLFW/glfw3.h>
#include <SDL.h>
#include <backends/imgui_impl_opengl3.h>
#include <reel/imgui_panel.hpp>
#include <reel/reel.hpp>
#include <reel/vulkan.hpp>

using namespace std::chrono_literals;

extern GLFWwindow* window;
extern SDL_Window* sdl_window;
extern int width, height;
extern bool playing;
extern const void* pixels;
extern const float* samples;
extern std::size_t count;
extern std::string url;
enum Key { F8, F9 };
struct Game {
  void draw(double time, int width, int height);
};
extern Game game;

extern VkInstance instance;
extern VkPhysicalDevice physical_device;
extern VkDevice device;
extern std::uint32_t queue_family;
extern VkQueue queue;
extern VkCommandBuffer command_buffer;
extern VkImage swapchain_image;
extern VkFormat format;
extern VkPresentInfoKHR present_info;

extern reel::Vulkan vulkan;
extern reel::VulkanImage target;
extern reel::Gl gl;
extern reel::Recorder recorder;
extern reel::Deck deck;
extern reel::Source source;
extern reel::FrameView logo;

bool pressed(Key key);
void draw();
void draw_game();
void swap_buffers();
void analyse(const reel::FrameView& frame);
void show(const reel::Result<void>& result);
