#include "curvecast/core/world/queries/table.h"

#include "curvecast/core/world/edit/reshape.h"
#include "curvecast/core/world/queries/bake.h"
#include "curvecast/core/world/queries/browse.h"
#include "curvecast/core/world/queries/camera.h"
#include "curvecast/core/world/queries/diff.h"
#include "curvecast/core/world/queries/events.h"
#include "curvecast/core/world/queries/find_route.h"
#include "curvecast/core/world/queries/measure.h"
#include "curvecast/core/world/queries/nearest.h"
#include "curvecast/core/world/queries/rebase.h"
#include "curvecast/core/world/queries/ribbons.h"
#include "curvecast/core/world/queries/sample.h"
#include "curvecast/core/world/queries/scene.h"
#include "curvecast/core/world/queries/simplify.h"

namespace curvecast {
namespace {

using L = Limits;

// The row of a query with one reply, which is `answer(context, request)`.
template <typename Request, typename Answer>
Query Replying(Answer answer, QueryTerms terms) {
  using Reply =
      typename std::invoke_result_t<Answer, const QueryContext&, const Request&>::value_type;
  return {std::move(terms), &Request::default_instance(), &Reply::default_instance(),
          [answer](const QueryContext& context, const Message& request, Message& reply) {
            return answer(context, static_cast<const Request&>(request)).map([&](Reply&& made) {
              static_cast<Reply&>(reply) = std::move(made);
            });
          }};
}

// The row of a query that `stream(context, request, sink)` answers in pieces.
template <typename Request, typename Stream>
Query Streaming(Stream stream, QueryTerms terms) {
  return {std::move(terms), &Request::default_instance(), nullptr, nullptr,
          [stream](const QueryContext& context, const Message& request, const MessageSink& sink) {
            return stream(context, static_cast<const Request&>(request), std::cref(sink));
          }};
}

#ifndef CURVECAST_WITHOUT_TOOLS
// The row of a query that `answer(context, request, reply)` answers into an empty reply.
template <typename Reply, typename Request, typename Answer>
Query Filling(Answer answer, QueryTerms terms) {
  return {std::move(terms),
          &Request::default_instance(),
          &Reply::default_instance(),
          [answer](const QueryContext& context, const Message& request, Message& reply) {
            return answer(context, static_cast<const Request&>(request),
                          static_cast<Reply&>(reply));
          },
          nullptr,
          /*in_place=*/true};
}

bool Always(const History& /*history*/, const Message& /*request*/) { return true; }

bool IsBulkBake(const History& history, const Message& request) {
  return IsLargeBake(history, static_cast<const v1::BakeRequest&>(request));
}
#endif

std::vector<Query> MakeQueries() {
  return {
      Replying<v1::RebaseRequest>([](auto& c, auto& r) { return Rebase(c.history, r, c.limits); },
                                  {Reads::kInstant, {&L::samples_per_call, &L::items_per_query}}),
      Replying<v1::FindRouteRequest>(
          [](auto& c, auto& r) { return FindRoute(c.history, r, c.rosters); }, {Reads::kFolder}),
      Replying<v1::MeasureRequest>([](auto& c, auto& r) { return Measure(c.history, r); },
                                   {Reads::kRevision}),
      Replying<v1::GetRequest>(
          [](auto& c, auto& r) { return Get(c.history, r, c.limits); },
          {Reads::kNames, {&L::get_bytes}, {v1::GetRequest::kNamesFieldNumber}}),
      Replying<v1::ListRequest>([](auto& c, auto& r) { return List(c.history, r); },
                                {Reads::kListing}),
// A game's page downloads a module without these. It has typed calls for the first five, and only
// tools ask the rest.
#ifndef CURVECAST_WITHOUT_TOOLS
      Filling<v1::SampleResponse, v1::SampleRequest>(
          [](auto& c, auto& r, auto& out) { return SampleInto(c.history, r, c.limits, out); },
          {Reads::kEachQuery, {&L::samples_per_call, &L::items_per_query}}),
      Filling<v1::SampleSceneResponse, v1::SampleSceneRequest>(
          [](auto& c, auto& r, auto& out) {
            return SampleSceneInto(c.history, r, c.limits, c.rosters, out);
          },
          {Reads::kInstant, {&L::samples_per_call, &L::items_per_query}}),
      Replying<v1::EventsRequest>(
          [](auto& c, auto& r) { return Events(c.history, r, c.limits); },
          {Reads::kWindow, {&L::events_per_call, &L::revisions_per_window, &L::items_per_query}}),
      Replying<v1::NearestRequest>([](auto& c, auto& r) { return Nearest(c.history, r, c.limits); },
                                   {Reads::kRevision, {&L::samples_per_call}}),
      Replying<v1::StepCameraRequest>(
          [](auto& c, auto& r) { return StepCamera(c.history, r, c.limits); },
          {Reads::kRevision, {&L::camera_frames_per_call}}),
      Replying<v1::DiffRequest>([](auto& c, auto& r) { return Diff(c.history, r); },
                                {Reads::kListing}),
      Replying<v1::SimplifyRequest>(
          [](auto& c, auto& r) { return Simplify(c.history, r, c.stop, c.readable); },
          {.reads = Reads::kRevision, .is_bulk = Always}),
      Streaming<v1::BakeRequest>(
          [](auto& c, auto& r, auto sink) {
            return Bake(c.history, r, sink, c.threads, c.limits, c.stop);
          },
          {Reads::kRevision,
           {&L::samples_per_bake, &L::evaluations_per_bake, &L::items_per_query},
           {v1::BakeRequest::kJobsFieldNumber},
           IsBulkBake}),
      Streaming<v1::BakeRibbonsRequest>(
          [](auto& c, auto& r, auto sink) {
            return BakeRibbons(c.history, r, sink, c.limits, c.stop);
          },
          {Reads::kRevision,
           {&L::sections_per_ribbon},
           {v1::BakeRibbonsRequest::kJobsFieldNumber},
           Always}),
      Streaming<v1::BakeCameraRequest>(
          [](auto& c, auto& r, auto sink) { return BakeCamera(c.history, r, sink, c.limits); },
          {Reads::kRevision, {&L::samples_per_bake}, {}, Always}),
#endif
// Only an editor asks these, so the native C libraries leave them out too.
#ifndef CURVECAST_WITHOUT_EDITS
      Replying<v1::ReshapeRequest>(
          [](auto& c, auto& r) { return Reshape(c.history, r, c.limits, c.readable); },
          {Reads::kRevision, {&L::items_per_query}, {}, Always}),
#endif
  };
}

}  // namespace

std::span<const Query> Queries() {
  static const std::vector<Query> queries = MakeQueries();
  return queries;
}

const Query* FindQuery(const Message& request) {
  for (const Query& query : Queries()) {
    if (AreOfOneType(*query.request, request)) return &query;
  }
  return nullptr;
}

}  // namespace curvecast
