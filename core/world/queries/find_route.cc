#include "curvecast/core/world/queries/find_route.h"

#include "curvecast/core/math/elementary.h"
#include "curvecast/core/world/assets/places.h"
#include "curvecast/core/world/queries/spline_graph.h"

namespace curvecast {
namespace {

using internal::Network;

// A place of the request, on a spline of the graph.
struct Terminus {
  Network::Spot spot;
  Vec4 position;
  // As it is to stand in a leg.
  v1::Place place;
  // Whether the spline runs against the route that was named.
  bool reversed;
};

class RouteFinder {
 public:
  RouteFinder(const Snapshot& snapshot, const SplineGraph& graph,
              const v1::FindRouteRequest& request)
      : snapshot_(snapshot), graph_(graph), request_(request) {}

  Result<> Find(v1::FindRouteResponse& response) {
    const auto start = Locate("start", request_.start());
    if (!start) return Forward(start);
    const auto end = Locate("end", request_.end());
    if (!end) return Forward(end);
    if (auto ok = Restrict("one_way", request_.one_way(), Network::Use::kForwardOnly); !ok)
      return ok;
    if (auto ok = Restrict("avoid", request_.avoid(), Network::Use::kAvoided); !ok) return ok;
    Network::Request search{start->spot,
                            end->spot,
                            end->position,
                            request_.heading() != v1::FindRouteRequest::REVERSE,
                            request_.heading() != v1::FindRouteRequest::FORWARD,
                            uses_};
    if (start->reversed) std::swap(search.may_start_forward, search.may_start_in_reverse);
    if (request_.has_max_turn()) search.least_cosine = Cos(request_.max_turn());
    const std::vector<Network::Step> steps = Merged(graph_.network().Find(search));
    if (steps.empty()) {
      return Fail(ErrorCode::kNotFound, "no way from {} to {} through the junctions under {}{}",
                  Quoted(request_.start().spline()), Quoted(request_.end().spline()),
                  Quoted(request_.prefix()), IsRestricted() ? ", within the limits given" : "");
    }
    for (const Network::Step& step : steps) {
      response.set_length(response.length() + step.length);
      WriteLeg(step, *start, *end, *response.mutable_route()->add_legs());
    }
    return {};
  }

 private:
  [[nodiscard]] bool IsRestricted() const {
    return !uses_.empty() || request_.has_max_turn() ||
           request_.heading() != v1::FindRouteRequest::EITHER;
  }

  [[nodiscard]] std::string FullName(const std::string& name) const {
    return name.starts_with("./") ? JoinName(request_.prefix(), name.substr(2)) : name;
  }

  Result<Terminus> Locate(const char* field, const v1::Place& place) const {
    if (place.spline().empty()) return InvalidArgument("{}.spline: is required", field);
    const std::string name = FullName(place.spline());
    const auto outside = [&] {
      return InvalidArgument("{}.spline: {} is not on a spline under the prefix {}", field,
                             Quoted(name), Quoted(request_.prefix()));
    };
    // This comes first, so that a token learns nothing of what lies beyond its prefix.
    if (!IsUnder(name, request_.prefix())) return outside();
    const auto entry = snapshot_.Get(name);
    if (!entry) return Forward(entry, field);
    if (auto ok = (*entry)->Usable(); !ok) return Forward(ok, field);
    const CompiledAsset& asset = **(*entry)->Compiled();
    const PathAsset* path = asset.as_path();
    if (path == nullptr)
      return InvalidArgument("{}.spline: {} is a {}, not a spline", field, Quoted(name),
                             asset.kind());
    const auto distance = DistanceOfPlace(*path, place);
    if (!distance) return InvalidArgument("{}{}", field, distance.error().message);
    const auto spot = graph_.SpotOn(*path, *distance);
    if (!spot) return outside();
    const internal::Way& way = path->way();
    Terminus terminus{*spot, path->PoseAt(*distance).position, place,
                      way.stretches()[way.StretchAt(*distance)].reverse};
    if (way.is_route() || place.has_distance()) terminus.place.set_distance(spot->distance);
    return terminus;
  }

