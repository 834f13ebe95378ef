#include "curvecast/core/bake/internal/ribbon_edges.h"
#include "curvecast/core/internal/meter.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

namespace curvecast::internal {
namespace {

constexpr int kLeft = 0;
constexpr int kRight = 1;

// Indices of ribs are signed, and on a closed ribbon they may run past either end.
class Unfolder {
 public:
  Unfolder(std::span<const Rib> ribs, bool closed, std::stop_token stop)
      : ribs_(ribs),
        count_(static_cast<int64_t>(ribs.size())),
        closed_(closed),
        stop_(std::move(stop)) {
    for (int64_t i = 0; Has(i + 1) && i < count_; ++i) {
      step_ = std::max(step_, Length(RibAt(i + 1).centre - RibAt(i).centre));
    }
    for (const int side : {kLeft, kRight}) {
      for (int64_t i = 0; i < count_; ++i) edges_[side].push_back(FullEdge(side, i));
      crowded_[side].resize(ribs.size());
    }
  }

  std::array<std::vector<Vec3>, 2> Run() && {
    for (const int side : {kLeft, kRight}) {
      NarrowAfterFolds(side, 1);
      NarrowAfterFolds(side, -1);
    }
    for (const int side : {kLeft, kRight}) TrimLoops(side);
    PinchWhatIsLeft();
    return std::move(edges_);
  }

 private:
  // Where the edge's pieces that start at the ribs `before` and `after` cross.
  struct Crossing {
    int64_t before;
    int64_t after;
    Vec3 point;
  };

  [[nodiscard]] bool Has(int64_t i) const { return closed_ || (i >= 0 && i < count_); }
  [[nodiscard]] size_t Wrap(int64_t i) const {
    return i >= 0 && i < count_ ? i : (i % count_ + count_) % count_;
  }
  [[nodiscard]] const Rib& RibAt(int64_t i) const { return ribs_[Wrap(i)]; }
  [[nodiscard]] Vec3 Outward(int side, int64_t i) const {
    return RibAt(i).left * (side == kLeft ? 1 : -1);
  }
  [[nodiscard]] Vec3 FullEdge(int side, int64_t i) const {
    return RibAt(i).centre + Outward(side, i) * RibAt(i).reach[side];
  }

  // Whether, at full width, either of the ribs i and i + 1 ends on the wrong side of the other.
  [[nodiscard]] bool Folds(int side, int64_t i) const {
    if (!Has(i) || !Has(i + 1)) return false;
    return Dot(FullEdge(side, i + 1) - RibAt(i).centre, RibAt(i).Forward()) < 0 ||
           Dot(FullEdge(side, i) - RibAt(i + 1).centre, RibAt(i + 1).Forward()) > 0;
  }

  // Whether the triangle that has the edge from rib i to i + 1 as a side is clockwise.
  [[nodiscard]] bool Reversed(int side, int64_t i) const {
    if (!Has(i) || !Has(i + 1)) return false;
    const Vec3& apex = edges_[kLeft][Wrap(i)];
    const Vec3 diagonal = edges_[kRight][Wrap(i + 1)] - apex;
    const Vec3 normal = side == kLeft ? Cross(diagonal, edges_[kLeft][Wrap(i + 1)] - apex)
                                      : Cross(edges_[kRight][Wrap(i)] - apex, diagonal);
    return Dot(normal, RibAt(i).up + RibAt(i + 1).up) < 0;
  }

  // Whether the edge's pieces that start at the ribs i and j cross, seen from above rib i.
  [[nodiscard]] bool Crosses(int side, int64_t i, int64_t j) const {
    const auto vertex = [&](int64_t rib) { return edges_[side][Wrap(rib)]; };
    const auto splits = [&](int64_t line, int64_t piece) {
      const Vec3 along = vertex(line + 1) - vertex(line);
      const Vec3 across = Cross(RibAt(i).up, along);
      const double start = Dot(vertex(piece) - vertex(line), across);
      const double end = Dot(vertex(piece + 1) - vertex(line), across);
      // Rounding puts the pieces of a straight edge on both sides of each other.
      const double margin = 1e-4 * Dot(along, along);
      return std::min(start, end) < -margin && std::max(start, end) > margin;
    };
    return Has(i) && Has(j + 1) && splits(i, j) && splits(j, i);
  }

