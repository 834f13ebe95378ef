#include "curvecast/core/world/revisions/entry_compiler.h"

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/compiled_asset.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {
namespace {

// A random walk, which has loops, vertical stretches, and segments that stand still.
std::string WalkText(const std::string& fields, int points, int dimensions = 3) {
  std::mt19937 random(points);
  std::array<int, 4> position{};
  std::string text = "{name: 'road' spline {" + fields;
  for (int i = 0; i < points; ++i) {
    text += " points {";
    for (int axis = 0; axis < dimensions; ++axis) {
      const bool moves = i % 17 > 1 && (axis == 1 || i % 13 > 2);
      if (moves) position[axis] += static_cast<int>(random() % 21) - 10;
      text += fmt::format(" position: {}", position[axis]);
    }
    if (i % 3 != 1) text += fmt::format(" roll: {} width_left: {}", i % 5, i % 7);
    text += "}";
  }
  return text + "}}";
}

std::shared_ptr<Entry> EntryOfText(const std::string& text, Parts parts = {}) {
  return std::make_shared<Entry>(Parse<v1::StoredAsset>("spec " + text), std::move(parts));
}

// Pauses after every item of every stage. Returns the number of slices.
int CompileItemByItem(Entry& entry) {
  EntryCompiler compiler(entry);
  for (int slices = 1;; ++slices) {
    internal::Slice slice{1};
    if (compiler.Work(slice)) return slices;
  }
}

// Every column, all along the asset. Or else its error.
std::string BitsOf(const Entry& entry) {
  if (!entry.Compiled()) return entry.Compiled().error().message;
  const CompiledAsset& asset = **entry.Compiled();
  v1::Samples samples;
  const Sampling sampling{asset.natural_axis(), asset.columns()};
  asset.SampleEvenly(sampling, {*asset.ExtentOn(sampling.axis), 3000, 0, 3000}, samples);
  return CanonicalBytes(samples);
}

TEST(EntryCompiler, GivesTheBitsOfAnOrdinaryCompileWhereverItPauses) {
  const std::string car = "{name: 'car' mover {spline: 'road' speed: 9 side_offset: 0.5}}";
  for (const char* kind : {"CATMULL_ROM", "LINEAR", "QUADRATIC", "BSPLINE"}) {
    for (const char* framing : {"UPRIGHT", "MINIMAL_TWIST"}) {
      for (const int points : {41, 300, 302, 601}) {
        const std::string fields =
            fmt::format("kind: {} framing: {} closed: {}", kind, framing, points % 2 == 0);
        SCOPED_TRACE(fmt::format("{} with {} points", fields, points));
        const std::string text = WalkText(fields, points, points == 41 ? 2 : 3);
        const auto whole = EntryOfText(text);
        const auto sliced = EntryOfText(text);
        Must(whole->Usable());
        EXPECT_GT(CompileItemByItem(*sliced), points);
        EXPECT_TRUE(BitsOf(*sliced) == BitsOf(*whole));
        EXPECT_TRUE(SameSpec(sliced->spec(), whole->spec()));

        const auto sliced_car = EntryOfText(car, {sliced});
        EXPECT_GT(CompileItemByItem(*sliced_car), points / 4) << "the corners are found in slices";
        EXPECT_TRUE(BitsOf(*sliced_car) == BitsOf(*EntryOfText(car, {whole})));
      }
    }
  }
}

TEST(EntryCompiler, NamesTheFirstFaultAsAnOrdinaryCompileDoes) {
  std::string many;
  for (int i = 0; i < 300; ++i) many += fmt::format(" keys {{time_ms: {} value: 0}}", i);
  const struct {
    std::string body;
    const char* want;
  } cases[] = {
      {"spline {}", "points: must not be empty"},
      {"spline {alpha: 2 points {position: 0} points {position: nan}}", "points[1].position"},
      {"spline {points {position: nan} points {position: 1 width_left: -1}}", "[1].width_left"},
      {"spline {points {position: 0} points {position: 1e308}}", "too large"},
      {"track {" + many + " keys {time_ms: 5 value: 0}}", "keys[300].time_ms"},
      {"track {" + many + " keys {time_ms: 300 value: 0 interp: 77}}", "keys[300].interp: unknown"},
      {"track {wrap: 77" + many + "}", "track.wrap: unknown"},
      {"mover {spline: 'gone' speed: 1 side_offset: 1}", "no asset"},
      {"", "must have one of"},
  };
  for (const auto& c : cases) {
    const auto sliced = EntryOfText("{name: 'a' " + c.body + "}");
    CompileItemByItem(*sliced);
    EXPECT_THAT(BitsOf(*sliced), testing::HasSubstr(c.want));
    EXPECT_EQ(BitsOf(*sliced), BitsOf(*EntryOfText("{name: 'a' " + c.body + "}")));
  }
}

}  // namespace
}  // namespace curvecast
