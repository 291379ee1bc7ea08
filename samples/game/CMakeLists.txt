find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SDL2 REQUIRED)
pkg_check_modules(ImGui REQUIRED IMPORTED_TARGET imgui)

# The game's own loader. Reel has another inside it, and the two never meet.
reel_add_glad(reel_game_glad API gl:core=3.3)

# What the game and its trailer share.
add_library(reel_game_world STATIC
  app/window.cpp
  draw/effects.cpp draw/font.cpp draw/gl_objects.cpp draw/hud.cpp draw/landscape.cpp
  draw/models.cpp draw/renderer.cpp draw/scene_view.cpp
  play/course.cpp play/session.cpp play/simulation.cpp play/fixed_step_loop.cpp
  sound/synth.cpp)
target_include_directories(reel_game_world PUBLIC .)
target_compile_definitions(reel_game_world PUBLIC GLFW_INCLUDE_NONE)
target_link_libraries(reel_game_world PUBLIC Reel::reel reel_game_glad glfw glm::glm fmt::fmt)

add_executable(reel-game
  main.cpp
  app/options.cpp app/progress.cpp app/report.cpp app/game_audio.cpp app/audio_device.cpp
  app/recording_controls.cpp
  draw/canvas.cpp draw/gui.cpp draw/hover_picker.cpp
  play/autopilot.cpp)
target_link_libraries(reel-game PRIVATE reel_game_world CLI11::CLI11 SDL2::SDL2 PkgConfig::ImGui)

add_executable(reel-trailer trailer.cpp)
target_link_libraries(reel-trailer PRIVATE reel_game_world CLI11::CLI11)
