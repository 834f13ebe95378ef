#include "curvecast/core/motion/internal/network.h"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/small_code.h"

namespace curvecast::internal {
namespace {

// Halts within this share of a spline's length are at one place.
constexpr double kOnePlace = 1e-9;

uint32_t RootOf(std::vector<uint32_t>& parents, uint32_t item) {
  while (parents[item] != item) item = parents[item] = parents[parents[item]];
  return item;
}

// Turns the count of each list's items, stored one place on, into where each list begins.
void Accumulate(std::vector<uint32_t>& counts) {
  std::partial_sum(counts.begin(), counts.end(), counts.begin());
}

}  // namespace

Network::Network(std::vector<Line> lines, std::vector<Halt> halts)
    : lines_(std::move(lines)),
      halts_(std::move(halts)),
      nodes_(halts_.size()),
      first_ordered_(lines_.size() + 1) {
  Spend(5 * halts_.size());
  Hold(halts_.size() * (sizeof(Halt) + 4 * sizeof(Arc) + sizeof(Vec4)));
  std::vector<uint32_t> sorted(halts_.size());
  std::vector<uint32_t> parents(halts_.size());
  for (uint32_t i = 0; i < halts_.size(); ++i) {
    sorted[i] = i;
    parents[i] = i - i % 2;
    Spot& spot = halts_[i].spot;
    const Line& line = lines_[spot.spline];
    if (line.closed && spot.distance >= line.length * (1 - kOnePlace)) spot.distance = 0;
  }
  Sort(sorted.begin(), sorted.end(), [&](uint32_t a, uint32_t b) {
    const Spot& p = halts_[a].spot;
    const Spot& q = halts_[b].spot;
    return std::tie(p.spline, p.distance, a) < std::tie(q.spline, q.distance, b);
  });
  for (const uint32_t halt : sorted) {
    const Spot& spot = halts_[halt].spot;
    const Spot* last = ordered_.empty() ? nullptr : &halts_[ordered_.back()].spot;
    if (last != nullptr && last->spline == spot.spline &&
        spot.distance - last->distance <= kOnePlace * lines_[spot.spline].length) {
      const uint32_t root = RootOf(parents, ordered_.back());
      parents[RootOf(parents, halt)] = root;
      continue;
    }
    ordered_.push_back(halt);
    ++first_ordered_[spot.spline + 1];
  }
  Accumulate(first_ordered_);

  for (uint32_t i = 0; i < halts_.size(); ++i) {
    if (parents[i] != i) continue;
    nodes_[i] = node_positions_.size();
    node_positions_.push_back(halts_[i].position);
  }
  for (uint32_t i = 0; i < halts_.size(); ++i) nodes_[i] = nodes_[RootOf(parents, i)];

  std::vector<Arc> arcs;
  for (uint32_t spline = 0; spline < lines_.size(); ++spline) {
    const std::span<const uint32_t> on = HaltsOn(spline);
    for (size_t i = lines_[spline].closed ? 0 : 1; i < on.size(); ++i) {
      const uint32_t from = i > 0 ? on[i - 1] : on.back();
      const double length = halts_[on[i]].spot.distance - halts_[from].spot.distance +
                            (i > 0 ? 0 : lines_[spline].length);
      arcs.push_back({length, nodes_[on[i]], spline, from, on[i], false});
      arcs.push_back({length, nodes_[from], spline, on[i], from, true});
    }
  }
  first_arcs_.resize(node_positions_.size() + 1);
  for (const Arc& arc : arcs) ++first_arcs_[nodes_[arc.from] + 1];
  Accumulate(first_arcs_);
  arcs_.resize(arcs.size());
  std::vector<uint32_t> next = first_arcs_;
  for (const Arc& arc : arcs) arcs_[next[nodes_[arc.from]]++] = arc;
}

std::span<const uint32_t> Network::HaltsOn(uint32_t spline) const {
  return std::span(ordered_).subspan(first_ordered_[spline],
                                     first_ordered_[spline + 1] - first_ordered_[spline]);
}

// A*, by the straight line to the goal, which no spline can beat. Its states are nodes, unless
// turns are limited: what may follow then depends on how a node was reached, so they are arcs.
class Network::Search {
 public:
  Search(const Network& network, const Request& request)
      : network_(network),
        request_(request),
        own_states_(request.least_cosine ? network.arcs_.size() : network.node_positions_.size()),
        labels_(own_states_ + kMostStarts) {
    Hold(labels_.size() * (sizeof(Label) + sizeof(Queued)));
  }

