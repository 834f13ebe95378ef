#include <random>

#include "curvecast/tests/core/world/yard.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

class FindingRoutes : public Yard {
 protected:
  // A bypass leaves the main line at 10, and meets it again at 90, by (50, -30).
  FindingRoutes() {
    PublishAt(0, Rails("y/bypass", {"on {spline: './main' distance: 10}", "position: [50, -30]",
                                    "on {spline: './main' distance: 90}"}));
  }

  // The length of the way, which must be that of the route that is returned.
  Result<double> LengthOf(const std::string& request) {
    const auto found = At(0).FindRoute(Parse<v1::FindRouteRequest>(request));
    if (!found) return Forward(found);
    v1::MeasureRequest measure;
    *measure.mutable_target()->mutable_asset()->mutable_route() = found->route();
    EXPECT_NEAR(Must(At(0).Measure(measure)).length(), found->length(), 1e-6) << request;
    return found->length();
  }
};

TEST_F(FindingRoutes, KeepsToWhatItIsAllowed) {
  const std::string back =
      "start {spline: './main' distance: 95} end {spline: './main' distance: 5} ";
  const std::string in =
      "start {spline: './main' distance: 60} end {spline: './siding' marker: 'buffer'} ";
  const struct {
    std::string request;
    double want;
  } cases[] = {
      {back, 90},
      {in, 50},
      {in + "heading: FORWARD", 110},
      {in + "heading: FORWARD one_way: './main'", 30 + 100 + 30 + 30},
      {in + "max_turn: 1.6", 50},
      {in + "max_turn: 1.5", -1},
      {in + "heading: FORWARD max_turn: 1.6", -1},
      {in + "avoid: './siding'", -1},
      {back + "one_way: 'y'", -1},
      {"start {spline: './main' distance: 10} end {spline: './main' distance: 90} avoid: './main'",
       100},
      {"start {spline: './into' distance: 50} end {spline: './bypass' point: 1}", 10 + 30 + 50},
      {"start {spline: './siding' point: 0} end {spline: './main' marker: 'exit'}", 0},
  };
  for (const auto& c : cases)
    EXPECT_NEAR(LengthOf("prefix: 'y' " + c.request).value_or(-1), c.want, 1e-9) << c.request;
}

TEST_F(FindingRoutes, ItsAnswerStillMeetsAfterTheJunctionHasMoved) {
  v1::MeasureRequest measure;
  *measure.mutable_target()->mutable_asset()->mutable_route() =
      Must(At(0).FindRoute(Parse<v1::FindRouteRequest>(
               "start {spline: 'y/main' point: 0} end {spline: 'y/siding' point: 1}")))
          .route();
  PublishAt(0, MainLine(80));
  EXPECT_NEAR(Must(At(0).Measure(measure)).length(), 130, 1e-9);
}

TEST_F(FindingRoutes, NamesWhatIsWrong) {
  const std::string to = " prefix: 'y' end {spline: './main' point: 0}";
  const auto error = [&](const std::string& text) { return ErrorOf(LengthOf(text + to)).message; };
  EXPECT_THAT(error(""), HasSubstr("start.spline: is required"));
  EXPECT_THAT(error("start {spline: './main' marker: 'x'}"), HasSubstr("start.marker"));
  EXPECT_THAT(error("start {spline: 'z/main' point: 0}"), HasSubstr("under the prefix"));
  EXPECT_THAT(error("start {spline: './main' point: 1} avoid: './sidng'"),
              HasSubstr("avoid: no spline"));
  EXPECT_THAT(error("start {spline: './main' point: 1} max_turn: 45"), HasSubstr("max_turn"));
}

// Rings and straight links between places on earlier splines, against Floyd and Warshall.
TEST_F(FindingRoutes, IsTheShortestOnRandomNetworks) {
  constexpr int kSplines = 10;
  constexpr int kPlaces = 4;
  constexpr int kNodes = kSplines * kPlaces;
  for (int seed = 0; seed < 20; ++seed) {
    std::mt19937_64 random(seed);
    std::vector<std::vector<double>> best(kNodes, std::vector(kNodes, HUGE_VAL));
    std::vector<Vec2> positions;
    std::string puts;
    std::string rules;
    for (int spline = 0; spline < kSplines; ++spline) {
      std::vector<std::string> points;
      for (int node = spline * kPlaces; node < (spline + 1) * kPlaces; ++node) {
        best[node][node] = 0;
        if (spline > 0 && random() % 2 == 0) {
          const auto host = static_cast<int>(random() % (uint64_t{kPlaces} * spline));
          points.push_back(
              fmt::format("on {{spline: './{}' point: {}}}", host / kPlaces, host % kPlaces));
          positions.push_back(positions[host]);
          best[node][host] = best[host][node] = 0;
        } else {
          positions.push_back(
              {static_cast<double>(random() % 1000), static_cast<double>(random() % 1000)});
          points.push_back(
              fmt::format("position: [{}, {}]", positions[node][0], positions[node][1]));
        }
      }
      const bool closed = random() % 3 == 0;
      const bool one_way = random() % 3 == 0;
      for (int i = 0; i < (closed ? kPlaces : kPlaces - 1); ++i) {
        const int from = spline * kPlaces + i;
        const int to = spline * kPlaces + (i + 1) % kPlaces;
        best[from][to] = Length(positions[to] - positions[from]);
        if (!one_way || best[from][to] == 0) best[to][from] = best[from][to];
      }
      if (one_way) rules += fmt::format(" one_way: './{}'", spline);
      puts += Rails(fmt::format("n{}/{}", seed, spline), points, closed ? "closed: true" : "");
    }
    PublishAt(0, puts);
    for (int via = 0; via < kNodes; ++via) {
      for (auto& row : best) {
        for (int to = 0; to < kNodes; ++to) row[to] = std::min(row[to], row[via] + best[via][to]);
      }
    }
    for (int trial = 0; trial < 60; ++trial) {
      const auto from = random() % kNodes;
      const auto to = random() % kNodes;
      const std::string request = fmt::format(
          "prefix: 'n{}' start {{spline: './{}' point: {}}} end {{spline: './{}' point: {}}} {}",
          seed, from / kPlaces, from % kPlaces, to / kPlaces, to % kPlaces, rules);
      for (const char* turns : {"", " max_turn: 3.141592653589793"}) {
        ASSERT_NEAR(LengthOf(request + turns).value_or(-1),
                    best[from][to] < HUGE_VAL ? best[from][to] : -1, 1e-6)
            << request << turns;
      }
    }
  }
}

}  // namespace
}  // namespace curvecast
