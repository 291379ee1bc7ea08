/* Records two seconds of a made-up handheld console, with no window or GL: reel-emulator [FILE] */
#include <reel/reel.h>

#include <stdio.h>

enum { WIDTH = 160, HEIGHT = 144, CYCLES_IN_FRAME = 70224, CYCLES_IN_SAMPLE = 128 };

/* What an emulator's core leaves behind after each frame. */
typedef struct Console {
  long frame;
  uint8_t screen[HEIGHT][WIDTH][3];
  int16_t samples[CYCLES_IN_FRAME / CYCLES_IN_SAMPLE + 1];
  size_t sample_count;
} Console;

/* An orange block crosses a blue screen, to a square wave of 512 Hz. */
static void run_frame(Console* console) {
  for (int y = 0; y < HEIGHT; ++y) {
    for (int x = 0; x < WIDTH; ++x) {
      const int in_block = y >= 32 && y < 64 && x >= console->frame && x < console->frame + 32;
      uint8_t* pixel = console->screen[y][x];
      pixel[0] = in_block ? 240 : 16;
      pixel[1] = in_block ? 128 : 48;
      pixel[2] = in_block ? 16 : 160;
    }
  }
  const long first = console->frame * CYCLES_IN_FRAME / CYCLES_IN_SAMPLE;
  const long end = ++console->frame * CYCLES_IN_FRAME / CYCLES_IN_SAMPLE;
  for (long i = first; i < end; ++i) console->samples[i - first] = i % 64 < 32 ? 4000 : -4000;
  console->sample_count = (size_t)(end - first);
}

int main(int argc, char** argv) {
  static Console console;
  const char* path = argc > 1 ? argv[1] : "run.mp4";

  const char* settings[] = {"mode=offline", "fps=262144/4389", "size=640x576", "filter=nearest",
                            NULL};
  const reel_audio_format format = {.rate = 32768, .channels = 1, .format = REEL_S16};
  const reel_frame frame = {
      .pixels = console.screen, .width = WIDTH, .height = HEIGHT, .format = REEL_RGB8};
  reel_recorder* recorder = NULL;
  reel_audio* audio = NULL;
  int32_t status = reel_start_without_gl(path, settings, &recorder);
  if (status >= 0) status = reel_add_audio(recorder, &format, &audio);
  while (status >= 0 && console.frame < 120) {
    run_frame(&console);
    reel_audio_push(audio, console.samples, console.sample_count);
    status = reel_submit(recorder, &frame);
  }
  if (status >= 0) status = reel_stop(recorder);
  if (status < 0) fprintf(stderr, "%s\n", reel_last_error());
  reel_audio_destroy(audio);
  reel_destroy(recorder);
  return status < 0;
}
