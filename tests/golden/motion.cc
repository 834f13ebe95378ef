// The sections on paths, movers, events and cameras.

#include <array>
#include <memory>
#include <optional>

#include "curvecast/core/motion/camera.h"
#include "curvecast/core/motion/event_schedule.h"
#include "curvecast/core/motion/internal/mover_batch.h"
#include "curvecast/core/motion/internal/pacing.h"
#include "curvecast/core/motion/mover.h"
#include "curvecast/core/motion/path.h"
#include "curvecast/tests/golden/corpus.h"

namespace curvecast::golden {
namespace {

void AddFirings(Corpus& corpus, const EventSchedule& schedule) {
  for (const double around_ms : {0.0, 1.8e12}) {
    const TimeWindow window = {around_ms - corpus.Between(0, 2000),
                               around_ms + corpus.Between(0, 9000), corpus.OneIn(2)};
    std::vector<Firing> firings;
    Must(schedule.Collect(window, 100'000, firings));
    for (const Firing& firing : firings) corpus.Add(firing.time_ms, firing.marker);
  }
}

CameraSpec DrawRig(Corpus& corpus, int trial) {
  const auto mode = [&] { return static_cast<CameraMode>(corpus.Below(4)); };
  CameraSpec spec;
  spec.view_size = {320, 180};
  spec.box_size = {corpus.Between(0, 90), corpus.Between(0, 60)};
  spec.view_offset = corpus.Within<Vec2>(20);
  if (corpus.OneIn(2)) spec.bounds = Box<Vec2>{{-300, -200}, {300, 200}};
  if (!corpus.OneIn(4)) spec.half_life_ms = corpus.Between(10, 300);
  spec.mode = mode();
  spec.pixel_size = trial % 3 * 0.3;
  for (int i = 0; i < 3; ++i) {
    const Vec2 at = corpus.Within<Vec2>(100);
    spec.triggers.push_back({{at[0], -400}, {at[0], 400}, mode(), mode()});
    spec.triggers.push_back({{-400, at[1]}, {400, at[1]}, mode(), std::nullopt});
  }
  return spec;
}

}  // namespace

void Paths(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < (kDimensions<T> == 3 ? 2 : 1) * kSplineVariants; ++variant) {
      const Path<T> path = DrawPath<T>(corpus, variant);
      for (size_t i = 0; i < path.point_count(); ++i) corpus.Add(path.UOfPoint(i));
      for (const double u : corpus.Along(0, path.spline().segment_count(), 24)) {
        corpus.Add(path.Left(u), path.Up(u), path.Orientation(u), path.Curvature(u));
        corpus.Add(path.Roll(u), path.WidthLeft(u), path.WidthRight(u));
      }
    }
  });
}

void Movers(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    for (int variant = 0; variant < kSplineVariants; ++variant) {
      const auto path = std::make_shared<const Path<T>>(DrawPath<T>(corpus, variant));
      for (int trial = 0; trial < 3; ++trial) {
        const auto mover = Must(Mover<T>::Create(path, DrawMover(corpus, *path, trial)));
        corpus.Add(mover.length(), mover.duration_ms());
        for (const double time_ms : corpus.Along(0, 3000, 16)) {
          const MoverSample<T> at = mover.At(time_ms);
          corpus.Add(at.position, at.velocity, at.direction, at.push, at.heading, at.up);
          corpus.Add(at.orientation, at.u, at.distance, at.lap, at.done);
        }
        AddFirings(corpus, mover.events());
      }
    }
  });
}

