#include "curvecast/client/formats/export/plot_map.h"

#include <algorithm>
#include <set>

#include "curvecast/client/formats/export/plot_parts.h"
#include "curvecast/core/bake/ribbon.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/timed_asset.h"

namespace curvecast::plot {
namespace {

Samples SampleAt(const CompiledAsset& asset, const std::vector<double>& at,
                 v1::Axis::Kind axis = v1::Axis::NATURAL) {
  Samples samples;
  samples.set_count(at.size());
  samples.set_dimensions(asset.dimensions());
  asset.Sample({axis == v1::Axis::NATURAL ? asset.natural_axis() : axis, asset.columns()}, at,
               samples);
  return samples;
}

v1::MeasureResponse MeasureOf(const CompiledAsset& asset) {
  v1::MeasureResponse measured;
  asset.Measure({}, measured);
  return measured;
}

// Shows two axes of a path. A path of one dimension is shown against its distance instead.
struct Projection {
  std::array<int, 2> axes;

  [[nodiscard]] Vec2 Of(const Numbers& column, int dimensions, int i) const {
    return {column[i * dimensions + axes[0]], column[i * dimensions + axes[1]]};
  }

  [[nodiscard]] std::vector<Vec2> Positions(const Samples& samples) const {
    std::vector<Vec2> points(samples.count());
    for (int i = 0; i < static_cast<int>(points.size()); ++i) {
      points[i] = samples.dimensions() == 1 ? Vec2{samples.distance(i), samples.value(i)}
                                            : Of(samples.value(), samples.dimensions(), i);
    }
    return points;
  }
};

Result<Projection> Project(const CompiledAsset& path, const PlotOptions& options, Chart& chart) {
  const int dimensions = path.dimensions();
  std::array<int, 4> order = {0, 1, 2, 3};
  const v1::Bounds box = MeasureOf(path).bounds();
  std::stable_sort(order.begin(), order.begin() + dimensions,
                   [&](int a, int b) { return box.max(a) - box.min(a) > box.max(b) - box.min(b); });
  const auto axes =
      options.axes.value_or(std::array{std::min(order[0], order[1]), std::max(order[0], order[1])});
  if (options.axes && std::max(axes[0], axes[1]) >= dimensions) {
    return InvalidArgument("a {}D path has no {} axis", dimensions,
                           kAxisNames.at(std::max(axes[0], axes[1])));
  }
  chart.to_scale = dimensions > 1;
  chart.x_name = dimensions > 1 ? kAxisNames.at(axes[0]) : "distance";
  chart.y_name = dimensions > 1 ? kAxisNames.at(axes[1]) : "value";
  // Seen from above, +Z points down the page. Otherwise the path would be mirrored.
  chart.y_down = options.y_down || axes == std::array{0, 2};
  return Projection{axes};
}

// A tick at each multiple of a round step, of which every fifth has its number.
Chart::Layer Ticks(const CompiledAsset& asset, const Projection& projection, const char* unit) {
  const Extent extent = *asset.ExtentOn(asset.natural_axis());
  const double span = extent.to - extent.from;
  const double step = RoundStep(span, 60);
  Chart::Layer ticks{Shape::kTicks, kInk, fmt::format("every {:g}{}", step, unit)};
  std::vector<double> at;
  for (int i = 0; i * step <= span; ++i) {
    at.push_back(extent.from + i * step);
    ticks.labels.push_back(i % 5 == 0 ? fmt::format("{:.10g}", at.back()) : "");
  }
  const Samples samples = SampleAt(asset, at);
  const std::vector<Vec2> points = projection.Positions(samples);
  for (int i = 0; i < static_cast<int>(points.size()); ++i) {
    const Vec2 way = asset.dimensions() > 1
                         ? projection.Of(samples.direction(), asset.dimensions(), i)
                         : Vec2{1, 0};
    ticks.points.insert(ticks.points.end(),
                        {points[i], points[i] + way * (Length(points[i]) * 1e-3 + step)});
  }
  return ticks;
}

// Out along the left edge of the path's ribbon and back along the right. Empty if it has none.
template <typename T>
Chart::Layer Road(const CompiledAsset& spline, const Projection& projection) {
  Chart::Layer road{Shape::kBand, kGrey, "width"};
  const auto sections = BakeRibbon(*static_cast<const SplineAsset<T>&>(spline).path(),
                                   {.density = RibbonOptions::Count{kLineSamples}});
  if (!sections) return road;
  const auto [across, up] = projection.axes;
  for (const RibbonSection& at : *sections) road.points.push_back({at.left[across], at.left[up]});
  for (auto at = sections->rbegin(); at != sections->rend(); ++at) {
    road.points.push_back({at->right[across], at->right[up]});
  }
  return road;
}

// Samples by `u`, with a whole number of them to a segment, so that no corner is cut.
Samples Trace(const PathAsset& path) {
  const int segments = path.way().ruler().segment_count;
  const int steps =
      segments > 5 * kLineSamples ? 5 * kLineSamples : segments * (kLineSamples / segments + 1);
  std::vector<double> us = Spread(*path.ExtentOn(v1::Axis::U), steps + 1);
  // At the very end, a loop's distance is 0 again.
  if (path.way().closed()) us.back() *= 1 - 1e-12;
  return SampleAt(path, us, v1::Axis::U);
}

// At the very end, a loop is back at its start.
std::vector<double> OnePass(const CompiledAsset& timed, int count) {
  const Extent pass = *timed.ExtentOn(v1::Axis::TIME_MS);
  return Spread({pass.from, pass.to - (pass.to - pass.from) * 1e-9}, count);
}

Chart Strip(const std::string& x_name, const Numbers& xs, const std::string& y_name,
            const Numbers& ys, Colour colour) {
  Chart strip{.x_name = x_name, .y_name = y_name, .layers = {{Shape::kLine, colour}}};
  for (int i = 0; i < xs.size(); ++i) strip.layers[0].points.push_back({xs[i], ys[i]});
  return strip;
}

class MapDrawer {
 public:
  MapDrawer(const Snapshot& assets, const PathAsset& path, Projection projection, Chart& chart)
      : assets_(assets), path_(path), projection_(projection), chart_(chart) {}

