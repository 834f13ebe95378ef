#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "curvecast/client/formats/import.h"
#include "curvecast/client/formats/import/outline.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

Result<Imported> Svg(std::string_view body, const ImportOptions& options = {}) {
  return ImportBytes(fmt::format("<svg width='9cm' viewBox='0 0 200 100'>\n{}</svg>", body),
                     "art.svg", options);
}

Result<Imported> Phaser(std::string_view curves, const ImportOptions& options = {}) {
  return ImportBytes(
      fmt::format(R"({{"type": "Path", "x": 7, "y": 7, "autoClose": true, "curves": [{}]}})",
                  curves),
      "lane.json", options);
}

Vec2 PointOfSpline(const v1::Spline& spline, int index) {
  const v1::SplinePoint& point = spline.points(index % spline.points_size());
  return {point.position(0), point.position(1)};
}

// Each spline as its kind's letter, its points and "z" if it is closed; or the error.
std::string Drawn(const Result<Imported>& imported) {
  if (!imported) return imported.error().message;
  std::string text;
  for (const v1::Asset& asset : imported->assets) {
    text += v1::Spline::Kind_Name(asset.spline().kind())[0];
    for (const v1::SplinePoint& point : asset.spline().points()) {
      text += fmt::format(" {:.9g},{:.9g}", point.position(0), point.position(1));
    }
    text += asset.spline().closed() ? " z|" : "|";
  }
  return text;
}

std::vector<std::string> Names(const Result<Imported>& imported) {
  std::vector<std::string> names;
  for (const v1::Asset& asset : imported.value().assets) names.push_back(asset.name());
  return names;
}

// Points along the only spline, which is CUBIC, at 64 even steps of each segment.
std::vector<Vec2> Trace(const Result<Imported>& imported) {
  EXPECT_EQ(imported.value().assets.size(), 1);
  const v1::Spline& spline = imported.value().assets.at(0).spline();
  std::vector<Vec2> trace{PointOfSpline(spline, 0)};
  for (int first = 0; first + 2 < spline.points_size(); first += 3) {
    const auto at = [&](int i) { return PointOfSpline(spline, first + i); };
    for (int step = 1; step <= 64; ++step) {
      const double t = step / 64.0;
      const double s = 1 - t;
      trace.push_back(at(0) * (s * s * s) + at(1) * (3 * s * s * t) + at(2) * (3 * s * t * t) +
                      at(3) * (t * t * t));
    }
  }
  return trace;
}

double LengthOf(const std::vector<Vec2>& trace) {
  double length = 0;
  for (size_t i = 1; i < trace.size(); ++i) length += Length(trace[i] - trace[i - 1]);
  return length;
}

Vec2 MiddleOf(const std::vector<Vec2>& trace) { return trace[trace.size() / 2]; }

TEST(Svg, FollowsEveryPathCommand) {
  const struct {
    const char *promise, *data, *want;
  } cases[] = {
      {"pairs after a move are lines", "m1 1 2 0 0 2", "L 1,1 3,1 3,3|"},
      {"numbers need no separator", "M0.6.5-1-2e1+3.E0,4", "L 0.6,0.5 -1,-20 3,4|"},
      {"level and upright lines", "M1 2H5v3h-1V0", "L 1,2 5,2 5,5 4,5 4,0|"},
      {"a close returns to the start", "M1 1h2v2zl5 0m1 1h1",
       "L 1,1 3,1 3,3 z|L 1,1 6,1|L 7,2 8,2|"},
      {"rounding makes no closing line", "m0 0h.1l.2 1-.3-1z", "L 0,0 0.1,0 0.3,1 z|"},
      {"S mirrors after C", "M0 0c1 0 2 1 3 3s2 0 3 0", "C 0,0 1,0 2,1 3,3 4,5 5,3 6,3|"},
      {"S does not mirror after Q", "M0 0Q3 3 6 0S7 1 8 0", "C 0,0 2,2 4,2 6,0 6,0 7,1 8,0|"},
      {"T mirrors after Q", "M0 0q3 3 6 0t6 0", "C 0,0 2,2 4,2 6,0 8,-2 10,-2 12,0|"},
      {"T does not mirror after L", "M0 0L3 0T6 0", "C 0,0 1,0 2,0 3,0 3,0 4,0 6,0|"},
      {"a zero radius is a line", "M0 0A0 5 0 1 1 4 0", "L 0,0 4,0|"},
      {"an arc to its start is nothing", "M0 0h1a5 5 0 110 0", "L 0,0 1,0|"},
      {"a lone point is no spline", "M1 1M2 2zM3 3h0", ""},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Drawn(Svg(fmt::format("<path d='{}'/>", c.data))), c.want) << c.promise;
  }
}