  std::vector<Step> Run() {
    for (const bool reverse : {false, true}) {
      if (const auto end = ArcBeside(request_.end, reverse, /*leaving=*/false))
        ends_.push_back(*end);
      if (!(reverse ? request_.may_start_in_reverse : request_.may_start_forward)) continue;
      GoStraight(reverse);
      if (const auto start = ArcBeside(request_.start, reverse, /*leaving=*/true)) {
        starts_.push_back(*start);
        Reach(network_.arcs_.size() + starts_.size() - 1, start->length, kNone);
      }
    }
    while (!queue_.empty() && queue_.front().estimate < best_length_) {
      std::pop_heap(queue_.begin(), queue_.end());
      const uint32_t state = queue_.back().state;
      queue_.pop_back();
      if (!std::exchange(labels_[state].settled, true)) Expand(state);
    }
    return Steps();
  }

 private:
  static constexpr uint32_t kNone = UINT32_MAX;
  static constexpr size_t kMostStarts = 2;

  struct Label {
    double length = HUGE_VAL;
    // An index of the arcs, and past those of `starts_`.
    uint32_t arc = kNone;
    uint32_t previous = kNone;
    bool settled = false;
  };

  struct Queued {
    double estimate;
    uint32_t state;

    // The least comes first. No two are equal, so every library's heap gives the same order.
    bool operator<(const Queued& other) const {
      return estimate > other.estimate || (estimate == other.estimate && state > other.state);
    }
  };

  [[nodiscard]] const Arc& ArcOf(size_t index) const {
    return index < network_.arcs_.size() ? network_.arcs_[index]
                                         : starts_[index - network_.arcs_.size()];
  }

  // What has no length is not travelled, so a way may begin or end on a junction with a spline that
  // it may not use.
  [[nodiscard]] bool MayUse(const Arc& arc) const {
    if (request_.uses.empty() || arc.length == 0) return true;
    const Use use = request_.uses[arc.spline];
    return use == Use::kBothWays || (use == Use::kForwardOnly && !arc.reverse);
  }

  // How far it is along a spline from one distance to another. Nothing if that is the other way.
  [[nodiscard]] std::optional<double> Ahead(uint32_t spline, double from, double to,
                                            bool reverse) const {
    const Line& line = network_.lines_[spline];
    const double ahead = reverse ? from - to : to - from;
    const double slack = kOnePlace * line.length;
    if (std::abs(ahead) <= slack || (line.closed && std::abs(ahead) >= line.length - slack))
      return 0;
    if (ahead > 0) return ahead;
    return line.closed ? std::optional(ahead + line.length) : std::nullopt;
  }

  // The arc from `spot` to the next halt, or else to it from the last halt before it.
  [[nodiscard]] std::optional<Arc> ArcBeside(Spot spot, bool reverse, bool leaving) const {
    std::optional<Arc> nearest;
    for (const uint32_t halt : network_.HaltsOn(spot.spline)) {
      const double there = network_.halts_[halt].spot.distance;
      const auto length = Ahead(spot.spline, spot.distance, there, reverse == leaving);
      if (!length || (nearest && nearest->length <= *length)) continue;
      nearest = {*length,
                 network_.nodes_[halt],
                 spot.spline,
                 leaving ? kStart : halt,
                 leaving ? halt : kEnd,
                 reverse};
    }
    return nearest && MayUse(*nearest) ? nearest : std::nullopt;
  }

