#include <boost/graph/compressed_sparse_row_graph.hpp>
#include <boost/graph/dijkstra_shortest_paths.hpp>
#include <random>

#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/publish/draft.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast::bench {
namespace {

// A grid of 71 by 71 crossings has 9,940 streets.
constexpr int kSide = 71;
constexpr int kSearches = 64;

// Each street bends by a random amount, so the straight line says little of the way.
class Streets {
 public:
  Streets() {
    std::vector<std::pair<int, int>> edges;
    std::vector<Street> streets;
    for (int to = 1; to < kSide * kSide; ++to) {
      for (const int from : {to % kSide > 0 ? to - 1 : -1, to - kSide}) {
        if (from < 0) continue;
        const double length = AddStreet(from, to);
        edges.insert(edges.end(), {{from, to}, {to, from}});
        streets.insert(streets.end(), 2, {length});
      }
    }
    graph_ = Graph(boost::edges_are_unsorted_multi_pass, edges.begin(), edges.end(),
                   streets.begin(), distances_.size());
    const SnapshotPtr empty = Snapshot().After(FirstCommit(1, 0));
    const Timeline timeline(Must(Draft::Create(empty, town_)).Apply(2, 0, 0).snapshot);
    view_.emplace_back(Must(internal::ViewState::Create({std::make_shared<Timeline>(timeline)}, {},
                                                        std::make_shared<RosterCache>())));
    for (int i = 0; i < kSearches; ++i) {
      const auto [from, to] =
          trips_[i] = {random_() % crossings_.size(), random_() % crossings_.size()};
      *requests_[i].mutable_start() = crossings_[from];
      *requests_[i].mutable_end() = crossings_[to];
      if (std::abs(Must(view_[0].FindRoute(requests_[i])).length() - Dijkstra(from, to)) > 1e-6)
        throw std::runtime_error("the two searches disagree");
    }
  }

  void FindRoutes() {
    for (const auto& request : requests_) benchmark::DoNotOptimize(view_[0].FindRoute(request));
  }

  void RunDijkstra() {
    for (const auto& [from, to] : trips_) benchmark::DoNotOptimize(Dijkstra(from, to));
  }

 private:
  struct Street {
    double length;
  };
  using Graph = boost::compressed_sparse_row_graph<boost::directedS, boost::no_property, Street>;

  // Ends the search at the goal, in the way that the library's manual gives.
  struct StopAt : boost::default_dijkstra_visitor {
    struct Found : std::exception {};
    size_t goal;
    // NOLINTNEXTLINE(readability-identifier-naming)
    void examine_vertex(size_t vertex, const Graph& /*graph*/) const {
      if (vertex == goal) throw Found();
    }
  };

  double Dijkstra(size_t from, size_t to) {
    const auto index = get(boost::vertex_index, graph_);
    try {
      boost::dijkstra_shortest_paths(
          graph_, from,
          boost::weight_map(get(&Street::length, graph_))
              .distance_map(boost::make_iterator_property_map(distances_.begin(), index))
              .predecessor_map(boost::make_iterator_property_map(previous_.begin(), index))
              .visitor(StopAt{{}, to}));
    } catch (const StopAt::Found&) {
      return distances_[to];
    }
    return HUGE_VAL;
  }

  // Returns its length.
  double AddStreet(int from, int to) {
    const auto position = [](int crossing) {
      const std::div_t cell = std::div(crossing, kSide);
      return Vec2{10.0 * cell.rem, 10.0 * cell.quot};
    };
    std::uniform_real_distribution<double> bend(-12, 12);
    const Vec2 middle = (position(from) + position(to)) / 2 + Vec2{bend(random_), bend(random_)};
    v1::Asset& street = *town_.add_puts();
    street.set_name(fmt::format("town/{}-{}", from, to));
    street.mutable_spline()->set_kind(v1::Spline::LINEAR);
    for (const int crossing : {from, -1, to}) {
      v1::SplinePoint& point = *street.mutable_spline()->add_points();
      if (crossing >= 0 && crossings_[crossing].has_point()) {
        point.mutable_on()->set_spline(crossings_[crossing].spline());
        point.mutable_on()->set_point(crossings_[crossing].point());
        continue;
      }
      for (const double number : (crossing < 0 ? middle : position(crossing)).at)
        point.add_position(number);
      if (crossing < 0) continue;
      crossings_[crossing].set_spline(street.name());
      crossings_[crossing].set_point(crossing == from ? 0 : 2);
    }
    return Length(middle - position(from)) + Length(position(to) - middle);
  }

  std::mt19937_64 random_{1};
  v1::PublishRequest town_;
  std::vector<v1::Place> crossings_ = std::vector<v1::Place>(size_t{kSide} * kSide);
  std::vector<View> view_;
  std::array<v1::FindRouteRequest, kSearches> requests_;
  std::array<std::pair<size_t, size_t>, kSearches> trips_;
  Graph graph_;
  std::vector<double> distances_ = std::vector<double>(crossings_.size());
  std::vector<size_t> previous_ = std::vector<size_t>(crossings_.size());
};

const bool kFindRouteRow =
    AddComparison<Streets>({.name = "Shortest route among 10,000 splines, with its legs",
                            .work = &Streets::FindRoutes,
                            .baseline_name = "Boost.Graph's Dijkstra",
                            .baseline = &Streets::RunDijkstra,
                            .target = TimesItsTime(2),
                            .queries = kSearches});

}  // namespace
}  // namespace curvecast::bench