  void DrawPath(const Entry& entry) {
    const Samples line = Trace(path_);
    DrawWay(entry.spec(), line, /*is_subject=*/true);
    chart_.layers.push_back(Ticks(path_, projection_, " along"));
    DrawChannels("distance", line.distance(), line);
    const v1::Asset& spec = entry.spec();
    const int count = spec.has_route() ? spec.route().legs_size() : spec.spline().points_size();
    chart_.subtitle = fmt::format(
        "{} {}, {} {}{}, length {:.9g}", path_.way().closed() ? "Closed" : "Open",
        spec.has_route() ? "route" : v1::Spline::Kind_Name(spec.spline().kind()) + " spline", count,
        spec.has_route() ? "leg" : "point", count == 1 ? "" : "s", path_.way().length());
  }

  void DrawMover(const Entry& entry) {
    const CompiledAsset& mover = **entry.Compiled();
    const std::vector<const Entry*> train = TrainOf(entry);
    const v1::Asset& owner = OwnerOfPath(*train.back());
    DrawWay(owner, Trace(path_), /*is_subject=*/false);
    const Samples pass = SampleAt(mover, OnePass(mover, kLineSamples));
    chart_.layers.push_back({Shape::kLine, kBlue, "one pass", projection_.Positions(pass)});
    chart_.layers.push_back(Ticks(mover, projection_, " ms"));
    const Extent extent = *mover.ExtentOn(v1::Axis::TIME_MS);
    if (train.size() > 1) DrawTrain(train, extent.from / 2 + extent.to / 2);
    if (train.back()->spec().mover().has_drive()) DrawSpeed(pass);
    DrawChannels("travelled", pass.travelled(), pass);
    const double behind = entry.spec().mover().follows().behind();
    const std::string what = train.size() == 1
                                 ? "Mover"
                                 : fmt::format("Carriage {:g} {} {},", std::abs(behind),
                                               behind < 0 ? "ahead of" : "behind", train[1]->key());
    chart_.subtitle =
        fmt::format("{} on {}, {:.9g} ms a pass", what,
                    owner.has_mover() ? "its own route" : owner.name(), extent.to - extent.from);
  }

