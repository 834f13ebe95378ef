// A track that is sampled through a cursor, against the same track without one.

#include "curvecast/core/tracks/internal/track_cursor.h"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <random>
#include <vector>

#include "curvecast/core/internal/parts.h"
#include "curvecast/core/tracks/track.h"

namespace curvecast {
namespace {

TEST(TrackCursor, ServesMostFramesAndFoldsThemAsTheTrackDoes) {
  std::mt19937_64 random(19);
  std::uniform_real_distribution<double> unit(0, 1);
  int served = 0;
  int frames = 0;
  for (int trial = 0; trial < 600; ++trial) {
    std::vector<Key<double>> keys = {{1000 * (unit(random) - 0.5), unit(random)}};
    while (std::ssize(keys) < 2 + trial % 4) {
      keys.push_back({keys.back().time_ms + 100 + 300 * unit(random), unit(random),
                      std::array{Interp::kLinear, Interp::kStep, Interp::kCubic}[random() % 3]});
    }
    const auto wrap = static_cast<Wrap>(trial % 3);
    const auto track = Track<double>::Create(keys, wrap).value();
    internal::TrackCursor cursor;
    const auto sample = [&](double time_ms) {
      double value = 0;
      const bool hit = cursor.Sample(time_ms, value);
      if (!hit) value = internal::Parts::SampleAndAim(track, time_ms, cursor);
      EXPECT_EQ(value, track.At(time_ms)) << "trial " << trial << " at " << time_ms;
      return hit ? 1 : 0;
    };
    const double laps = wrap == Wrap::kClamp ? 0 : std::exp2(trial % 37) - 1;
    const double first_ms = track.start_ms() + laps * track.duration_ms();
    for (int frame = 0; frame < 100; ++frame, ++frames) served += sample(first_ms + frame * 16.7);
    // From either side of a seam, to each double around it and to the laps on either side.
    for (const double pass : {0.0, 1.0, 2.0, laps, laps + 1}) {
      const double seam_ms = track.start_ms() + pass * track.duration_ms();
      double time_ms = seam_ms;
      for (int step = 0; step < 3; ++step) time_ms = std::nextafter(time_ms, -HUGE_VAL);
      for (int step = 0; step < 7; ++step, time_ms = std::nextafter(time_ms, HUGE_VAL)) {
        for (const double side_ms : {-20, 20}) {
          for (const double next_ms :
               {time_ms, seam_ms + side_ms - track.duration_ms(), std::nan("")}) {
            sample(seam_ms + side_ms);
            sample(next_ms);
          }
        }
      }
    }
  }
  EXPECT_GT(served, frames * 0.7);
}

}  // namespace
}  // namespace curvecast
