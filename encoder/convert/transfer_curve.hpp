// Transfer curves as polynomials, which vector units evaluate several times faster than they look
// values up in a table. Each is within a fifth of a 10-bit code of its formula.
#pragma once

#include "capture/core/colour.hpp"

namespace reel {

struct Polynomial {
  static constexpr int highest_degree = 9;
  int degree;
  std::array<float, highest_degree + 1> coefficients;  // Of the lowest power first.
};

/// A straight line from zero up to the knee, and a polynomial from there on.
struct TransferCurve {
  float knee;
  float slope;
  Polynomial rest;
};

/// From linear light to an sRGB or PQ code, both from 0 to 1. Its polynomial takes the light's
/// logarithm, as `logarithm_correction` gives it.
const TransferCurve& encoding_curve(Transfer transfer);

/// From an sRGB code, from 0 to 255, to linear light.
const TransferCurve& decoding_curve();

/// For a mantissa from 1 to 2: what to add to a float's bits, over 2^23, to get its logarithm to
/// base 2 plus a constant.
const Polynomial& logarithm_correction();

}  // namespace reel