TEST(Svg, ArcsStayOnTheirEllipse) {
  std::mt19937 random(7);
  const auto between = [&](double low, double high) {
    return std::uniform_real_distribution(low, high)(random);
  };
  for (int round = 0; round < 100; ++round) {
    const Vec2 radii{between(1, 50), between(1, 50)};
    const double turn = between(-7, 7);
    const double start = between(-7, 7);
    const double sweep = between(-6.2, 6.2);
    const Vec2 major{std::cos(turn), std::sin(turn)};
    const Vec2 minor{-major[1], major[0]};
    const auto at = [&](double angle) {
      return major * (radii[0] * std::cos(angle)) + minor * (radii[1] * std::sin(angle));
    };
    const std::vector<Vec2> trace = Trace(
        Svg(fmt::format("<path d='M{} {}A{} {} {} {:d}{:d}{} {}'/>", at(start)[0], at(start)[1],
                        -radii[0], radii[1], turn * 180 / kPi, std::abs(sweep) > kPi, sweep > 0,
                        at(start + sweep)[0], at(start + sweep)[1])));
    EXPECT_LT(Length(MiddleOf(trace) - at(start + sweep / 2)), 1e-7) << round;
    EXPECT_EQ(trace.back(), at(start + sweep));
    for (const Vec2& point : trace) {
      const double radius = std::hypot(Dot(point, major) / radii[0], Dot(point, minor) / radii[1]);
      ASSERT_NEAR(radius, 1, Outline::kArcTolerance) << round;
    }
  }
}

TEST(Svg, RoundShapesHaveTheirLengthAndStart) {
  const struct {
    const char* shape;
    double length;
    Vec2 start, middle;
  } cases[] = {
      {"<path d='M0 0a1 1 0 0110 0'/>", 5 * kPi, {0, 0}, {5, -5}},
      {"<circle cx='1' cy='2' r='3pt'/>", 8 * kPi, {5, 2}, {-3, 2}},
      {"<ellipse ry='2' transform='rotate(90)'/>", 4 * kPi, {0, 2}, {0, -2}},
      {"<rect width='10' height='6' rx='2'/>", 16 + 4 * kPi, {2, 0}, {8, 6}},
      {"<rect width='4' height='4' ry='9'/>", 4 * kPi, {2, 0}, {2, 4}},
  };
  for (const auto& c : cases) {
    const std::vector<Vec2> trace = Trace(Svg(c.shape));
    EXPECT_NEAR(LengthOf(trace), c.length, 1e-4) << c.shape;
    EXPECT_LT(Length(trace.front() - c.start), 1e-12) << c.shape;
    EXPECT_LT(Length(MiddleOf(trace) - c.middle), 1e-12) << c.shape;
  }
}

