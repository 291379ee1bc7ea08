// Applies transfer curves to vectors. Highway includes it once for each target, hence the toggling
// guard.
//
// Each function changes several vectors, a step of all of them at a time. A polynomial is a chain
// in which every step waits for the last, so one vector alone would leave the CPU mostly idle.
#if defined(REEL_TRANSFER_OPS_HPP) == defined(HWY_TARGET_TOGGLE)
#ifdef REEL_TRANSFER_OPS_HPP
#undef REEL_TRANSFER_OPS_HPP
#else
#define REEL_TRANSFER_OPS_HPP
#endif

#include "encoder/convert/transfer_curve.hpp"
#include "encoder/convert/vector_ops.hpp"

HWY_BEFORE_NAMESPACE();
namespace reel::HWY_NAMESPACE {

using DF = hn::RebindToFloat<D32>;
using VF = hn::Vec<DF>;

inline VF broadcast(float value) { return hn::Set(DF(), value); }
inline VF clamped(VF value, float least, float most) {
  return hn::Min(hn::Max(value, broadcast(least)), broadcast(most));
}

template <class... V>
inline void apply_polynomial(const Polynomial& polynomial, V&... x) {
  const float* coefficients = polynomial.coefficients.data();
  [&](V... sum) HWY_ATTR {
    for (int power = polynomial.degree - 1; power >= 0; --power)
      ((sum = hn::MulAdd(sum, x, broadcast(coefficients[power]))), ...);
    ((x = sum), ...);
  }(V(broadcast(coefficients[polynomial.degree]))...);
}

/// The curve at `x`, given what its polynomial says there.
inline VF line_or_rest(const TransferCurve& curve, VF x, VF rest) {
  return hn::IfThenElse(hn::Lt(x, broadcast(curve.knee)), hn::Mul(x, broadcast(curve.slope)), rest);
}

/// A float's bits, read as a whole number, follow its logarithm in a straight line for each octave.
inline VF logarithm_of(VF positive, VF correction) {
  return hn::MulAdd(hn::ConvertTo(DF(), hn::BitCast(D32(), positive)), broadcast(0x1p-23F),
                    correction);
}
inline VF mantissa_of(VF positive) {
  return hn::OrAnd(broadcast(1), positive, hn::BitCast(DF(), hn::Set(D32(), 0x7FFFFF)));
}

/// Takes `decoding_curve()`.
template <class... V>
inline void decode(const TransferCurve& curve, V&... code) {
  [&](V... light) HWY_ATTR {
    apply_polynomial(curve.rest, light...);
    ((code = line_or_rest(curve, code, light)), ...);
  }(code...);
}

/// Takes an `encoding_curve()`, and `logarithm_correction()`.
template <class... V>
inline void encode(const TransferCurve& curve, const Polynomial& correction, V&... light) {
  ((light = clamped(light, 0, 1)), ...);
  [&](V... value) HWY_ATTR {
    apply_polynomial(correction, value...);
    ((value = logarithm_of(light, value)), ...);
    apply_polynomial(curve.rest, value...);
    ((light = line_or_rest(curve, light, value)), ...);
  }(mantissa_of(light)...);
}

}  // namespace reel::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
