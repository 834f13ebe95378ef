// The sections on routes, driving, trains, steering and 3D cameras.

#include "curvecast/core/curves/nearest.h"
#include "curvecast/core/motion/camera.h"
#include "curvecast/core/motion/internal/carry.h"
#include "curvecast/core/motion/internal/network.h"
#include "curvecast/core/motion/internal/steering.h"
#include "curvecast/core/motion/shot.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

template <BuiltInPoint T>
using SharedPath = std::shared_ptr<const Path<T>>;

// A spline with a channel, which leaves `host` at `distance` if there is a host.
template <BuiltInPoint T>
SharedPath<T> DrawBranch(Corpus& corpus, int variant, const Path<T>* host, double distance) {
  SplineSpec<T> spec = DrawSpline<T>(corpus, variant);
  if (host != nullptr) {
    const T move = host->spline().AtDistance(distance) - spec.points[0];
    for (T& point : spec.points) point = point + move;
    spec.points[0] = host->spline().AtDistance(distance);
    spec.start_join = {host->spline().DirectionAtDistance(distance)};
  }
  PathDetails details{.channels = {{"limit", {}, corpus.OneIn(2)}}};
  for (size_t i = 0; i < spec.points.size(); ++i)
    details.channels[0].values.emplace_back(corpus.Between(20, 200));
  return std::make_shared<const Path<T>>(Must(Path<T>::Create(spec, details)));
}

template <BuiltInPoint T>
SharedPath<T> DrawRoute(Corpus& corpus, int variant) {
  const SharedPath<T> main = DrawBranch<T>(corpus, variant, nullptr, 0);
  const double exit = main->spline().length() * corpus.Between(0.3, 0.7);
  const SharedPath<T> branch = DrawBranch<T>(corpus, 2 * corpus.Below(7), main.get(), exit);
  const double back = exit + main->spline().length() * (main->spline().closed() ? 0.9 : 0.2);
  const std::vector<PathLeg<T>> legs = {{main, exit, back, true}, {branch}};
  return std::make_shared<const Path<T>>(Must(Path<T>::Join(legs)));
}

template <BuiltInPoint T>
void AddMotion(Corpus& corpus, const Mover<T>& mover) {
  for (const double time_ms : corpus.Along(0, mover.duration_ms(), 12)) {
    const MoverSample<T> sample = mover.At(time_ms);
    corpus.Add(sample.position, sample.velocity, sample.orientation, sample.lap, sample.travelled);
  }
  for (const bool backwards : {false, true}) {
    const auto add = [&](const Firing& firing) { corpus.Add(firing.time_ms); };
    Must(mover.events().ForEach({-mover.duration_ms(), 3 * mover.duration_ms()}, 999, 0, add,
                                {backwards, true}));
  }
}

}  // namespace

void Routes(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < kSplineVariants; ++variant) {
      const SharedPath<T> route = DrawRoute<T>(corpus, variant);
      const Spline<T>& spline = route->spline();
      const std::vector<double> distances = corpus.Along(0, spline.length(), 20);
      corpus.AddBatch<T>(
          distances, [&](double distance) { return spline.AtDistance(distance); },
          [&](std::span<const double> at, std::span<T> out) { spline.AtDistance(at, out); });
      for (const double distance : distances) {
        const double u = spline.UAt(distance);
        corpus.Add(u, spline.DistanceAt(u), spline.Tangent(u), route->Orientation(u),
                   route->Curvature(u), route->Channel(0, u).value_or(0));
      }
      const T point = spline.At(0) + corpus.Within<T>(100);
      corpus.Add(NearestIndex<T>(spline).Find(point).u, spline.Bounds());
    }
  });
}