  void DrawDolly(const Entry& entry) {
    const v1::Dolly& spec = entry.spec().dolly();
    const CompiledAsset& dolly = **entry.Compiled();
    const Entry& ride = Named(entry, spec.has_mover() ? spec.mover() : spec.spline());
    DrawWay(spec.has_mover() ? OwnerOfPath(*TrainOf(ride).back()) : ride.spec(), Trace(path_),
            /*is_subject=*/false);
    const std::vector<double> times_ms = OnePass(dolly, kLineSamples);
    const Samples shots = SampleAt(dolly, times_ms);
    const Entry* subject = spec.look_at().empty() ? nullptr : &Named(entry, spec.look_at());
    if (subject != nullptr) {
      chart_.layers.push_back({Shape::kDashes, kGreen, subject->key(),
                               projection_.Positions(SampleAt(**subject->Compiled(), times_ms))});
    }
    chart_.layers.push_back({Shape::kLine, kBlue, "one pass", projection_.Positions(shots)});
    DrawSightLines(entry, subject);
    if (std::ranges::count(shots.fov(), shots.fov(0)) < shots.fov_size())
      chart_.strips.push_back(
          Strip("time (ms)", shots.time_ms(), "fov (radians)", shots.fov(), kBlue));
    const std::string aim = subject != nullptr             ? "at " + subject->key()
                            : spec.look_at_point().empty() ? "along its rail"
                                                           : "at a point";
    chart_.subtitle = fmt::format("Dolly on {}, looking {}", ride.key(), aim);
  }

 private:
  [[nodiscard]] const Entry& Named(const Entry& from, const std::string& reference) const {
    return *assets_.Find(ResolveReference(from.key(), reference));
  }

  // The mover, and then each that it follows.
  [[nodiscard]] std::vector<const Entry*> TrainOf(const Entry& mover) const {
    std::vector<const Entry*> train = {&mover};
    while (train.back()->spec().mover().has_follows())
      train.push_back(&Named(*train.back(), train.back()->spec().mover().follows().mover()));
    return train;
  }

  // A spline, a route, or the mover itself if it has a route of its own.
  [[nodiscard]] const v1::Asset& OwnerOfPath(const Entry& mover) const {
    const v1::Mover& spec = mover.spec().mover();
    return spec.has_route() ? mover.spec() : Named(mover, spec.spline()).spec();
  }

  [[nodiscard]] std::vector<Vec2> At(const std::vector<double>& distances) const {
    return projection_.Positions(SampleAt(path_, distances));
  }

  [[nodiscard]] double DistanceOfPoint(size_t point) const {
    return path_.way().ruler().Of({point});
  }

  // The path, which `owner` spells out. It is grey unless it is what the picture is of.
  void DrawWay(const v1::Asset& owner, const Samples& line, bool is_subject) {
    DrawNeighbours(owner);
    if (path_.dimensions() == 2) chart_.layers.push_back(Road<Vec2>(path_, projection_));
    if (path_.dimensions() == 3) chart_.layers.push_back(Road<Vec3>(path_, projection_));
    const Chart::Layer curve{Shape::kLine, is_subject ? kBlue : kGrey, "path",
                             projection_.Positions(line)};
    if (owner.has_spline()) {
      DrawPoints(owner.spline(), curve);
    } else {
      if (!is_subject) chart_.layers.push_back(curve);
      DrawLegs(owner.name(), owner.has_route() ? owner.route() : owner.mover().route(), line,
               is_subject);
    }
    DrawPlaces(owner);
  }

