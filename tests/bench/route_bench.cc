#include <random>

#include "curvecast/core/motion/mover.h"
#include "curvecast/tests/bench/comparison.h"
#include "curvecast/tests/bench/uneven_walk.h"

namespace curvecast::bench {
namespace {

constexpr size_t kRouteQueries = 65'536;

std::shared_ptr<const Path<Vec3>> SharedPathOf(const SplineSpec<Vec3>& spec) {
  return std::make_shared<Path<Vec3>>(Path<Vec3>::Create(spec).value());
}

// One walk as a spline, and as 100 splines that are the legs of a route. Every other leg is stored
// backwards, and travelled in reverse.
class RoutePoints {
 public:
  RoutePoints() {
    const SplineSpec<Vec3> walk = UnevenWalk(601);
    std::vector<PathLeg<Vec3>> legs;
    for (auto first = walk.points.begin(); legs.size() < 100; first += 6) {
      SplineSpec<Vec3> part{.points = {first, first + 7}};
      const bool reverse = legs.size() % 2 == 1;
      if (reverse) std::reverse(part.points.begin(), part.points.end());
      legs.push_back({.path = SharedPathOf(part), .reverse = reverse});
    }
    plain_ = SharedPathOf(walk);
    route_ = std::make_shared<Path<Vec3>>(Path<Vec3>::Join(legs).value());
    std::mt19937_64 random(2);
    std::uniform_real_distribution<double> anywhere(
        0, std::min(plain_->spline().length(), route_->spline().length()));
    for (double& distance : distances_) distance = anywhere(random);
  }

  void RouteSingly() { Singly(route_->spline()); }
  void PlainSingly() { Singly(plain_->spline()); }
  void RouteBatch() { route_->spline().AtDistance(distances_, out_); }
  void PlainBatch() { plain_->spline().AtDistance(distances_, out_); }

 private:
  void Singly(const Spline<Vec3>& spline) {
    for (size_t i = 0; i < kRouteQueries; ++i) out_[i] = spline.AtDistance(distances_[i]);
  }

  std::shared_ptr<const Path<Vec3>> plain_;
  std::shared_ptr<const Path<Vec3>> route_;
  std::vector<double> distances_ = std::vector<double>(kRouteQueries);
  std::vector<Vec3> out_ = std::vector<Vec3>(kRouteQueries);
};

// Movers of three sorts on one circuit, each at its own time.
class Traffic {
 public:
  static constexpr size_t kMovers = 256;

  Traffic() {
    SplineSpec<Vec3> circuit = UnevenWalk(64);
    circuit.closed = true;
    const auto path = SharedPathOf(circuit);
    const Mover<Vec3> steady =
        Mover<Vec3>::Create(path, {.speed = 30, .wrap = Wrap::kLoop}).value();
    const Mover<Vec3> driving =
        Mover<Vec3>::Create(path, {.drive = Drive{50, 10, 20, 15}, .wrap = Wrap::kLoop}).value();
    steady_.resize(kMovers, steady);
    driving_.resize(kMovers, driving);
    carriages_.resize(kMovers, driving.Carriage({15}).value());
    std::mt19937_64 random(2);
    for (double& phase_ms : phases_ms_) phase_ms = std::uniform_real_distribution(0.0, 1e6)(random);
  }

  void Steady() { Tick(steady_); }
  void Driving() { Tick(driving_); }
  void Carriages() { Tick(carriages_); }

 private:
  void Tick(const std::vector<Mover<Vec3>>& movers) {
    now_ms_ += 50;
    for (size_t i = 0; i < kMovers; ++i)
      benchmark::DoNotOptimize(movers[i].At(now_ms_ + phases_ms_[i]));
  }

  std::vector<Mover<Vec3>> steady_, driving_, carriages_;
  std::array<double, kMovers> phases_ms_{};
  double now_ms_ = 0;
};

const bool kRouteRows[] = {
    AddComparison<RoutePoints>({"Point on a route of 100 legs, one call each",
                                &RoutePoints::RouteSingly, "the same points as one spline",
                                &RoutePoints::PlainSingly, TimesItsTime(1.5), kRouteQueries}),
    AddComparison<RoutePoints>({"Point on a route of 100 legs, batch", &RoutePoints::RouteBatch,
                                "the same points as one spline", &RoutePoints::PlainBatch,
                                TimesItsTime(1.5), kRouteQueries}),
    AddComparison<Traffic>({"A driving mover, one call each", &Traffic::Driving, "a steady mover",
                            &Traffic::Steady, TimesItsTime(2), Traffic::kMovers}),
    AddComparison<Traffic>({"A driver's carriage, one call each", &Traffic::Carriages,
                            "a steady mover", &Traffic::Steady, TimesItsTime(2), Traffic::kMovers}),
};

}  // namespace
}  // namespace curvecast::bench
