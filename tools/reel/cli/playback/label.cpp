#include "tools/reel/cli/playback/label.hpp"

#include <pango/pangocairo.h>

#include <cmath>
#include <numbers>

namespace reel::cli {
namespace {

template <class T, class Free>
auto owned_by(T* object, Free free) {
  return std::unique_ptr<T, Free>(object, free);
}

// To wrap by words, Pango measures all the rest of such a one for each line that it fills.
bool has_endless_word(std::string_view text) {
  constexpr int longest = 500;
  int length = 0;
  for (const unsigned char byte : text) {
    // Chinese and Japanese, whose characters take three bytes, break anywhere as it is.
    length = byte > ' ' && byte < 0xe0 ? length + 1 : 0;
    if (length > longest) return true;
  }
  return false;
}

// With no hinting and no coloured edges, the desktop's settings do not reach the video.
auto layout_of(const std::string& text) {
  const auto context =
      owned_by(pango_font_map_create_context(pango_cairo_font_map_get_default()), g_object_unref);
  const auto options = owned_by(cairo_font_options_create(), cairo_font_options_destroy);
  cairo_font_options_set_antialias(options.get(), CAIRO_ANTIALIAS_GRAY);
  cairo_font_options_set_hint_style(options.get(), CAIRO_HINT_STYLE_NONE);
  pango_cairo_context_set_font_options(context.get(), options.get());
  auto layout = owned_by(pango_layout_new(context.get()), g_object_unref);
  pango_layout_set_text(layout.get(), text.c_str(), -1);
  pango_layout_set_alignment(layout.get(), PANGO_ALIGN_CENTER);
  pango_layout_set_wrap(layout.get(),
                        has_endless_word(text) ? PANGO_WRAP_CHAR : PANGO_WRAP_WORD_CHAR);
  // A hyphen would change a long address or command that has to be broken.
  const auto attributes = owned_by(pango_attr_list_new(), pango_attr_list_unref);
  pango_attr_list_insert(attributes.get(), pango_attr_insert_hyphens_new(0));
  pango_layout_set_attributes(layout.get(), attributes.get());
  return layout;
}

void set_font(PangoLayout* layout, double pixels) {
  const auto font =
      owned_by(pango_font_description_from_string("sans-serif bold"), pango_font_description_free);
  pango_font_description_set_absolute_size(font.get(), pixels * PANGO_SCALE);
  pango_layout_set_font_description(layout, font.get());
}

template <class Draw>
LabelPicture drawn_picture(Size size, Draw&& draw) {
  auto picture = std::make_shared<launch::WindowPicture>(size);
  std::uint32_t* pixels = picture->pixels.data();
  {
    const auto surface = owned_by(cairo_image_surface_create_for_data(
                                      reinterpret_cast<unsigned char*>(pixels), CAIRO_FORMAT_ARGB32,
                                      size.width, size.height, 4 * size.width),
                                  cairo_surface_destroy);
    draw(owned_by(cairo_create(surface.get()), cairo_destroy).get());
  }
  // Cairo's rows are top-down.
  const std::ptrdiff_t width = size.width;
  for (int y = 0; y < size.height / 2; ++y)
    std::swap_ranges(pixels + y * width, pixels + (y + 1) * width,
                     pixels + (size.height - 1 - y) * width);
  return picture;
}

void fill_rounded_box(cairo_t* cairo, Size size, double corner, double inset) {
  constexpr double quarter = std::numbers::pi / 2;
  const double radius = corner - inset;
  cairo_arc(cairo, size.width - corner, size.height - corner, radius, 0, quarter);
  cairo_arc(cairo, corner, size.height - corner, radius, quarter, 2 * quarter);
  cairo_arc(cairo, corner, corner, radius, 2 * quarter, 3 * quarter);
  cairo_arc(cairo, size.width - corner, corner, radius, 3 * quarter, 4 * quarter);
  cairo_fill(cairo);
}

void use_grey(cairo_t* cairo, double level) { cairo_set_source_rgb(cairo, level, level, level); }

void use_highlight(cairo_t* cairo, double opacity) {
  cairo_set_source_rgba(cairo, 1, 0.8, 0.2, opacity);
}

}  // namespace

LabelPicture draw_label(const std::string& text, LabelStyle style, double font_size, Size room) {
  constexpr double smallest_font = 4;
  const auto layout = layout_of(text);
  PangoRectangle extent{};
  Size size;
  while (true) {
    const Size padding{static_cast<int>(font_size), static_cast<int>(font_size / 2)};
    set_font(layout.get(), font_size);
    if (style == LabelStyle::caption)
      pango_layout_set_width(layout.get(), std::max(1, room.width - padding.width) * PANGO_SCALE);
    pango_layout_get_pixel_extents(layout.get(), nullptr, &extent);
    size.height = extent.height + padding.height;
    size.width =
        std::max(extent.width + padding.width, style == LabelStyle::caption ? 0 : size.height);
    // The extents are rounded outwards.
    const bool fits = size.width <= room.width + 2 && size.height <= room.height;
    if (fits || font_size <= smallest_font) break;
    font_size *= 0.85;
  }
  size = {std::max(1, std::min(size.width, room.width)),
          std::max(1, std::min(size.height, room.height))};

  // The boxes are opaque: text stays legible over anything, and a GIF stores them only once.
  return drawn_picture(size, [&](cairo_t* cairo) {
    constexpr double dark = 0.08;
    use_grey(cairo, dark);
    fill_rounded_box(cairo, size, font_size / 3, 0);
    if (style != LabelStyle::caption) {
      style == LabelStyle::held_key ? use_highlight(cairo, 1) : use_grey(cairo, 0.88);
      fill_rounded_box(cairo, size, font_size / 3, std::ceil(font_size / 12));
    }
    use_grey(cairo, style == LabelStyle::caption ? 1 : dark);
    const int left = (size.width - extent.width) / 2 - extent.x;
    const int top = std::max(0, size.height - extent.height) / 2 - extent.y;
    cairo_move_to(cairo, left, top);
    pango_cairo_show_layout(cairo, layout.get());
  });
}

LabelPicture draw_ring(double radius, double opacity, bool is_held) {
  const double line = std::max(2.0, radius / 5);
  const int centre = static_cast<int>(std::ceil(radius + line));
  return drawn_picture({2 * centre, 2 * centre}, [&](cairo_t* cairo) {
    cairo_arc(cairo, centre, centre, radius, 0, 2 * std::numbers::pi);
    use_highlight(cairo, is_held ? 0.4 : 0);
    cairo_fill_preserve(cairo);
    // A dark edge, for light windows.
    cairo_set_source_rgba(cairo, 0, 0, 0, opacity / 2);
    cairo_set_line_width(cairo, 1.6 * line);
    cairo_stroke_preserve(cairo);
    use_highlight(cairo, opacity);
    cairo_set_line_width(cairo, line);
    cairo_stroke(cairo);
  });
}

bool has_fonts_for(const std::string& text) {
  const auto layout = layout_of(text);
  set_font(layout.get(), 16);
  return pango_layout_get_unknown_glyphs_count(layout.get()) == 0;
}

}  // namespace reel::cli