  // The splines that it is made of, or that it meets.
  void DrawNeighbours(const v1::Asset& owner) {
    constexpr size_t kMostNeighbours = 50;
    size_t count = 0;
    for (const EntryPtr& part : assets_.PartsOf(owner)) {
      const PathAsset* const other = (*part->Compiled())->as_path();
      if (other == nullptr || path_.dimensions() == 1 || ++count > kMostNeighbours) continue;
      chart_.layers.push_back({.shape = Shape::kDashes,
                               .colour = kGrey,
                               .name = count == 1 ? "other splines" : "",
                               .points = projection_.Positions(Trace(*other)),
                               .is_backdrop = true});
    }
  }

  void DrawPoints(const v1::Spline& spec, const Chart::Layer& curve) {
    Chart::Layer points{Shape::kDots, kOrange, "control points"};
    for (int i = 0; spec.points_size() <= kMostDots && i < spec.points_size(); ++i) {
      const Numbers& position = spec.points(i).position();
      points.points.push_back(spec.points(i).has_on() ? At({DistanceOfPoint(i)})[0]
                              : path_.dimensions() == 1
                                  ? Vec2{DistanceOfPoint(i), position[0]}
                                  : projection_.Of(position, path_.dimensions(), 0));
      if (spec.points_size() <= 40) points.labels.push_back(std::to_string(i));
    }
    const auto kind = spec.kind();
    if (kind != v1::Spline::CATMULL_ROM && kind != v1::Spline::LINEAR &&
        kind != v1::Spline::HERMITE) {
      Chart::Layer& hull =
          chart_.layers.emplace_back(Chart::Layer{Shape::kDashes, kGrey, "", points.points});
      if (spec.closed() && !hull.points.empty()) hull.points.push_back(points.points[0]);
    }
    // Many points go behind the line, where they do not hide it.
    const bool crowded = points.points.size() > 200;
    chart_.layers.insert(chart_.layers.end(), {crowded ? points : curve, crowded ? curve : points});
  }

  // `line` is the route's Trace.
  void DrawLegs(const std::string& owner, const v1::Route& route, const Samples& line,
                bool in_colour) {
    constexpr int kMostNamedLegs = 24;
    constexpr int kLegColours = 4;
    Chart::Layer starts{Shape::kDots, kOrange, "where legs begin"};
    const std::vector<Vec2> traced = projection_.Positions(line);
    for (int i = 0; i < route.legs_size(); ++i) {
      const double from = DistanceOfPoint(i);
      const double to = i + 1 < route.legs_size() ? DistanceOfPoint(i + 1) : path_.way().length();
      const std::vector<Vec2> ends = At({from, std::max(from, to * (1 - 1e-12))});
      if (route.legs_size() <= kMostDots) starts.points.push_back(ends[0]);
      if (route.legs_size() <= 40) starts.labels.push_back(std::to_string(i));
      if (!in_colour) continue;
      Chart::Layer& leg = chart_.layers.emplace_back(Chart::Layer{Shape::kLine, i % kLegColours});
      const auto after = [&](double distance) {
        return traced.begin() +
               (std::ranges::lower_bound(line.distance(), distance) - line.distance().begin());
      };
      leg.points = {ends[0]};
      leg.points.insert(leg.points.end(), after(from), after(to));
      leg.points.push_back(ends[1]);
      if (route.legs_size() > kMostNamedLegs) continue;
      leg.name = fmt::format("{}: {}{}", i, ResolveReference(owner, route.legs(i).spline()),
                             route.legs(i).reverse() ? ", reversed" : "");
    }
    chart_.layers.push_back(starts);
  }