TEST(Svg, PlacesShapesInTheRootsUserUnits) {
  const struct {
    const char *body, *want;
  } cases[] = {
      {"<rect x='1' width='50%' height='1in'/>", "L 1,0 101,0 101,96 1,96 z|"},
      {"<polygon points='0,0 4,0 4,3 0,0'/><polyline points='1 1,2 2'/>",
       "L 0,0 4,0 4,3 z|L 1,1 2,2|"},
      {"<g transform='translate(10)scale(2)'><line x2='1' transform='rotate(90,1,0)'/></g>",
       "L 12,-2 12,0|"},
      {"<line x1='1' y2='1' transform='matrix(1 2 3 4 5 6)'/>", "L 6,8 8,10|"},
      {"<line x1='1' y2='1' transform='skewX(45), skewY(45)'/>", "L 2,1 1,1|"},
      {"<line x2='1' transform='scale(9)' style='transform: rotate(.5turn); "
       "transform-origin: center'/>",
       "L 200,100 199,100|"},
      {"<g display='none' transform=''><a><line x2='1'/></a></g>", "L 0,0 1,0|"},
      {"<use xlink:href='#a' x='1' transform='scale(2)'/><defs><line id='a' x2='1'/></defs>",
       "L 2,0 4,0|"},
      {"<symbol id='s' viewBox='1 1 2 2'><line x1='1' y1='1' x2='3' y2='3'/></symbol>"
       "<use href='#s' y='5' width='30' height='10'/>",
       "L 10,5 20,15|"},
      {"<svg x='1' width='4' height='2' viewBox='0 0 1 1' preserveAspectRatio='xMinYMax slice'>"
       "<line x2='100%' y2='1'/></svg>",
       "L 1,-2 5,2|"},
      {"<line x1='null' x2='1' transform='scale(2)' style='transform:none'/>", "L 0,0 1,0|"},
      {"<defs><path id='p' d='M0 0h2'/></defs><animateMotion><mpath href='#p'/></animateMotion>",
       "L 0,0 2,0|"},
      {"<switch><foreignObject/><line x2='1'/><line x2='2'/></switch>", "L 0,0 1,0|"},
  };
  for (const auto& c : cases) EXPECT_EQ(Drawn(Svg(c.body)), c.want) << c.body;
  EXPECT_EQ(Drawn(ImportBytes("<s:svg><s:line x2='1'/><x:line x2='2'/></s:svg>", "a.xml", {})),
            "L 0,0 1,0|");
  EXPECT_EQ(Drawn(Svg("<path d='M0 0h1v1'/>", {.closed = true})), "L 0,0 1,0 1,1 z|");
}

TEST(Svg, AppliesStylesByTheCascade) {
  const struct {
    const char *sheet, *own, *want;
  } cases[] = {
      {"", "scale: 2 3; rotate: 90deg; translate: 10px 5%; transform: translateY(1px)",
       "L 7,7 7,11|"},
      {".b { transform: scale(2) } g > path.a { TRANSFORM: scale(3) } path { transform: none }", "",
       "L 3,0 9,0|"},
      {"#p { scale: 2 } .a { scale: 3 !important }", "scale: 4", "L 3,0 9,0|"},
      {"#p { scale: 2 } /* #p { scale: 3 } */ #p:hover { scale: 5 }", "", "L 2,0 6,0|"},
      {"<![CDATA[svg [id^='p']:first-child, x { d: path('M0 0V7') }]]>", "", "L 0,0 0,7|"},
      {"svg > path, g + path, .c, g:nth-child(1) * { scale: 2 }", "", "L 1,0 3,0|"},
      {":root { --far: 8px } g { translate: var(--far) var(--none, 1px) }", "", "L 9,1 11,1|"},
      {"", "transform-box: fill-box; transform-origin: center; rotate: 90deg", "L 2,-1 2,1|"},
      {"g { transform-box: fill-box; translate: 100% }", "scale: 2", "L 6,0 10,0|"},
  };
  for (const auto& c : cases) {
    EXPECT_EQ(Drawn(Svg(fmt::format(
                  "<style>{}</style><g><path id='p' class='a b' d='M1 0H3' style='{}'/></g>",
                  c.sheet, c.own))),
              c.want)
        << c.sheet << c.own;
  }
  EXPECT_EQ(Drawn(Svg("<rect width='9' style='x:1px; width:2px; height:3px'/>")),
            "L 1,0 3,0 3,3 1,3 z|");
  // The curve's top is at 3/4 of its handles' height.
  EXPECT_EQ(
      Drawn(Svg("<path d='M0 0C0 4 1 4 1 0' style='transform-box:fill-box;translate:0 100%'/>")),
      "C 0,3 0,7 1,7 1,3|");
  for (const char* sheet : {"@media print { line { scale: 2 } }", "line:not(.a) { scale: 2 }"}) {
    EXPECT_THAT(Svg(fmt::format("<style>{}</style><line x2='1'/>", sheet)).value().notes,
                ElementsAre(HasSubstr("are not applied")));
  }
}

