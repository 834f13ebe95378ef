#include "curvecast/core/tracks/frame_track.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <climits>
#include <cmath>
#include <vector>

namespace curvecast {
namespace {

// Cells 0, 1, 2 and so on.
FrameTrack TrackLasting(const std::vector<double>& durations_ms, Wrap wrap) {
  std::vector<Frame> frames;
  frames.reserve(durations_ms.size());
  for (const double ms : durations_ms) frames.push_back({static_cast<int>(frames.size()), ms});
  return FrameTrack::Create(frames, wrap).value();
}

TEST(FrameTrack, ShowsTheFrameThatOwnsTheInstant) {
  // On a ping-pong, cells 0 1 2 3 2 1 start at 0, 10, 30, 70, 150 and 190, and repeat from 210.
  const FrameTrack track = TrackLasting({10, 20, 40, 80}, Wrap::kClamp);
  const struct {
    const char* promise;
    double time_ms;
    Wrap wrap;
    int want;
  } cases[] = {
      {"a boundary starts the later frame", 30, Wrap::kClamp, 2},
      {"up to there it is the earlier one", std::nextafter(30.0, 0.0), Wrap::kClamp, 1},
      {"a clamp waits on the first frame", -INFINITY, Wrap::kClamp, 0},
      {"a clamp holds the last frame", 150, Wrap::kClamp, 3},
      {"even for ever", INFINITY, Wrap::kClamp, 3},
      {"the seam is the first frame", 150, Wrap::kLoop, 0},
      {"negative time loops backwards", -1e-20, Wrap::kLoop, 3},
      {"years later a boundary is still sharp", 150e10 + 30, Wrap::kLoop, 2},
      {"on both sides", std::nextafter(150e10 + 30, 0.0), Wrap::kLoop, 1},
      {"the last frame is shown once", 150, Wrap::kPingPong, 2},
      {"a frame keeps its duration on the way back", 189, Wrap::kPingPong, 2},
      {"and still owns its start", 190, Wrap::kPingPong, 1},
      {"the first frame is shown once", 220, Wrap::kPingPong, 1},
      {"before the start it was on its way back", -1, Wrap::kPingPong, 1},
      {"NaN is the start", NAN, Wrap::kClamp, 0},
      {"infinity has no place in a lap", INFINITY, Wrap::kPingPong, 0},
  };
  for (const auto& c : cases) EXPECT_EQ(track.At(c.time_ms, c.wrap), c.want) << c.promise;
}

TEST(FrameTrack, StripsPingPongWithoutRepeatingTheirEnds) {
  const std::vector<int> plays[] = {{4, 4, 4}, {4, 5, 4, 5}, {4, 5, 6, 5, 4, 5, 6}};
  for (int count = 1; count <= 3; ++count) {
    const FrameTrack strip = FrameTrack::Strip(4, count, 10, Wrap::kPingPong).value();
    double time_ms = 0;
    for (const int want : plays[count - 1]) {
      EXPECT_EQ(strip.At(time_ms), want) << count << " frames at " << time_ms;
      time_ms += 10;
    }
  }
}

// Frames of numerator / denominator milliseconds, asked about in both ways that a caller would.
void ExpectSharpBoundaries(double numerator, double denominator, int count, Wrap wrap) {
  const double frame_ms = numerator / denominator;
  const int steps = wrap == Wrap::kLoop ? count : 2 * count - 2;
  const auto cell = [&](long long tick) {
    const int step = static_cast<int>((tick % steps + steps) % steps);
    return step < count ? step : steps - step;
  };
  for (const FrameTrack& track : {FrameTrack::Strip(0, count, frame_ms, wrap).value(),
                                  TrackLasting(std::vector(count, frame_ms), wrap)}) {
    for (const long long first : {-700LL, 10'000'000'000LL}) {
      for (long long tick = first; tick < first + 1400; ++tick) {
        const auto ticks = static_cast<double>(tick);
        ASSERT_EQ(track.At(ticks * frame_ms), cell(tick)) << tick;
        ASSERT_EQ(track.At(ticks * numerator / denominator), cell(tick)) << tick;
        ASSERT_EQ(track.At((ticks - 1e-4) * frame_ms), cell(tick - 1)) << tick;
      }
    }
  }
}

TEST(FrameTrack, RoundingDoesNotMoveABoundary) {
  for (const int count : {2, 3, 7, 60, 331}) {
    for (const Wrap wrap : {Wrap::kLoop, Wrap::kPingPong}) {
      ExpectSharpBoundaries(1, 10, count, wrap);
      ExpectSharpBoundaries(1000, 60, count, wrap);
      ExpectSharpBoundaries(1000, 24, count, wrap);
      ExpectSharpBoundaries(333, 10, count, wrap);
      ExpectSharpBoundaries(80, 1, count, wrap);
    }
  }
}

TEST(FrameTrack, OnlyAClampIsDoneAndFromItsEndOn) {
  const FrameTrack track = TrackLasting({0.1, 0.1, 0.1}, Wrap::kClamp);
  EXPECT_FALSE(track.Done(0.2999999));
  EXPECT_TRUE(track.Done(0.3));
  EXPECT_TRUE(track.Done(track.duration_ms()));
  EXPECT_TRUE(track.Done(INFINITY));
  EXPECT_FALSE(track.Done(NAN));
  EXPECT_FALSE(track.Done(5, Wrap::kLoop));
  EXPECT_FALSE(track.Done(5, Wrap::kPingPong));
}

TEST(FrameTrack, MeasuresOnePlayForward) {
  const Frame frames[] = {{5, 2000}, {9, 100}, {2, 100}};
  const FrameTrack list = FrameTrack::Create(frames, Wrap::kPingPong).value();
  EXPECT_EQ(list.duration_ms(), 2200);
  EXPECT_EQ(list.size(), 3U);
  EXPECT_EQ(list.Bounds(), (Box<int>{2, 9}));

  const FrameTrack longest = FrameTrack::Strip(0, INT_MAX + 1LL, 2, Wrap::kPingPong).value();
  EXPECT_EQ(longest.duration_ms(), 0x1p32);
  EXPECT_EQ(longest.Bounds(), (Box<int>{0, INT_MAX}));
  EXPECT_EQ(longest.At(0x1p32), INT_MAX - 1);
}

TEST(FrameTrack, RefusalsNameTheField) {
  const auto list = [](const std::vector<Frame>& frames) {
    return FrameTrack::Create(frames, Wrap::kLoop);
  };
  const std::pair<Result<FrameTrack>, const char*> cases[] = {
      {list({}), "frames: "},
      {list({{0, 1}, {-1, 1}}), "frames[1].index: "},
      {list({{0, 1}, {1, 0}}), "frames[1].duration_ms: must be finite and positive, got 0"},
      {list({{0, NAN}}), "frames[0].duration_ms: "},
      {list({{0, 1e308}, {1, 1e308}}), "frames[1].duration_ms: the total"},
      {FrameTrack::Strip(-1, 3, 5, Wrap::kLoop), "strip.first: "},
      {FrameTrack::Strip(0, 0, 5, Wrap::kLoop), "strip.count: "},
      {FrameTrack::Strip(INT_MAX, 2, 5, Wrap::kLoop), "strip.count: "},
      {FrameTrack::Strip(0, 3, -5, Wrap::kLoop), "strip.frame_ms: "},
      {FrameTrack::Strip(0, 3, 1e308, Wrap::kLoop), "strip.frame_ms: the total"},
  };
  for (const auto& [result, want] : cases) {
    ASSERT_FALSE(result) << want;
    EXPECT_EQ(result.error().code, ErrorCode::kInvalidArgument);
    EXPECT_THAT(result.error().message, testing::StartsWith(want));
  }
}

}  // namespace
}  // namespace curvecast