void Driving(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < kSplineVariants; ++variant) {
      const SharedPath<T> path = corpus.OneIn(2) ? DrawRoute<T>(corpus, variant)
                                                 : DrawBranch<T>(corpus, variant, nullptr, 0);
      MoverSpec spec{.drive = Drive{corpus.Between(50, 150), corpus.Between(20, 90),
                                    corpus.Between(20, 90), corpus.Between(50, 400), "limit"},
                     .wrap = kWraps[variant % 3],
                     .reverse = corpus.OneIn(3),
                     .markers = {{.point = 1}, {.distance = 30}}};
      if (corpus.OneIn(2)) spec.stops = {{1, 500}};
      const Mover<T> engine = Must(Mover<T>::Create(path, spec));
      AddMotion(corpus, engine);
      AddMotion(corpus, Must(engine.Carriage({corpus.Between(-9, 40), 0, 0, spec.markers})));

      spec.drive = Drive{60, 30, 50};
      const Mover<T> edited = Must(Mover<T>::Create(path, spec));
      const internal::RulerOf<T> ruler(*path);
      const internal::Way way(ruler, "", std::vector<uint64_t>(path->point_count()));
      const internal::Course was(engine, way);
      const internal::Course is(edited, way);
      for (int i = 1; i < 8; ++i) {
        const double time_ms = engine.duration_ms() * corpus.Between(0, 3);
        corpus.Add(internal::Carry(was, is).At(time_ms, time_ms), was.TimeAt(way.length() * i / 8));
      }
    }
  });
}

void Steerings(Corpus& corpus) {
  using internal::Steering;
  for (int trial = 0; trial < 60; ++trial) {
    const Steering::Reel reel = trial % 2 == 0 ? Steering::Reel{} : Steering::Reel{0, {0, 3000}};
    Steering steering(0, corpus.Between(-2, 2), 0, 1000, reel);
    for (int i = 0; i < 6; ++i) {
      corpus.Add(steering.RunTo(1000 * i + corpus.Between(0, 1000)));
      const double rate = corpus.Between(-2, 2);
      steering.SetRate(rate, corpus.OneIn(2) ? corpus.Between(0, 2000) : 0);
    }
    steering.Finish();
    for (int i = 0; i < 30; ++i) {
      const Steering::State state = steering.At(corpus.Between(-500, 9000));
      corpus.Add(state.played_ms, state.rate);
    }
    Must(steering.ForEachSweep({0, 9000}, [&](const Steering::Sweep& sweep) {
      corpus.Add(sweep.clock_ms((sweep.window.from_ms + sweep.window.to_ms) / 2));
      return Result<>();
    }));
  }
}

void Networks(Corpus& corpus) {
  using internal::Network;
  constexpr int kLines = 30;
  const auto draw_spot = [&] {
    return Network::Spot{static_cast<uint32_t>(corpus.Below(kLines)), 10.0 * corpus.Below(11)};
  };
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<Network::Line> lines(kLines);
    for (Network::Line& line : lines) line = {100, corpus.OneIn(4)};
    // Whole lengths make many ties, which every build must break the same way.
    std::vector<Network::Halt> halts(160);
    for (Network::Halt& halt : halts) {
      const Vec4 direction = Normalized(corpus.Within<Vec4>(1));
      halt = {draw_spot(), {}, direction, direction};
    }
    const Network network(lines, halts);
    for (int i = 0; i < 20; ++i) {
      Network::Request request{draw_spot(), draw_spot()};
      if (i % 2 == 0) request.least_cosine = -0.3;
      for (const Network::Step& step : network.Find(request))
        corpus.Add(step.length, 1.0 * step.spline);
    }
  }
}

void Shots(Corpus& corpus) {
  for (int trial = 0; trial < 200; ++trial) {
    const Shot from = {corpus.Within<Vec3>(50)};
    const Vec3 target = corpus.Within<Vec3>(50);
    corpus.Add(LookingAt(from, target, corpus.Between(-3, 3)).orientation);
  }
  const CameraRig rig = Must(CameraRig::Create({.view_size = {160, 90},
                                                .bounds = Box<Vec2>{{-400, -300}, {400, 300}},
                                                .half_life_ms = 120,
                                                .framing = CameraFraming{8}}));
  CameraTarget players[3];
  CameraState state = rig.Start(GroupOf(players));
  for (int frame = 1; frame < 300; ++frame) {
    for (CameraTarget& player : players)
      player = {16.0 * frame, player.position + corpus.Within<Vec2>(15)};
    state = rig.Step(state, GroupOf(players));
    corpus.Add(state.corner, state.scale);
  }
}

}  // namespace curvecast::golden
