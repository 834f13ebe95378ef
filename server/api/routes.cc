#include "curvecast/server/api/routes.h"

#include <algorithm>

#include "curvecast/server/api/api.h"

namespace curvecast {
namespace {

template <typename Request, typename Reply>
Route RouteTo(Result<Reply> (Api::*answer)(const Call&, const Request&), Rule rule) {
  return {&MethodFor(Request::default_instance()), rule,
          [answer](Api& api, const Call& call, const Message& request, const MessageSink& sink) {
            return (api.*answer)(call, static_cast<const Request&>(request)).and_then(sink);
          }};
}

std::vector<Route> MakeRoutes() {
  using Publish = v1::PublishRequest;
  Route publish = RouteTo(&Api::Publish, PublishRule);
  publish.asset_lists = {Publish::kPutsFieldNumber, Publish::kDeletesFieldNumber,
                         Publish::kClockOperationsFieldNumber, Publish::kReplacementsFieldNumber};
  publish.writes = true;
  publish.bytes = &ServerLimits::publish_bytes;
  Route compact = RouteTo(&Api::Compact, CompactRule);
  compact.writes = true;
  // A newer replica may report more of itself, and must still get the time.
  Route probe = RouteTo(&Api::Probe, ProbeRule);
  probe.lenient = true;

  std::vector<Route> routes = {
      publish,
      probe,
      RouteTo(&Api::ListRevisions, RuleFor(Reads::kListing)),
      compact,
      RouteTo(&Api::GetStatus, AnyTokenRule),
      RouteTo(&Api::ListLate, AnyTokenRule),
      {&MethodFor(v1::WatchRequest::default_instance()), WatchRule,
       [](Api& api, const Call& call, const Message& request, const MessageSink& sink) {
         return api.Watch(call, static_cast<const v1::WatchRequest&>(request), sink);
       }}};
  for (const Query& query : Queries()) {
    routes.push_back(
        {&MethodFor(*query.request), RuleFor(query.reads),
         [&query](Api& api, const Call& call, const Message& request, const MessageSink& sink) {
           return api.Answer(query, call, request, sink);
         },
         query.asset_lists});
  }
  return routes;
}

}  // namespace

std::span<const Route> Routes() {
  static const std::vector<Route> routes = MakeRoutes();
  return routes;
}

const Route* FindRoute(std::string_view name) {
  const auto found = std::ranges::find_if(
      Routes(), [&](const Route& route) { return route.method->name == name; });
  return found == Routes().end() ? nullptr : &*found;
}

}  // namespace curvecast
