#include "curvecast/core/motion/internal/vertical_passages.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include "curvecast/core/curves/internal/velocity_curve.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/math/quaternion.h"
#include "curvecast/core/motion/internal/velocity_piece.h"

namespace curvecast::internal {
namespace {

// A direction's lean is the sine of its angle from the vertical.
// 30 degrees. Headings are compared here, since nearer in a skewed loop has hardly begun to turn.
constexpr double kSteepLean = 0.5;
// Just over 10 degrees.
constexpr double kNearVerticalLean = 0.175;
// 1 degree. A spline that starts or ends more nearly vertical has no heading there.
constexpr double kHeadinglessLean = 0.0175;
// Anything less may be rounding.
constexpr double kLeastTrueLean = 1e-12;
// The cosine of 100 degrees, so that a right angle is clear of it.
constexpr double kReversedHeadingCosine = -0.17;
// The cosine of 135 degrees.
constexpr double kOverhangCosine = -0.7;

double LeanOf(const Vec3& v) { return Length(Vec2{v[0], v[2]}); }
bool LeansSteeply(const Vec3& direction) { return LeanOf(direction) < kSteepLean; }

double LevelDot(const Vec3& a, const Vec3& b) { return a[0] * b[0] + a[2] * b[2]; }

// Requires a lean.
Vec3 LevelHeadingOf(const Vec3& v) { return Vec3{v[0], 0, v[2]} / LeanOf(v); }

// The most nearly vertical direction on the way from `a` to `b`, if that is at neither end.
std::optional<Vec3> SteepestBetween(const Vec3& a, const Vec3& b) {
  const Vec2 step = {b[0] - a[0], b[2] - a[2]};
  const double towards = -Dot(Vec2{a[0], a[2]}, step);
  // A corner sharper than a right angle is a hairpin, whichever way is the shortest round it.
  if (towards <= 0 || towards >= Dot(step, step) || Dot(a, b) < -0.01) return std::nullopt;
  const Vec3 between = Blend(a, b, towards / Dot(step, step));
  return between / Length(between);
}

// Whether the heading goes steadily round by over three quarters of a turn, as on a spiral ramp.
bool WindsRoundVertical(std::span<const Vec3> directions) {
  double wound = 0;
  for (size_t i = 1; i < directions.size(); ++i) {
    const Vec3& a = directions[i - 1];
    const Vec3& b = directions[i];
    if (std::min(LeanOf(a), LeanOf(b)) < kHeadinglessLean) continue;
    const double step = Atan2(a[2] * b[0] - a[0] * b[2], LevelDot(a, b));
    // A larger step leaps across the vertical.
    if (std::abs(step) < 1.1) wound += step;
  }
  return std::abs(wound) > 1.5 * kPi;
}

// True only if every slope is under 30 degrees, so that not even a corner can pass the vertical.
bool HasOnlyMildSlopes(std::span<const Vec3> velocity) {
  const Vec3 ahead = velocity.front() + velocity.back();
  // No less than the level length of `ahead`. 1.74 is over the tangent of 60 degrees.
  const double size = std::abs(ahead[0]) + std::abs(ahead[2]);
  return std::ranges::all_of(
      velocity, [&](const Vec3& v) { return LevelDot(v, ahead) > 1.74 * std::abs(v[1]) * size; });
}

}  // namespace

// Successive steep directions that all climb or all fall.
struct SteepRun {
  double from_u = 0;
  double to_u = 0;
  std::vector<Vec3> directions;
  // The directions on either side, unless the spline ends there or doubles back.
  std::optional<Vec3> before;
  std::optional<Vec3> after;