  void DrawPlaces(const v1::Asset& owner) {
    Chart::Layer junctions{Shape::kPins, kGreen, "junctions", At(path_.Junctions())};
    for (const v1::SplinePoint& point : owner.spline().points()) {
      if (point.has_on())
        junctions.labels.push_back("on " + ResolveReference(owner.name(), point.on().spline()));
    }
    Chart::Layer markers{Shape::kPins, kPurple, "markers"};
    std::vector<double> distances;
    for (const PathMark& marker : path_.markers()) {
      distances.push_back(marker.distance);
      markers.labels.push_back(marker.name);
    }
    markers.points = At(distances);
    for (const Chart::Layer& layer : {markers, junctions}) {
      if (layer.points.size() <= kMostDots) chart_.layers.push_back(layer);
    }
  }

  void DrawChannels(const char* x_name, const Numbers& xs, const Samples& samples) {
    for (const v1::Channel& channel : samples.channels())
      chart_.strips.push_back(Strip(x_name, xs, channel.name(), channel.values(), kGreen));
  }

  void DrawSpeed(const Samples& pass) {
    const int dimensions = path_.dimensions();
    Numbers speeds;
    for (int i = 0; i < pass.velocity_size(); i += dimensions) {
      Vec4 velocity{};
      std::copy_n(&pass.velocity()[i], dimensions, velocity.at.begin());
      speeds.Add(Length(velocity));
    }
    chart_.strips.push_back(Strip("travelled", pass.travelled(), "speed", speeds, kBlue));
  }

  void DrawTrain(const std::vector<const Entry*>& train, double time_ms) {
    Chart::Layer cars{Shape::kDots, kInk, fmt::format("the train at {:.0f} ms", time_ms)};
    for (const Entry* car : train) {
      cars.points.push_back(projection_.Positions(SampleAt(**car->Compiled(), {time_ms}))[0]);
      cars.labels.push_back(car->key());
    }
    chart_.layers.push_back(cars);
  }

  // At even times. Each reaches as far as what the dolly looks at, which may be null.
  void DrawSightLines(const Entry& entry, const Entry* subject) {
    const CompiledAsset& dolly = **entry.Compiled();
    const Extent pass = *dolly.ExtentOn(v1::Axis::TIME_MS);
    const double step = RoundStep(pass.to - pass.from, 24);
    Chart::Layer places{Shape::kDots, kInk,
                        pass.to > pass.from ? fmt::format("every {:g} ms", step) : "camera"};
    for (int i = 0; i == 0 || i * step < pass.to - pass.from; ++i) {
      const double time_ms = pass.from + i * step;
      const Samples shot = SampleAt(dolly, {time_ms});
      const Numbers target = subject != nullptr ? SampleAt(**subject->Compiled(), {time_ms}).value()
                                                : entry.spec().dolly().look_at_point();
      const double reach = target.empty()
                               ? path_.way().length() / 20
                               : Length(*ToPoint<Vec3>(target) - *ToPoint<Vec3>(shot.value()));
      const Vec2 eye = projection_.Of(shot.value(), 3, 0);
      chart_.layers.push_back({Shape::kDashes,
                               kOrange,
                               i == 0 ? "lines of sight" : "",
                               {eye, eye + projection_.Of(shot.direction(), 3, 0) * reach}});
      places.points.push_back(eye);
      if (pass.to > pass.from) places.labels.push_back(fmt::format("{:.10g}", time_ms));
    }
    chart_.layers.push_back(places);
  }

  const Snapshot& assets_;
  const PathAsset& path_;
  Projection projection_;
  Chart& chart_;
};

}  // namespace

Result<> DrawMap(const Snapshot& assets, const Entry& entry, const PlotOptions& options,
                 Chart& chart) {
  const CompiledAsset& asset = **entry.Compiled();
  const PathAsset& path = asset.as_path() != nullptr ? *asset.as_path() : *asset.timed()->path();
  const auto projection = Project(path, options, chart);
  if (!projection) return Forward(projection);
  MapDrawer drawer(assets, path, *projection, chart);
  if (entry.spec().has_mover()) {
    drawer.DrawMover(entry);
  } else if (entry.spec().has_dolly()) {
    drawer.DrawDolly(entry);
  } else {
    drawer.DrawPath(entry);
  }
  return {};
}

}  // namespace curvecast::plot