  Result<> Restrict(const char* field, const google::protobuf::RepeatedPtrField<std::string>& names,
                    Network::Use use) {
    const auto splines = graph_.splines();
    for (const std::string& given : names) {
      uses_.resize(splines.size(), Network::Use::kBothWays);
      const std::string name(FolderOf(FullName(given)));
      bool any = false;
      for (auto at = std::ranges::lower_bound(splines, name, {}, &Entry::key);
           at != splines.end() && (*at)->key().starts_with(name); ++at) {
        internal::Spend(1);
        if (!IsUnder((*at)->key(), name)) continue;
        uses_[at - splines.begin()] = use;
        any = true;
      }
      // A misspelt name must not open a line that was meant to be shut.
      if (any) continue;
      return Fail(ErrorCode::kNotFound, "{}: no spline {} under the prefix {}", field, Quoted(name),
                  Quoted(request_.prefix()));
    }
    return {};
  }

  // One step for each run along a spline, and none without length unless that is all there is.
  static std::vector<Network::Step> Merged(const std::vector<Network::Step>& steps) {
    std::vector<Network::Step> merged;
    for (const Network::Step& step : steps) {
      Network::Step* last = merged.empty() ? nullptr : &merged.back();
      if (last != nullptr && last->spline == step.spline && last->reverse == step.reverse &&
          last->to == step.from) {
        last->to = step.to;
        last->length += step.length;
      } else {
        merged.push_back(step);
      }
    }
    std::erase_if(merged, [](const Network::Step& step) { return step.length == 0; });
    if (merged.empty() && !steps.empty()) merged.push_back(steps[0]);
    return merged;
  }

  void WriteLeg(const Network::Step& step, const Terminus& start, const Terminus& end,
                v1::Leg& leg) const {
    const auto place_of = [&](uint32_t halt) {
      return halt == Network::kStart ? start.place
             : halt == Network::kEnd ? end.place
                                     : graph_.PlaceOfHalt(halt);
    };
    const Entry& spline = *graph_.splines()[step.spline];
    leg.set_spline(spline.key());
    if (step.length == 0) {
      leg.set_from_distance(start.spot.distance);
      leg.set_to_distance(start.spot.distance);
      return;
    }
    leg.set_reverse(step.reverse);
    const v1::Place from = place_of(step.reverse ? step.to : step.from);
    const v1::Place to = place_of(step.reverse ? step.from : step.to);
    if (from.has_point()) leg.set_from_point(from.point());
    leg.set_from_marker(from.marker());
    leg.set_from_distance(from.distance());
    const internal::Way& way = (*spline.Compiled())->as_path()->way();
    if (way.closed() && step.length >= way.length() * (1 - 1e-9)) return;
    if (to.has_point()) leg.set_to_point(to.point());
    leg.set_to_marker(to.marker());
    if (to.has_distance()) leg.set_to_distance(to.distance());
  }

  const Snapshot& snapshot_;
  const SplineGraph& graph_;
  const v1::FindRouteRequest& request_;
  std::vector<Network::Use> uses_;
};

}  // namespace

Result<v1::FindRouteResponse> FindRoute(const History& history, const v1::FindRouteRequest& request,
                                        RosterCache* cache) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  if (!(request.max_turn() >= 0 && request.max_turn() <= kPi))
    return InvalidArgument("max_turn: must be radians from 0 to pi, got {}", request.max_turn());
  if (!v1::FindRouteRequest::Heading_IsValid(request.heading()))
    return InvalidArgument("heading: unknown value {}", static_cast<int>(request.heading()));
  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);

  const std::string_view prefix = FolderOf(request.prefix());
  auto graph = cache != nullptr ? cache->SplineGraphSlot(prefix).Load() : nullptr;
  if (!graph || !graph->IsFor(*snapshot, prefix)) {
    // The splines are stored ones, however small the request.
    const internal::Accounted accounted(true);
    graph = std::make_shared<SplineGraph>(*snapshot, prefix);
    if (cache != nullptr) cache->SplineGraphSlot(prefix).Store(graph);
  }
  v1::FindRouteResponse response;
  *response.mutable_stamp() = history.StampFor(**snapshot, request.moment());
  if (auto ok = RouteFinder(**snapshot, *graph, request).Find(response); !ok) return Forward(ok);
  return response;
}

}  // namespace curvecast