  [[nodiscard]] std::optional<VerticalPassage> AsPassage() const {
    const auto [steepest, gentlest] = std::ranges::minmax(directions, {}, LeanOf);
    const double least_lean = LeanOf(steepest);
    if (least_lean > kNearVerticalLean) return std::nullopt;

    // A heading counts only well away from the nearest approach to the vertical.
    const auto heading_at = [&](const Vec3& end, const std::optional<Vec3>& beyond) {
      std::optional<Vec3> heading;
      if (beyond) {
        heading = LevelHeadingOf(LeanOf(end) > kNearVerticalLean ? end : *beyond);
      } else if (LeanOf(end) > std::max(kHeadinglessLean, 2 * least_lean)) {
        heading = LevelHeadingOf(end);
      }
      return heading;
    };
    const std::optional<Vec3> entry = heading_at(directions.front(), before);
    const std::optional<Vec3> exit = heading_at(directions.back(), after);
    if (!entry && !exit && LeanOf(gentlest) <= kLeastTrueLean) return std::nullopt;
    const Vec3 in = entry ? *entry : exit ? *exit : LevelHeadingOf(gentlest);
    const Vec3 out = exit.value_or(in);

    const auto overhangs = [&](const Vec3& direction) {
      if (LeanOf(direction) <= std::max(kLeastTrueLean, 2 * least_lean)) return false;
      const Vec3 heading = LevelHeadingOf(direction);
      return std::min(Dot(heading, in), Dot(heading, out)) < kOverhangCosine;
    };
    const bool inverts = Dot(in, out) < kReversedHeadingCosine;
    if (!inverts && std::ranges::none_of(directions, overhangs)) return std::nullopt;
    if (WindsRoundVertical(directions)) return std::nullopt;
    return VerticalPassage{from_u, to_u, in, out, inverts, directions.front()[1] > 0};
  }
};

// Walks a spline's directions, in small steps where they are steep.
class VerticalPassageFinder {
 public:
  VerticalPassageFinder(const Spline<Vec3>& spline, SurveyedSpline before, VerticalSurvey& survey)
      : spline_(spline),
        count_(spline.segment_count()),
        before_(before),
        passages_(survey.passages),
        checkpoints_(survey.checkpoints) {
    // The scale decides the last bits of the segments' lengths.
    if (before.spline != nullptr &&
        (before.spline->closed() != spline.closed() ||
         Parts::Arc(*before.spline).scale() != Parts::Arc(spline).scale())) {
      before_ = {};
    }
  }

  [[nodiscard]] bool has_more() const { return walked_ < count_; }

  // Walks one segment or skips some, and returns the number of pieces that it looked at.
  int Walk() {
    Spend(10);
    pieces_ = 0;
    const bool is_due = walked_ / kCheckpointGap >
                        (checkpoints_.empty() ? 0 : checkpoints_.back().segment / kCheckpointGap);
    if (is_due && run_.directions.empty()) {
      checkpoints_.push_back({walked_, std::exchange(is_local_, true), passages_.size(), *last_});
      if (SkipUnchanged()) return kCheckpointGap / 8;
    }
    AddSegment(walked_++);
    return pieces_;
  }

  std::vector<VerticalPassage> Finish() {
    if (!spline_.closed()) {
      EndRun(std::nullopt);
      return passages_;
    }
    // A run that the walk began in is met again here, and this time whole.
    AddSegment(count_);
    for (int segment = count_ + 1; keeps_run_ && segment < 2 * count_; ++segment)
      AddSegment(segment);
    std::vector<VerticalPassage> found = passages_;
    if (!found.empty() && found.back().from_u >= count_) {
      found.back().from_u -= count_;
      found.back().to_u -= count_;
      std::rotate(found.begin(), found.end() - 1, found.end());
    }
    return found;
  }

 private:
  // Narrower than a cusp's clearance among a path's corners, so that a passage ends within that.
  static constexpr double kNarrowest = 0x1p-26;
  // The cosine of 1.5 degrees.
  static constexpr double kSmallStepCosine = 0.99966;

  static constexpr int kCheckpointGap = 8;
  using Bits = std::array<uint64_t, 3>;