  void GoStraight(bool reverse) {
    const Spot start = request_.start;
    if (start.spline != request_.end.spline) return;
    const auto length = Ahead(start.spline, start.distance, request_.end.distance, reverse);
    if (length) Finish({*length, 0, start.spline, kStart, kEnd, reverse}, 0, kNone);
  }

  void Finish(const Arc& last, double length_before, uint32_t state) {
    if (!MayUse(last) || length_before + last.length >= best_length_) return;
    best_length_ = length_before + last.length;
    best_last_ = last;
    best_state_ = state;
  }

  [[nodiscard]] bool MayTurn(const Arc& in, const Arc& out) const {
    if (out.length == 0) return true;
    // A start on a junction faces the way that its heading says.
    const bool same_place = in.to == out.from;
    if (in.length == 0 && same_place && in.reverse != out.reverse) return false;
    if (!request_.least_cosine || (same_place && in.reverse == out.reverse)) return true;
    const Halt& from = network_.halts_[in.to];
    const Halt& to = network_.halts_[out.from];
    const double cosine =
        Dot(in.reverse ? from.leaving : from.arriving, out.reverse ? to.arriving : to.leaving);
    return (in.reverse == out.reverse ? cosine : -cosine) >= *request_.least_cosine - 1e-12;
  }

  void Reach(size_t index, double length, uint32_t previous) {
    const Arc& arc = ArcOf(index);
    // The starts have states of their own, after the others.
    const bool is_start = index >= network_.arcs_.size();
    const size_t state = is_start                ? own_states_ + (index - network_.arcs_.size())
                         : request_.least_cosine ? index
                                                 : arc.node;
    Label& label = labels_[state];
    if (length >= label.length || label.settled) return;
    label = {length, static_cast<uint32_t>(index), previous};
    // A table's length may fall short of the straight line by its own error.
    const double rest = Length(network_.node_positions_[arc.node] - request_.goal) * (1 - 1e-8);
    queue_.push_back({length + (rest < HUGE_VAL ? rest : 0), static_cast<uint32_t>(state)});
    std::push_heap(queue_.begin(), queue_.end());
  }

  void Expand(uint32_t state) {
    const Label label = labels_[state];
    const Arc& in = ArcOf(label.arc);
    for (const Arc& end : ends_) {
      if (end.node == in.node && MayTurn(in, end)) Finish(end, label.length, state);
    }
    const uint32_t first = network_.first_arcs_[in.node];
    const uint32_t last = network_.first_arcs_[in.node + 1];
    if (request_.least_cosine) Spend(1 + (last - first) / 8);
    for (uint32_t i = first; i < last; ++i) {
      const Arc& out = network_.arcs_[i];
      if (MayUse(out) && MayTurn(in, out)) Reach(i, label.length + out.length, state);
    }
  }

  [[nodiscard]] std::vector<Step> Steps() const {
    std::vector<Step> steps;
    const auto add = [&](const Arc& arc) {
      steps.push_back({arc.spline, arc.from, arc.to, arc.reverse, arc.length});
    };
    if (best_length_ < HUGE_VAL) add(best_last_);
    for (uint32_t state = best_state_; state != kNone; state = labels_[state].previous)
      add(ArcOf(labels_[state].arc));
    std::reverse(steps.begin(), steps.end());
    return steps;
  }

  const Network& network_;
  const Request& request_;
  const size_t own_states_;
  std::vector<Label> labels_;
  std::vector<Queued> queue_;
  std::vector<Arc> starts_;
  // The `node` of each is the one that it leaves.
  std::vector<Arc> ends_;
  double best_length_ = HUGE_VAL;
  Arc best_last_{};
  uint32_t best_state_ = kNone;
};

std::vector<Network::Step> Network::Find(const Request& request) const {
  return Search(*this, request).Run();
}

}  // namespace curvecast::internal
