#include "curvecast/core/curves/internal/inverse_fit.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {
namespace {

constexpr int kDegree = 7;

// The error that a segment aims for, as a share of its own length, and the spans that it may spend
// on that. Twelve keep a segment under 1.5 KB.
constexpr double kOwnTolerance = 1e-8;
constexpr size_t kOwnSpans = 12;

// Of the segment's length. The estimates are pessimistic, so lengths come out near 1e-14.
constexpr double kLengthTolerance = 1e-10;

// A curve can stop once for each degree but the first, and a stop takes some 70 spans, or 40 pieces
// for its length. So the limits are met only by a type whose own arithmetic is coarser than the
// tolerance.
constexpr size_t kSpansPerDegree = 96;
constexpr size_t kLengthPiecesPerDegree = 64;

// Halving a smooth span divides its error by about this. Pieces within it of the worst would be
// halved before that one's halves, so they all can be at once.
constexpr double kGainOfHalving = 256;

double Slope(const InversePolynomial& c, double x) {
  double slope = 0;
#pragma GCC unroll 8
  for (int i = kDegree; i > 0; --i) slope = slope * x + c[i] * i;
  return slope;
}

}  // namespace

SegmentFit InverseFitter::Fit(SpeedSource& source, int degree, double whole_length) {
  lanes_.count = 1;
  lanes_.t0[0] = 0;
  lanes_.t1[0] = 1;
  source.Sample(lanes_);
  FitSpans(lanes_);
  pieces_.assign(1, {});
  Take(0, pieces_[0]);
  SplitForInverse(source, whole_length, kSpansPerDegree * degree);

  SegmentFit fit;
  spans_.clear();
  uint32_t index = 0;
  do {
    spans_.push_back({0, pieces_[index].t_of_share});
    fit.error = std::max(fit.error, pieces_[index].error);
  } while ((index = pieces_[index].next) != 0);

  SplitForLength(source, pieces_.size() + kLengthPiecesPerDegree * degree);
  auto span = spans_.begin();
  do {
    const Piece& piece = pieces_[index];
    if (!piece.continues) (span++)->distance = fit.length;
    fit.length += piece.length;
    fit.length_error += piece.length_error;
  } while ((index = pieces_[index].next) != 0);
  return fit;
}

void InverseFitter::SplitForInverse(SpeedSource& source, double whole_length, size_t most) {
  do {
    const double length = Total(&Piece::length);
    const double needed = kTolerance * std::max(whole_length, length);
    ChooseWorst(&Piece::error, std::min(needed, kOwnTolerance * length));
    const size_t spare = kOwnSpans - std::min(kOwnSpans, pieces_.size());
    while (chosen_.size() > spare) {
      const auto mildest =
          std::ranges::min_element(chosen_, {}, [&](uint32_t i) { return pieces_[i].error; });
      if (pieces_[*mildest].error > needed) break;
      chosen_.erase(mildest);
    }
    chosen_.resize(std::min(chosen_.size(), most - pieces_.size()));
    HalveChosen(source, /*for_length=*/false);
  } while (!chosen_.empty());
}

void InverseFitter::SplitForLength(SpeedSource& source, size_t most) {
  do {
    const double allowed = kLengthTolerance * Total(&Piece::length);
    if (Total(&Piece::length_error) <= allowed) return;
    ChooseWorst(&Piece::length_error, allowed / static_cast<double>(pieces_.size()));
    chosen_.resize(std::min(chosen_.size(), most - pieces_.size()));
    HalveChosen(source, /*for_length=*/true);
  } while (!chosen_.empty());
}

void InverseFitter::ChooseWorst(double Piece::*error, double least) {
  double worst = 0;
  for (const Piece& piece : pieces_) worst = std::max(worst, piece.*error);
  least = std::max(least, worst / kGainOfHalving);
  chosen_.resize(pieces_.size());
  size_t count = 0;
  for (uint32_t i = 0; i < pieces_.size(); ++i) {
    chosen_[count] = i;
    count += pieces_[i].*error > least ? 1 : 0;
  }
  chosen_.resize(count);
}

void InverseFitter::HalveChosen(SpeedSource& source, bool for_length) {
  constexpr size_t kAtOnce = SpanLanes::kMost / 2;
  for (size_t first = 0; first < chosen_.size(); first += kAtOnce) {
    const size_t count = std::min(kAtOnce, chosen_.size() - first);
    for (size_t i = 0; i < count; ++i) {
      const Piece& whole = pieces_[chosen_[first + i]];
      lanes_.t0[2 * i] = whole.t_of_share[0];
      lanes_.t1[2 * i] = lanes_.t0[2 * i + 1] = (whole.t_of_share[0] + whole.t1) / 2;
      lanes_.t1[2 * i + 1] = whole.t1;
    }
    lanes_.count = 2 * count;
    source.Sample(lanes_);
    FitSpans(lanes_);
    for (size_t i = 0; i < count; ++i) {
      Piece& late = pieces_.emplace_back();
      Piece& early = pieces_[chosen_[first + i]];
      Take(2 * i, early);
      Take(2 * i + 1, late);
      late.next = std::exchange(early.next, static_cast<uint32_t>(pieces_.size() - 1));
      late.continues = for_length;
    }
  }
}

double InverseFitter::Total(double Piece::*quantity) const {
  double total = 0;
  for (const Piece& piece : pieces_) total += piece.*quantity;
  return total;
}

void InverseFitter::Take(size_t lane, Piece& piece) const {
  piece.t1 = lanes_.t1[lane];
  piece.length = lanes_.length[lane];
  piece.length_error = lanes_.length_error[lane];
  piece.error = lanes_.error[lane];
  piece.t_of_share[0] = lanes_.t0[lane];
  CURVECAST_UNROLL(8)
  for (int i = 0; i < kDegree; ++i) piece.t_of_share[i + 1] = lanes_.terms[i][lane];
}

double ShareAt(const InversePolynomial& t_of_share, double t) {
  const double t0 = t_of_share[0];
  const double t1 = Evaluate(t_of_share, 1);
  if (t <= t0) return 0;
  if (t >= t1) return 1;

  // Newton's method, which falls back on bisection when a step leaves the bracket.
  constexpr int kMaxSteps = 60;
  constexpr double kLastStep = 1e-9;  // It leaves an error of about its own square.
  double low = 0;
  double high = 1;
  double share = (t - t0) / (t1 - t0);
  for (int step = 0; step < kMaxSteps; ++step) {
    const double miss = Evaluate(t_of_share, share) - t;
    if (miss == 0) break;
    (miss < 0 ? low : high) = share;
    const double next = share - miss / Slope(t_of_share, share);
    if (std::abs(next - share) < kLastStep) return std::clamp(next, low, high);
    share = next > low && next < high ? next : (low + high) / 2;
  }
  return share;
}

}  // namespace curvecast::internal