  // The radius, up to `most`, of the largest ball that touches the centre line at rib i
  // and holds no centre within `window` along it. Ribs cut to that length cannot cross, since each
  // of their points is nearer to its own centre than to any other.
  [[nodiscard]] double Room(int side, int64_t i, double window, double most) const {
    // Keeps the time linear in the ribs where a path winds round one spot again and again.
    constexpr int kMostLooks = 256;
    const Vec3 outward = Outward(side, i);
    const auto farthest = static_cast<double>(closed_ ? count_ / 2 : count_);
    const double most_ribs = std::min(window / step_ + 2, farthest);
    double radius = most;
    for (const int way : {1, -1}) {
      double ribs_away = 1;
      for (int look = 0; look < kMostLooks && ribs_away <= most_ribs; ++look) {
        const int64_t other = i + way * static_cast<int64_t>(ribs_away);
        if (!Has(other)) break;
        const Vec3 offset = RibAt(other).centre - RibAt(i).centre;
        const double twice_out = 2 * Dot(offset, outward);
        if (Dot(offset, offset) < radius * twice_out) radius = Dot(offset, offset) / twice_out;
        // Centres within `clearance` of this one are outside the ball as well. A stride of an
        // eighth, of the radius or of the way gone, misjudges the radius by under 1%.
        const double clearance = Length(offset - outward * radius) - radius;
        const double stride = std::max(clearance / step_, std::min(ribs_away, radius / step_) / 8);
        ribs_away += std::max(1.0, std::floor(stride));
      }
    }
    return radius;
  }

  // Cuts ribs to their Room, from each fold onwards in the direction `way` until they fit. A road
  // that crosses itself elsewhere keeps its width.
  void NarrowAfterFolds(int side, int way) {
    // Leaves a gap between the legs of a hairpin that is wider than the error of Room.
    constexpr double kShareOfRoom = 0.98;
    constexpr double kAmpleRoom = 1.25;
    if (step_ == 0) return;
    double since_fold = 0;
    // How much further to look. A wiggle can give some ribs room and leave later ones without.
    double watch = 0;
    for (int64_t k = 0; k < count_ || (closed_ && watch > 0 && k < 2 * count_); ++k) {
      if (stop_.stop_requested()) return;
      Spend(1);
      const int64_t i = way > 0 ? k : count_ - 1 - k;
      const bool at_fold = Folds(side, i - 1) || Folds(side, i);
      if (!at_fold && watch <= 0) continue;
      since_fold = watch > 0 ? since_fold + step_ : 0;
      const double reach = RibAt(i).reach[side];
      // The other leg is as far beyond the fold as this rib is before it.
      const double window = 2 * since_fold + 4 * reach;
      const double room = Room(side, i, window, reach);
      const bool crowded = at_fold || room < reach;
      // Legs that run side by side with little to spare may well draw together again.
      const bool is_tight =
          crowded || Room(side, i, window, reach * kAmpleRoom) < reach * kAmpleRoom;
      watch = is_tight ? reach : watch - step_;
      if (crowded) crowded_[side][Wrap(i)] = true;
      if (room >= reach) continue;
      Vec3& vertex = edges_[side][Wrap(i)];
      const double length = room * kShareOfRoom;
      if (length < Length(vertex - RibAt(i).centre)) {
        vertex = RibAt(i).centre + Outward(side, i) * length;
      }
    }
  }

  // Where the full-width edge crosses itself round the crowded ribs `first` to `last`, seen from
  // above. This is Newton's method: the crossing of two pieces' lines says which to try next.
  [[nodiscard]] std::optional<Crossing> FindCrossing(int side, int64_t first, int64_t last) const {
    constexpr int kMostTries = 32;
    // A crossing on a vertex belongs to the pieces on both sides of it.
    constexpr double kSlack = 1e-6;
    const Rib& middle = RibAt(first + (last - first) / 2);
    const auto farthest = static_cast<double>(last - first + 2);
    const auto pieces_to = [&](double share) -> int64_t {
      if (share >= -kSlack && share <= 1 + kSlack) return 0;
      return static_cast<int64_t>(std::floor(std::clamp(share, -farthest, farthest)));
    };
    int64_t before = first - 1;
    int64_t after = last;
    for (int tries = 0; tries < kMostTries; ++tries) {
      if (!Has(before) || !Has(after + 1) || after <= before) break;
      if (after - before >= std::min(count_, 3 * (last - first + 2))) break;
      const Vec3 in = FullEdge(side, before + 1) - FullEdge(side, before);
      const Vec3 out = FullEdge(side, after + 1) - FullEdge(side, after);
      const Vec3 between = FullEdge(side, after) - FullEdge(side, before);
      const double turn = Dot(Cross(in, out), middle.up);
      if (turn == 0) break;
      const double in_share = Dot(Cross(between, out), middle.up) / turn;
      const double out_share = Dot(Cross(between, in), middle.up) / turn;
      if (pieces_to(in_share) == 0 && pieces_to(out_share) == 0) {
        const Vec3 on_in = FullEdge(side, before) + in * in_share;
        const Vec3 on_out = FullEdge(side, after) + out * out_share;
        // One passes well above the other, so they cannot be joined.
        if (Length(on_out - on_in) > middle.reach[side] / 2) break;
        // A vertex on the crossing joins the loop, or rounding could leave it just past.
        return Crossing{in_share < kSlack ? before - 1 : before,
                        out_share > 1 - kSlack ? after + 1 : after, (on_in + on_out) / 2};
      }
      before += pieces_to(in_share);
      after += pieces_to(out_share);
    }
    return std::nullopt;
  }

