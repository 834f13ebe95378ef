#include "curvecast/core/tracks/wrap.h"

#include <gtest/gtest.h>

#include <cmath>

namespace curvecast {
namespace {

TEST(Fold, BringsAnyTimeIntoTheSpan) {
  constexpr double kCentury = 3'155'760'000'000;
  const struct {
    const char* promise;
    Wrap wrap;
    double time;
    double span;
    double want;
  } cases[] = {
      {"a clamp holds the start", Wrap::kClamp, -5, 100, 0},
      {"a clamp holds the end", Wrap::kClamp, INFINITY, 100, 100},
      {"a loop's end is its start", Wrap::kLoop, 100, 100, 0},
      {"a loop runs backwards", Wrap::kLoop, -125, 100, 75},
      {"a seam in the past is the start", Wrap::kLoop, -200, 100, 0},
      {"a loop never shows its end", Wrap::kLoop, -1e-20, 100, std::nextafter(100.0, 0.0)},
      {"a century of laps loses nothing", Wrap::kLoop, kCentury + 3.5, 1000, 3.5},
      {"nor do more laps than a double counts", Wrap::kLoop, 0x1p80, 3, 1},
      {"a ping-pong turns on the end", Wrap::kPingPong, 100, 100, 100},
      {"a ping-pong runs back", Wrap::kPingPong, 130, 100, 70},
      {"a ping-pong mirrors the past", Wrap::kPingPong, -30, 100, 30},
      {"a century of turns loses nothing", Wrap::kPingPong, kCentury + 1003.5, 1000, 996.5},
      {"a round trip may overflow", Wrap::kPingPong, 0x1.8p1023, 0x1p1023, 0x1p1022},
      {"an empty span has one place", Wrap::kLoop, 5, 0, 0},
      {"a span that is NaN is empty", Wrap::kPingPong, 5, NAN, 0},
      {"NaN is the start", Wrap::kClamp, NAN, 100, 0},
      {"infinity has no place in a lap", Wrap::kLoop, INFINITY, 100, 0},
  };
  for (const auto& c : cases) EXPECT_EQ(Fold(c.wrap, c.time, c.span), c.want) << c.promise;
}

TEST(FoldBetween, KeepsTimesThatASubtractionWouldRound) {
  constexpr double kStart = -1000.1;
  constexpr double kEnd = 0.3;
  static_assert(kStart + (kEnd - kStart) != kEnd);
  const double just_before = std::nextafter(kEnd, 0.0);
  for (const Wrap wrap : {Wrap::kClamp, Wrap::kLoop, Wrap::kPingPong}) {
    EXPECT_EQ(FoldBetween(wrap, 0.1, kStart, kEnd), 0.1);
    EXPECT_EQ(FoldBetween(wrap, just_before, kStart, kEnd), just_before);
    EXPECT_EQ(FoldBetween(wrap, kEnd, kStart, kEnd), wrap == Wrap::kLoop ? kStart : kEnd);
  }
}

}  // namespace
}  // namespace curvecast