  // Goes on to the next checkpoint of the walk before, if that had the last one too.
  bool SkipUnchanged() {
    if (before_.spline == nullptr) return false;
    const auto& known = before_.survey->checkpoints;
    while (known_ < known.size() && known[known_].segment < walked_) ++known_;
    if (known_ + 1 >= known.size()) return false;
    const VerticalSurvey::Checkpoint& from = known[known_];
    const VerticalSurvey::Checkpoint& to = known[known_ + 1];
    if (from.segment != walked_ || !to.is_local || to.segment >= count_ ||
        std::bit_cast<Bits>(from.arriving_direction) != std::bit_cast<Bits>(*last_)) {
      return false;
    }
    for (int i = from.segment; i < to.segment; ++i) {
      if (Parts::Chain(spline_).TwinIn(Parts::Chain(*before_.spline), i) != i) return false;
    }
    for (size_t i = from.passages_before; i < to.passages_before; ++i) {
      passages_.push_back(before_.survey->passages[i]);
    }
    walked_ = to.segment;
    last_ = to.arriving_direction;
    return true;
  }

  // `segment` may be in the second lap.
  void AddSegment(int segment) {
    segment_ = segment;
    velocity_ = Parts::Chain(spline_).VelocityOf(segment % count_);
    const Vec3 first = spline_.Direction(segment % count_);
    if (last_) AddCorner(*last_, first);
    Add(segment, first);
    past_seam_ = segment >= count_;
    // One that stands still has the direction of another.
    is_local_ = is_local_ && spline_.SegmentLength(segment % count_) > 0;
    if (velocity_.size() == 1 || spline_.SegmentLength(segment % count_) == 0) {
      Add(segment + 1, first);
    } else {
      AddPiece(VelocityPiece(velocity_));
    }
  }

  void AddCorner(const Vec3& in, const Vec3& out) {
    const std::optional<Vec3> steepest = SteepestBetween(in, out);
    if (!steepest || LeanOf(*steepest) > kNearVerticalLean) return;
    const bool leaps = std::min(LeanOf(in), LeanOf(out)) > kNearVerticalLean;
    is_local_ = is_local_ && !leaps;
    if (!leaps || BendsOnOneWay(in, out)) Add(segment_, *steepest);
  }

  // Tells a loop's corner from a zigzag's, by the bends before and after it.
  [[nodiscard]] bool BendsOnOneWay(const Vec3& in, const Vec3& out) const {
    const Vec3 axis = Cross(in, out);
    const double before = Dot(axis, Cross(NextOtherDirection(in, -1), in));
    const double after = Dot(axis, Cross(out, NextOtherDirection(out, 1)));
    return std::min(before, after) >= 0 && std::max(before, after) > 0;
  }

  // The first direction other than `leg` on one side of this segment's start, or else `leg`.
  [[nodiscard]] Vec3 NextOtherDirection(const Vec3& leg, int side) const {
    for (int step = 0; step < 2 * count_; ++step) {
      const Vec3 direction = spline_.Direction(segment_ + side * (0.25 + 0.5 * step));
      if (Length(direction - leg) > 1e-3) return direction;
    }
    return leg;
  }

  void AddPiece(const VelocityPiece& piece) {
    ++pieces_;
    const Vec3 ahead = piece.Sum();
    // Beyond a plane that touches the cone of steep directions. 0.58 is over the tangent of 30°.
    const auto is_gentle = [&](const Vec3& v) {
      return LevelDot(v, ahead) >= 0.58 * std::abs(v[1]) * LeanOf(ahead);
    };
    // However small its step, a piece whose heading reverses may hide an overhang.
    const auto is_ahead = [&](const Vec3& v) {
      return Dot(v, ahead) >= kSmallStepCosine * Length(v) * Length(ahead) &&
             (LeanOf(ahead) > 0 ? LevelDot(v, ahead) >= 0 : LeanOf(v) == 0);
    };
    const bool gentle = LeanOf(ahead) > 0 && piece.All(is_gentle);
    const bool straight = ahead != Vec3{} && piece.All(is_ahead);
    const bool still = piece.All([](const Vec3& v) { return v == Vec3{}; });
    if (!gentle && !straight && !still && piece.t1() - piece.t0() > kNarrowest) {
      const auto [first, second] = piece.Halves();
      AddPiece(first);
      AddPiece(second);
      return;
    }
    const Vec3 from = *last_;
    const Vec3 to = DirectionAt(piece.t1());
    if (LeansSteeply(from) != LeansSteeply(to)) {
      const double t = LeansSteeply(to) ? EdgeOfSteep(piece.t1(), piece.t0())
                                        : EdgeOfSteep(piece.t0(), piece.t1());
      Add(segment_ + t, DirectionAt(t));
    } else if (const auto steepest = SteepestBetween(from, to); steepest && LeansSteeply(to)) {
      Add(segment_ + piece.t0(), *steepest);
    }
    Add(segment_ + piece.t1(), to);
  }