  // Gives the crowded ribs `first` to `last` their width back, as a fan round the edge's crossing,
  // unless that would reverse a triangle.
  void TrimLoop(int side, int64_t first, int64_t last) {
    const std::optional<Crossing> crossing = FindCrossing(side, first, last);
    if (!crossing) return;
    const int64_t from = std::min(first, crossing->before + 1);
    const int64_t to = std::max(last, crossing->after);
    if (to - from >= count_) return;
    std::vector<Vec3> narrow;
    for (int64_t i = from; i <= to; ++i) {
      const bool in_loop = i > crossing->before && i <= crossing->after;
      narrow.push_back(
          std::exchange(edges_[side][Wrap(i)], in_loop ? crossing->point : FullEdge(side, i)));
    }
    bool sound = true;
    for (int64_t i = from - 1; i <= to; ++i) {
      sound = sound && !Reversed(kLeft, i) && !Reversed(kRight, i);
    }
    if (sound) return;
    for (int64_t i = from; i <= to; ++i) edges_[side][Wrap(i)] = narrow[i - from];
  }

  void TrimLoops(int side) {
    const auto crowded = [&](int64_t i) { return Has(i) && crowded_[side][Wrap(i)]; };
    for (int64_t first = 0; first < count_ && !stop_.stop_requested(); ++first) {
      if (!crowded(first) || crowded(first - 1)) continue;
      int64_t last = first;
      while (crowded(last + 1)) ++last;
      TrimLoop(side, first, last);
    }
  }

  // The last resort, for twists and for ribs too sparse to follow the path: draws the vertices of
  // reversed triangles, and of small snags in an edge, in towards their centres. It ends, because a
  // rib that is drawn in often enough becomes a point, and the triangles between two points have no
  // area.
  void PinchWhatIsLeft() {
    constexpr double kShareKept = 0.8;
    constexpr int kOneSidedPulls = 12;
    constexpr int kMostPulls = 40;
    constexpr int kWidestSnag = 6;
    std::vector<int> pulls(ribs_.size());
    const auto pull = [&](int side, size_t rib) {
      pulls[rib] = std::min(pulls[rib] + 1, kMostPulls);
      const Vec3& centre = ribs_[rib].centre;
      for (const int pulled : {kLeft, kRight}) {
        if (pulled != side && pulls[rib] <= kOneSidedPulls) continue;
        Vec3& vertex = edges_[pulled][rib];
        vertex = pulls[rib] == kMostPulls ? centre : centre + (vertex - centre) * kShareKept;
      }
    };
    std::vector<int64_t> suspects;
    for (int64_t start = 0; start < count_; ++start) {
      suspects.push_back(start);
      while (!suspects.empty()) {
        if (stop_.stop_requested()) return;
        Spend(1);
        const int64_t i = suspects.back();
        suspects.pop_back();
        for (const int side : {kLeft, kRight}) {
          for (int64_t j = i + 2; j <= i + kWidestSnag && crowded_[side][Wrap(i + 1)]; ++j) {
            if (pulls[Wrap(i)] >= kOneSidedPulls || !Crosses(side, i, j)) continue;
            for (int64_t rib = i; rib <= j + 1; ++rib) pull(side, Wrap(rib));
            for (int64_t rib = j + 1; rib >= i - kWidestSnag; --rib) suspects.push_back(rib);
          }
          if (!Reversed(side, i)) continue;
          pull(side, Wrap(i));
          pull(side, Wrap(i + 1));
          suspects.insert(suspects.end(), {i + 1, i - 1, i});
        }
      }
    }
  }

  std::span<const Rib> ribs_;
  int64_t count_;
  bool closed_;
  std::stop_token stop_;
  // The longest way from one centre to the next.
  double step_ = 0;
  std::array<std::vector<Vec3>, 2> edges_;
  // The ribs that are at a fold, or were narrowed after one.
  std::array<std::vector<bool>, 2> crowded_;
};

}  // namespace

std::array<std::vector<Vec3>, 2> UnfoldedEdges(std::span<const Rib> ribs, bool closed,
                                               const std::stop_token& stop) {
  return Unfolder(ribs, closed, stop).Run();
}

}  // namespace curvecast::internal
