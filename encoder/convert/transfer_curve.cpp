#include "encoder/convert/transfer_curve.hpp"

#include <cmath>
#include <numbers>

#include "base/fork_guard.hpp"

namespace reel {
namespace {

// Centres PQ's range on zero. Far from zero, high powers lose precision.
constexpr int logarithm_offset = 16;

// Passes through the function at Chebyshev's nodes, which is nearly the best fit that there is.
// The nodes are placed between `from` and `to`, and then raised to `node_power`.
Polynomial fitted(double (*function)(double), int degree, double from, double to,
                  int node_power = 1) {
  using Numbers = std::array<double, Polynomial::highest_degree + 1>;
  Numbers nodes{};
  Numbers differences{};
  for (int i = 0; i <= degree; ++i) {
    const double share = (std::cos(std::numbers::pi * (i + 0.5) / (degree + 1)) + 1) / 2;
    nodes[i] = std::pow(std::lerp(from, to, share), node_power);
    differences[i] = function(nodes[i]);
  }
  for (int order = 1; order <= degree; ++order) {
    for (int i = degree; i >= order; --i)
      differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
  }
  // Newton's form, multiplied out from its innermost bracket.
  Numbers of_power{};
  for (int i = degree; i >= 0; --i) {
    for (int power = degree; power >= 0; --power)
      of_power[power] =
          (power > 0 ? of_power[power - 1] : differences[i]) - nodes[i] * of_power[power];
  }
  Polynomial fit{degree, {}};
  for (int i = 0; i <= degree; ++i) fit.coefficients[i] = static_cast<float>(of_power[i]);
  return fit;
}

template <double (*code_of)(double)>
TransferCurve encoding(double knee, int degree) {
  const auto of_logarithm = [](double x) { return code_of(std::exp2(x - logarithm_offset)); };
  return {static_cast<float>(knee), static_cast<float>(code_of(knee) / knee),
          fitted(of_logarithm, degree, std::log2(knee) + logarithm_offset, logarithm_offset)};
}

}  // namespace

const TransferCurve& encoding_curve(Transfer transfer) {
  // PQ has no straight part, but below this it is within a tenth of a code of one.
  if (transfer == Transfer::pq)
    return per_process([] { return encoding<pq_of_light>(0x1p-32, 9); });
  return per_process([] { return encoding<srgb_of_light>(srgb_knee_light, 6); });
}

const TransferCurve& decoding_curve() {
  return per_process([] {
    const double knee = 255 * srgb_of_light(srgb_knee_light);
    const auto light_of = [](double code) { return light_of_srgb(code / 255); };
    // Squaring crowds the nodes into the shadows, where PQ magnifies an error most.
    return TransferCurve{static_cast<float>(knee), static_cast<float>(srgb_knee_light / knee),
                         fitted(light_of, 6, std::sqrt(knee), std::sqrt(255), 2)};
  });
}

const Polynomial& logarithm_correction() {
  constexpr int exponent_bias = 127;
  constexpr auto correction = [](double mantissa) {
    return std::log2(mantissa) - (mantissa - 1) - exponent_bias + logarithm_offset;
  };
  return per_process([=] { return fitted(correction, 4, 1, 2); });
}

}  // namespace reel
