#include "curvecast/core/motion/internal/speed_caps.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/internal/meter.h"

namespace curvecast::internal {
namespace {

// The share of a cap by which the middle of a cell may miss the line between its ends. The middle
// is then kept, which leaves a quarter of that in the square, and an eighth in the speed.
constexpr double kCapTolerance = 1e-3;
// A cell is not halved below this much `u`, which closes in on a step or a cusp.
constexpr double kShortestCell = 1e-7;
// One degree. Less is the rounding of typed handles, or a finely drawn polyline.
constexpr double kSharpTurn = 0.01745;

}  // namespace

class SpeedCapFinder::Walk {
 public:
  Walk(SpeedCapFinder& finder, const DriveRange& range, Survey survey, Stages& stages)
      : finder_(finder), range_(range), survey_(survey), stages_(stages) {}

  // Adds a cap, and before it the rests that it has passed.
  void Add(SpeedCap cap) {
    std::vector<SpeedCap>& caps = finder_.caps_;
    cap.distance =
        caps.empty() ? range_.from : std::clamp(cap.distance, caps.back().distance, range_.to);
    if (caps.empty()) Push(cap);
    for (size_t& i = finder_.rests_passed_;
         i < range_.rests.size() && range_.rests[i] <= cap.distance; ++i) {
      const double rest = range_.rests[i];
      const SpeedCap last = caps.back();
      const double run = cap.distance - last.distance;
      const double share = run > 0 ? (rest - last.distance) / run : 0;
      const SpeedCap beside = {rest, last.square + (cap.square - last.square) * share};
      for (const SpeedCap& notch : {beside, {rest, 0}, beside}) Push(notch);
    }
    Push(cap);
  }

  // `segment` counts on past the seam.
  void AddSegment(int segment) {
    constexpr int kCells = 4;
    const int lap = segment / range_.segment_count;
    const double lap_u = static_cast<double>(lap) * range_.segment_count;
    lap_distance_ = lap * range_.length;
    const double from_u = std::max<double>(segment, range_.from_u) - lap_u;
    const double end_u = std::min(segment + 1.0, range_.to_u) - lap_u;
    // The joint itself belongs to the next segment.
    const double to_u = std::max(from_u, std::nextafter(end_u, 0.0));
    Probe from = ProbeAt(from_u);
    Probe end = ProbeAt(to_u);
    end.cap.distance = survey_(end_u).distance + lap_distance_;
    const double length = end.cap.distance - from.cap.distance;
    // What is left of a segment by rounding has no direction to speak of.
    if (!(length > 1e-9 * range_.length)) return;
    const End beginning = {from.ground.direction, length};
    Add(from.cap);
    if (finder_.last_) AddCorner(*finder_.last_, beginning);
    if (!finder_.first_) finder_.first_ = beginning;
    for (int cell = 1; cell <= kCells; ++cell) {
      const Probe to = cell < kCells ? ProbeAt(from_u + (to_u - from_u) * cell / kCells) : end;
      Refine(from, to);
      from = to;
    }
    finder_.last_ = {end.ground.direction, length};
  }

  // At the last cap's distance.
  void AddCorner(const End& before, const End& after) {
    const double turn = Length(after.direction - before.direction);
    if (!range_.cornering || turn == 0) return;
    // A slight one counts as a bend that is spread over the segments beside it.
    const double radius = (before.segment_length + after.segment_length) / 2 / turn;
    AddNotch(turn > kSharpTurn ? 0 : *range_.cornering * radius);
  }

 private:
  struct Probe {
    double u;
    Ground ground;
    SpeedCap cap;
  };

  Probe ProbeAt(double u) {
    Spend(3);
    stages_.Charge(300);
    Ground ground = survey_(u);
    ground.curvature = std::abs(ground.curvature);
    const double speed = std::min(range_.top_speed, ground.limit);
    double square = speed * speed;
    if (range_.cornering && ground.curvature > 0)
      square = std::min(square, *range_.cornering / ground.curvature);
    return {u, ground, {ground.distance + lap_distance_, square}};
  }

  // Adds the caps after `from`, up to `to`.
  void Refine(const Probe& from, const Probe& to) {
    const double turn = range_.cornering ? Length(to.ground.direction - from.ground.direction) : 0;
    if (to.u - from.u < kShortestCell) {
      if (turn > kSharpTurn) AddNotch(0);
      return Add(to.cap);
    }
    const Probe middle = ProbeAt((from.u + to.u) / 2);
    const double run = to.cap.distance - from.cap.distance;
    const double share = run > 0 ? (middle.cap.distance - from.cap.distance) / run : 0;
    const double on_line = from.cap.square + (to.cap.square - from.cap.square) * share;
    const bool is_line = std::abs(middle.cap.square - on_line) <= kCapTolerance * middle.cap.square;
    // A cell that turns further than its curvatures allow hides a tighter bend, or a cusp.
    const double sharpest =
        std::max({from.ground.curvature, middle.ground.curvature, to.ground.curvature});
    if (is_line && turn <= 1.02 * sharpest * run + 1e-6) {
      Add(middle.cap);
      return Add(to.cap);
    }
    Refine(from, middle);
    Refine(middle, to);
  }

  void AddNotch(double square) {
    const SpeedCap beside = finder_.caps_.back();
    if (square >= beside.square) return;
    Push({beside.distance, square});
    Push(beside);
  }

  void Push(const SpeedCap& cap) {
    std::vector<SpeedCap>& caps = finder_.caps_;
    const size_t n = caps.size();
    if (n >= 2 && caps[n - 1].square == cap.square && caps[n - 2].square == cap.square) {
      caps.back() = cap;
      return;
    }
    Hold(3 * sizeof(SpeedCap));
    caps.push_back(cap);
  }

  SpeedCapFinder& finder_;
  const DriveRange& range_;
  Survey survey_;
  Stages& stages_;
  double lap_distance_ = 0;
};

void SpeedCapFinder::Find(const DriveRange& range, Survey survey, Stages& stages) {
  Walk walk(*this, range, survey, stages);
  const auto first = static_cast<int>(range.from_u);
  const bool varies = range.cornering || range.has_limit;
  while (stages.While(varies && first + segments_passed_ < range.to_u)) {
    walk.AddSegment(first + segments_passed_++);
  }
  if (!stages.Once()) return;
  if (caps_.empty()) walk.Add({range.from, range.top_speed * range.top_speed});
  walk.Add({range.to, caps_.back().square});
  if (range.circles && first_ && last_) walk.AddCorner(*last_, *first_);
}

}  // namespace curvecast::internal