TEST(Svg, ClosesARoundingGapWithoutACorner) {
  constexpr const char* kLoop = "C 0,0 0,-30 90,0 90,90 40,90 0,30 z|";
  for (const char* end : {"z", "L0 0z", "l-.01.01z"}) {
    EXPECT_EQ(Drawn(Svg(fmt::format(
                  "<path d='M0 0c0-30 90 0 90 90c-50 0-89.99-60.01-89.99-90.01{}'/>", end))),
              kLoop);
  }
  EXPECT_EQ(Drawn(Svg("<polygon points='0 0 90 0 0 90 .01 -.01'/>")), "L 0,0 90,0 0,90 z|");
  EXPECT_EQ(Drawn(Svg("<path d='M0 0h900v900L0 1z'/>")), "L 0,0 900,0 900,900 0,1 z|");
  EXPECT_EQ(Drawn(Svg("<path d='M0 0h9v9L0 .1z'/>")), "L 0,0 9,0 9,9 0,0.1 z|");
}

TEST(Svg, SkipsABadShapeAndKeepsTheOthersNames) {
  const Result<Imported> imported =
      Svg("<path d='M0 0h1L'/><g transform='spin(1)'><line x2='1'/></g>\n<path d='M0 0h2'/>");
  EXPECT_THAT(Names(imported), ElementsAre("art/path-2"));
  EXPECT_THAT(imported->notes, ElementsAre(HasSubstr("line 2: <path>: d: character 8"),
                                           HasSubstr("line 2: <g>: transform")));
}

TEST(Svg, NamesComeFromIdsAndCountWithinAGroup) {
  EXPECT_THAT(Names(Svg("<line x2='1'/><path id='road' d='M0 0h1M0 1h1'/>"
                        "<g id='tree'><line x2='1'/><line id='top' x2='1'/></g><line x2='1'/>"
                        "<use id='oak' href='#tree'/><use href='#top'/>")),
              ElementsAre("art/line-1", "art/road", "art/road.2", "art/tree/line-1", "art/top",
                          "art/line-2", "art/oak/line-1", "art/oak/top", "art/use-1"));
}

TEST(Svg, ReportsWhatItSkips) {
  const Result<Imported> imported =
      Svg("<clipPath><circle id='c' r='1'/><circle r='2'/></clipPath>\n<text>A</text>\n"
          "<use href='other.svg#a'/>\n<rect/><line x2='1'/>\n<g>&wheel;</g>");
  EXPECT_EQ(Drawn(imported), "L 0,0 1,0|");
  EXPECT_THAT(imported.value().notes,
              UnorderedElementsAre(
                  testing::ContainsRegex("line 2: <circle id=\"c\">: .*not drawn.*and 1 more"),
                  HasSubstr("line 3: <text>: skipped"), HasSubstr("line 4: <use>: skipped"),
                  HasSubstr("line 5: <rect>: skipped"), HasSubstr("line 6: <g>: skipped an XML")));
}

TEST(Svg, RefusesBadDataWithItsPosition) {
  const struct {
    const char *body, *want;
  } cases[] = {
      {"<path id='p' d='M0 0L1 NaN'/>",
       R"(line 2: <path id="p">: d: character 8: expected a finite number, got "NaN")"},
      {"<path d='M0 0C1 1 2 2'/>", "character 13: expected a finite number, got the end"},
      {"<path d='L1 1'/>", "character 1: expected M or m"},
      {"<path d='M0 0h1z 1'/>", "character 9: expected a path command"},
      {"<path d='M0 0a1 1 0 2 0 1 1'/>", "character 12: expected an arc flag"},
      {"<polygon points='1 2 3'/>", "points: character 6"},
      {"<g transform='scale(1) spin(2)'/>", "transform: character 10: expected a 2D transform"},
      {"<circle r='2miles'/>", "r: character 2: expected a known unit"},
      {"<line x2='1e300' transform='scale(1e300)'/>", "<line>: its coordinates overflow"},
      {"<g id='a'><use href='#b'/></g><use id='b' href='#a'/>", "in a cycle"},
  };
  for (const auto& c : cases) EXPECT_THAT(Drawn(Svg(c.body)), HasSubstr(c.want));
}

TEST(Svg, BoundsCopies) {
  std::string doubling = "<g id='n0'/>";
  for (int i = 0; i < 60; ++i) {
    doubling += fmt::format("<g id='n{}'><use href='#n{}'/><use href='#n{}'/></g>", i + 1, i, i);
  }
  EXPECT_THAT(Drawn(Svg(doubling)), HasSubstr("more than 1000000 elements and points"));
  std::string chain;
  for (int i = 0; i < 400; ++i) chain += fmt::format("<use id='n{}' href='#n{}'/>", i, i + 1);
  EXPECT_THAT(Drawn(Svg(chain)), HasSubstr("nest more than 300 deep"));
}