void MoverBatches(Corpus& corpus) {
  ForEachPointType([&]<typename T>(T) {
    constexpr size_t kCount = 90;
    std::vector<Mover<T>> movers;
    movers.reserve(kCount);
    std::vector<typename MoverBatch<T>::Member> members;
    std::vector<double> phase_of_row;
    std::shared_ptr<const Path<T>> path;
    for (size_t row = 0; row < kCount; ++row) {
      if (row % 13 == 0)
        path = std::make_shared<const Path<T>>(DrawPath<T>(corpus, static_cast<int>(row / 13 * 3)));
      MoverSpec spec = DrawMover(corpus, *path, 0);
      // Most are steady, and so take the vector code.
      if (row % 5 != 0) {
        spec.stops.clear();
        spec.side_offset = 0;
        spec.pace = Pace::kEven;
      }
      movers.push_back(Must(Mover<T>::Create(path, spec)));
      members.push_back({&movers.back(), row});
      phase_of_row.push_back(corpus.Between(-900, 900));
    }
    const MoverBatch<T> batch(members);
    std::vector<double> phases_ms(batch.phase_count());
    for (size_t i = 0; i < kCount; ++i) phases_ms[i] = phase_of_row[batch.members()[i].row];
    std::array<std::array<T, kCount>, 3> vectors{};
    std::array<std::array<double, kCount>, 2> numbers{};
    const MoverColumns<T> out{vectors[0], vectors[1], vectors[2], numbers[0], numbers[1]};
    for (const double time_ms : {0.0, 700.3, 2900.0, 1.8e12}) {
      if (corpus.batched()) batch.At(time_ms, phases_ms, out);
      for (const auto& [mover, row] : members) {
        if (!corpus.batched()) out.Put(row, mover->At(time_ms + phase_of_row[row]));
        corpus.Add(vectors[0][row], vectors[1][row], vectors[2][row], numbers[0][row],
                   numbers[1][row]);
      }
    }
  });
}

void Events(Corpus& corpus) {
  for (int trial = 0; trial < 30; ++trial) {
    const Wrap wrap = kWraps[trial % 3];
    const FrameTrack frames = Must(FrameTrack::Strip(0, 6, corpus.Between(30, 200), wrap));
    const double end_ms = frames.duration_ms();
    const double times_ms[] = {0, corpus.Between(0, end_ms), corpus.Between(0, end_ms), end_ms};
    AddFirings(corpus, Must(EventSchedule::ForFrames(times_ms, frames)));
    AddFirings(corpus, Must(EventSchedule::ForTrack(times_ms, -0.1 * trial, end_ms, wrap)));
  }
}

void Pacings(Corpus& corpus) {
  const auto draw = [&] {
    return internal::Pacing{corpus.Between(-999, 999), corpus.Between(1, 3000),
                            corpus.OneIn(2) ? HUGE_VAL : 1 + corpus.Below(4)};
  };
  for (int trial = 0; trial < 500; ++trial) {
    const internal::Pacing from = draw();
    const internal::Pacing to = draw();
    const double time_ms = corpus.Between(-2000, trial % 4 == 0 ? 1.8e12 : 9000);
    corpus.Add(internal::CarryOver(from, to, time_ms), internal::HasEnded(from, time_ms));
  }
}

void Cameras(Corpus& corpus) {
  for (int trial = 0; trial < 24; ++trial) {
    const CameraRig rig = Must(CameraRig::Create(DrawRig(corpus, trial)));
    CameraTarget target = {0, corpus.Within<Vec2>(50), {12, 20}};
    CameraState state = rig.Start(target);
    std::vector<CameraSwitch> fired;
    Vec2 stride{};
    for (int step = 0; step < 150; ++step) {
      if (corpus.OneIn(10)) stride = corpus.Within<Vec2>(9) - target.position / 50;
      target.time_ms += corpus.Between(1, 40);
      target.position = target.position + stride;
      target.grounded = corpus.OneIn(4);
      state = rig.Step(state, target, &fired);
      corpus.Add(state.corner, state.target_on_screen, state.box, state.smooth_corner,
                 static_cast<int>(state.mode));
    }
    for (const CameraSwitch& change : fired) corpus.Add(change.trigger, change.time_ms);
  }
}

}  // namespace curvecast::golden
