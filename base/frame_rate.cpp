#include <reel/frame.hpp>

#include <cmath>
#include <numeric>

namespace reel {

FrameRate::FrameRate(double per_second) : frames(0), seconds(1) {
  if (!(std::abs(per_second) < 1e6)) return;  // Left at zero, to be refused with the settings.
  const int nominal = static_cast<int>(std::lround(per_second));
  if (nominal >= 24 && nominal % 6 == 0 && std::abs(per_second - nominal / 1.001) < 0.005) {
    *this = {nominal * 1000, 1001};
    return;
  }
  const int thousandths = static_cast<int>(std::lround(per_second * 1000));
  const int common = std::gcd(thousandths, 1000);
  *this = {thousandths / common, 1000 / common};
}

}  // namespace reel