TEST(Phaser, JoinsCurvesThatTouch) {
  const std::string line = R"({"type": "LineCurve", "points": [0, 0, 3, 0]},)";
  const struct {
    const char *next, *want;
  } cases[] = {
      {R"({"type": "LineCurve", "points": [3, 0, 3, 4]})", "L 0,0 3,0 3,4|"},
      {R"({"type": "LineCurve", "points": ["3", "0", "3.5", "4"]})", "L 0,0 3,0 3.5,4|"},
      {R"({"type": "MoveTo", "points": [4, 0]}, {"type": "LineCurve", "points": [4, 0, 5, 0]})",
       "L 0,0 3,0|L 4,0 5,0|"},
      {R"({"type": "QuadraticBezierCurve", "points": [3, 0, 3, 3, 0, 0]})",
       "C 0,0 1,0 2,0 3,0 3,2 2,2 z|"},
      {R"({"type": "CubicBezierCurve", "points": [3, 0, 4, 1, 5, 2, 6, 7]})",
       "C 0,0 1,0 2,0 3,0 4,1 5,2 6,7|"},
      {R"({"type": "SplineCurve", "points": [3, 0, 9, 6, 15, 0]})",
       "C 0,0 1,0 2,0 3,0 4,1 7,6 9,6 11,6 14,1 15,0|"},
      {R"({"type": "EllipseCurve", "xRadius": 3, "startAngle": 9, "endAngle": 9})", "L 0,0 3,0|"},
      {R"({"type": "LineCurve", "points": [3, 0]})",
       "lane.json: curves[1].points: must be 2 x, y pairs, got 1"},
      {R"({"type": "SplineCurve", "points": [3, 0, 1, null]})",
       "lane.json: curves[1].points[3]: must be a number or a point, got null"},
      {R"({"type": "EllipseCurve", "x": "one"})",
       "lane.json: curves[1].x: must be a number, got string"},
  };
  for (const auto& c : cases) EXPECT_EQ(Drawn(Phaser(line + c.next)), c.want);

  const Result<Imported> split = Phaser(line + line + R"({"type": "Spiral"})");
  EXPECT_THAT(Names(split), ElementsAre("lane", "lane/2"));
  EXPECT_THAT(split.value().notes, ElementsAre(HasSubstr("curves[2]: skipped the unknown type"),
                                               HasSubstr("2 splines"), HasSubstr("autoClose")));
  EXPECT_EQ(Drawn(Phaser(line + cases[0].next, {.closed = true})), "L 0,0 3,0 3,4 z|");
}

TEST(Phaser, ReadsACurveThatWasSavedOnItsOwn) {
  EXPECT_EQ(Drawn(ImportBytes(R"({"type": "LineCurve", "points": [1, 2, 3, 4]})", "a.json", {})),
            "L 1,2 3,4|");
}

TEST(Phaser, EllipsesSweepAsPhaserDoes) {
  const struct {
    double start, end;
    bool clockwise;
    double sweep;
  } cases[] = {{0, 90, false, 90},    {0, 90, true, -270},  {270, 30, false, 120},
               {10, 370, true, -360}, {360, 0, false, 360}, {0, 360.00000000000006, false, 360},
               {0, 450, false, 90}};
  for (const auto& c : cases) {
    const std::vector<Vec2> trace = Trace(Phaser(fmt::format(
        R"({{"type": "EllipseCurve", "x": 1, "y": 2, "xRadius": 4, "yRadius": 3, "rotation": 90,
             "startAngle": {}, "endAngle": {}, "clockwise": {}}})",
        c.start, c.end, c.clockwise)));
    for (const double share : {0.0, 0.25, 1.0}) {
      const double angle = (c.start + c.sweep * share) * kPi / 180;
      const Vec2 want{1 - 3 * std::sin(angle), 2 + 4 * std::cos(angle)};
      const auto index = static_cast<size_t>(static_cast<double>(trace.size() - 1) * share);
      EXPECT_LT(Length(trace[index] - want), 1e-9) << c.sweep;
    }
  }
}

}  // namespace
}  // namespace curvecast
