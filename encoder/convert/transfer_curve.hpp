// Transfer curves as polynomials, which vector units evaluate several times faster than they look
// values up in a table. Each is within a fifth of a 10-bit code of its formula.
#pragma once

#include "capture/core/colour.hpp"

namespace reel {

/// A function of x, as a polynomial in `x * scale + offset`.
template <int Degree>
struct Polynomial {
  float scale;
  float offset;
  std::array<float, Degree + 1> coefficients;  // Of the highest power first.
};

/// A straight line from zero up to the knee, and a polynomial from there to 1.
struct TransferCurve {
  float knee;
  float slope;
  Polynomial<9> rest;
};

/// From linear light to an sRGB or PQ code. Its polynomial takes the input's logarithm to base 2.
const TransferCurve& encoding_curve(Transfer transfer);

/// From an sRGB code to linear light.
const TransferCurve& decoding_curve();

/// The logarithm to base 2, from 1 to 2.
const Polynomial<4>& log2_of_mantissa();

}  // namespace reel