  [[nodiscard]] Vec3 DirectionAt(double t) const {
    const Vec3 tangent = DeCasteljau(velocity_, t);
    const double speed = Magnitude(tangent);
    if (speed > kSlow * spline_.SegmentLength(segment_ % count_)) return tangent / speed;
    return LimitDirection(velocity_, t).value_or(*last_);
  }

  // The last `t` that is steep, on the way from one that is to one that is not.
  [[nodiscard]] double EdgeOfSteep(double steep, double gentle) const {
    while (std::abs(steep - gentle) > kNarrowest) {
      const double middle = (steep + gentle) / 2;
      (LeansSteeply(DirectionAt(middle)) ? steep : gentle) = middle;
    }
    return steep;
  }

  void Add(double u, const Vec3& direction) {
    if (!LeansSteeply(direction)) {
      EndRun(direction);
    } else {
      if (last_ && ((*last_)[1] > 0) != (direction[1] > 0)) EndRun(std::nullopt);
      if (run_.directions.empty()) {
        run_.from_u = u;
        run_.before = last_ && !LeansSteeply(*last_) ? last_ : std::nullopt;
        keeps_run_ = !spline_.closed() || (last_ && !past_seam_);
      }
      run_.to_u = u;
      run_.directions.push_back(direction);
    }
    last_ = direction;
  }

  void EndRun(const std::optional<Vec3>& after) {
    if (keeps_run_) {
      run_.after = after;
      if (const auto passage = run_.AsPassage()) passages_.push_back(*passage);
    }
    run_.directions.clear();
    keeps_run_ = false;
  }

  const Spline<Vec3>& spline_;
  int count_;
  int walked_ = 0;
  int pieces_ = 0;
  int segment_ = 0;
  std::span<const Vec3> velocity_;
  std::optional<Vec3> last_;
  SteepRun run_;
  // Whether there is a run, and this is the time that it counts.
  bool keeps_run_ = false;
  bool past_seam_ = false;
  SurveyedSpline before_;
  // The first checkpoint of `before_` that is not behind.
  size_t known_ = 0;
  bool is_local_ = true;
  std::vector<VerticalPassage>& passages_;
  std::vector<VerticalSurvey::Checkpoint>& checkpoints_;
};

void FindVerticalPassages(const Spline<Vec3>& spline, SurveyedSpline before,
                          std::shared_ptr<VerticalPassageFinder>& finder, VerticalSurvey& survey,
                          std::vector<VerticalPassage>& found, Stages& stages) {
  for (const size_t segment : stages.Loop(spline.segment_count(), 15)) {
    if (finder) break;
    Spend(1);
    if (HasOnlyMildSlopes(Parts::Chain(spline).VelocityOf(static_cast<int>(segment)))) continue;
    finder = std::make_shared<VerticalPassageFinder>(spline, before, survey);
  }
  while (stages.While(finder && finder->has_more())) stages.Charge(150 + 150 * finder->Walk());
  if (stages.Once() && finder && spline.length() > 0) found = finder->Finish();
}

}  // namespace curvecast::internal
