#include "curvecast/core/curves/internal/speed_profile.h"

#include <algorithm>
#include <cmath>

namespace curvecast::internal {
namespace {

// Of the segment's length. The estimates are pessimistic, so lengths come out near 1e-14.
constexpr double kProfileTolerance = 2e-11;

// cos(k pi / 32), for any k >= 0.
constexpr double CosOfStep(int k) {
  constexpr double kQuarterTurn[] = {1.0,
                                     0.9951847266721969,
                                     0.9807852804032304,
                                     0.9569403357322088,
                                     0.9238795325112867,
                                     0.881921264348355,
                                     0.8314696123025452,
                                     0.773010453362737,
                                     0.7071067811865476,
                                     0.6343932841636455,
                                     0.5555702330196022,
                                     0.47139673682599764,
                                     0.3826834323650898,
                                     0.2902846772544624,
                                     0.19509032201612828,
                                     0.0980171403295606,
                                     0.0};
  k %= 64;
  if (k > 32) k = 64 - k;
  return k > 16 ? -kQuarterTurn[32 - k] : kQuarterTurn[k];
}

// The Chebyshev nodes, moved to the range from 0 to 1.
constexpr AtNodes kProfileNodes = [] {
  AtNodes nodes{};
  for (int j = 0; j < kSpeedNodes; ++j) nodes[j] = (1 + CosOfStep(2 * j + 1)) / 2;
  return nodes;
}();

// The cosine transform: row j is what the value at node j adds to each term of the series.
constexpr std::array<AtNodes, kSpeedNodes> kTransform = [] {
  std::array<AtNodes, kSpeedNodes> rows{};
  for (int j = 0; j < kSpeedNodes; ++j) {
    for (int k = 0; k < kSpeedNodes; ++k) rows[j][k] = CosOfStep(k * (2 * j + 1)) * 2 / kSpeedNodes;
  }
  return rows;
}();

}  // namespace

SpeedProfile::Piece SpeedProfile::Integrate(SpeedSource& source, double t0, double t1) {
  const SpeedSamples samples = source.Sample(t0, t1, kProfileNodes);
  std::array<double, kSpeedNodes + 2> speed{};
  std::ranges::copy(WeightedSum(kTransform, samples.speeds), speed.begin());

  // Term by term, with term 0 chosen to make the integral zero at `t0`.
  const double width = t1 - t0;
  Piece piece{t0, t1, 0, 0, {}};
#pragma GCC unroll 16
  for (int k = kSpeedNodes; k > 0; --k) {
    const double term = (speed[k - 1] - speed[k + 1]) * width / (4 * k);
    piece.series[k] = term;
    piece.series[0] += k % 2 == 1 ? term : -term;
    if (k % 2 == 1) piece.length += 2 * term;
  }

  // The last terms tell how far the series of a smooth speed is from converging. Near a stop they
  // prove nothing, so there the whole of the piece is in doubt until it is too short to matter.
  const double tail = std::abs(speed[kSpeedNodes - 1]) + std::abs(speed[kSpeedNodes - 2]);
  piece.error = width * (samples.keeps_moving ? tail : samples.top_speed);
  return piece;
}

SpeedProfile::SpeedProfile(SpeedSource& source, size_t max_pieces) {
  pieces_.reserve(8);
  pieces_.push_back(Integrate(source, 0, 1));
  while (true) {
    length_ = 0;
    error_ = 0;
    auto worst = pieces_.begin();
    for (auto piece = pieces_.begin(); piece != pieces_.end(); ++piece) {
      length_ += piece->length;
      error_ += piece->error;
      if (piece->error > worst->error) worst = piece;
    }
    const double t0 = worst->t0;
    const double t1 = worst->t1;
    const double middle = (t0 + t1) / 2;
    const bool can_split = pieces_.size() < max_pieces && t0 < middle && middle < t1;
    if (error_ <= kProfileTolerance * length_ || !can_split) break;
    *worst = Integrate(source, middle, t1);
    pieces_.insert(worst, Integrate(source, t0, middle));
  }

  double distance = 0;
  for (Piece& piece : pieces_) {
    piece.series[0] += distance;
    distance += piece.length;
  }
}

Eight SpeedProfile::DistancesAt(const Eight& t, int count) const {
  const Piece* last = &pieces_.back();
  Eight distances{};
  // Neighbours mostly lie in one piece, which then serves them all in one pass.
  for (int i = 0; i < count;) {
    const Piece* piece =
        std::partition_point(pieces_.data(), last, [&](const Piece& p) { return p.t1 <= t[i]; });
    const Eight values = SumSeries(piece->series, piece->t0, piece->t1, t);
    do {
      distances[i] = values[i];
    } while (++i < count && t[i] >= piece->t0 && (t[i] < piece->t1 || piece == last));
  }
  return distances;
}

}  // namespace curvecast::internal
