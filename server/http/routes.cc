#include "curvecast/server/http/routes.h"

#include <algorithm>
#include <vector>

#include "curvecast/server/api/api.h"

namespace curvecast::http {
namespace {

template <typename Request, typename Response>
Route RouteTo(std::string_view name, Result<Response> (Api::*method)(const Call&, const Request&)) {
  const auto run = [method](Api& api, const Call& call, const Message& request,
                            const MessageSink& sink) {
    return (api.*method)(call, static_cast<const Request&>(request)).and_then(sink);
  };
  return {name, &Request::default_instance(), false, run};
}

template <typename Request, typename Response>
Route RouteTo(std::string_view name,
              Result<> (Api::*method)(const Call&, const Request&, const Api::Sink<Response>&)) {
  const auto run = [method](Api& api, const Call& call, const Message& request,
                            const MessageSink& sink) {
    return (api.*method)(call, static_cast<const Request&>(request), std::cref(sink));
  };
  return {name, &Request::default_instance(), true, run};
}

}  // namespace

const Route* FindRoute(std::string_view name) {
  static const std::vector<Route> routes = {
      RouteTo("Publish", &Api::Publish),
      RouteTo("Get", &Api::Get),
      RouteTo("List", &Api::List),
      RouteTo("ListRevisions", &Api::ListRevisions),
      RouteTo("Diff", &Api::Diff),
      RouteTo("Compact", &Api::Compact),
      RouteTo("Sample", &Api::Sample),
      RouteTo("SampleScene", &Api::SampleScene),
      RouteTo("Events", &Api::Events),
      RouteTo("Measure", &Api::Measure),
      RouteTo("Nearest", &Api::Nearest),
      RouteTo("Bake", &Api::Bake),
      RouteTo("Simplify", &Api::Simplify),
      RouteTo("BakeRibbons", &Api::BakeRibbons),
      RouteTo("StepCamera", &Api::StepCamera),
      RouteTo("BakeCamera", &Api::BakeCamera),
      RouteTo("Watch", &Api::Watch),
      RouteTo("Probe", &Api::Probe),
      RouteTo("GetStatus", &Api::GetStatus),
  };
  const auto found = std::find_if(routes.begin(), routes.end(),
                                  [&](const Route& route) { return route.name == name; });
  return found == routes.end() ? nullptr : &*found;
}

}  // namespace curvecast::http
