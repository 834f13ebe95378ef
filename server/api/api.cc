#include "curvecast/server/api/api.h"

#include <algorithm>
#include <thread>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/sync/token.h"
#include "curvecast/server/api/access/limited_publish.h"
#include "curvecast/server/api/access/listings.h"
#include "curvecast/server/api/access/revocable_call.h"
#include "curvecast/server/api/call_arena.h"
#include "curvecast/server/api/low_priority_stream.h"
#include "curvecast/server/api/request_size.h"
#include "curvecast/server/catalog/cancellable.h"
#include "curvecast/server/catalog/revisions.h"
#include "curvecast/server/catalog/status.h"
#include "curvecast/server/catalog/watch.h"
#include "curvecast/v1/bake.pb.h"

namespace curvecast {
namespace {

// Sending takes about a core, so only a batch gets them all. Each thread holds several pieces.
int ThreadsFor(const Message& request) {
  const auto* bake = dynamic_cast<const v1::BakeRequest*>(&request);
  constexpr int kMost = 16;
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(bake != nullptr && bake->jobs_size() > 1 ? cores : cores - 1, 1, kMost);
}

}  // namespace

Result<> Api::Authenticate(const Call& call) const {
  if (!tokens_) return {};
  return tokens_->Load()->Find(call.Header(kAuthorizationHeader)).map([](const auto&) {});
}

std::string Api::OwnerOf(const Call& call) const {
  const auto tokens = tokens_ ? tokens_->Load() : nullptr;
  if (!tokens || tokens->size() < 2) return {};
  const auto grant = tokens->Find(call.Header(kAuthorizationHeader));
  return grant ? std::string((*grant)->digest.begin(), (*grant)->digest.end()) : "revoked";
}

Result<> Api::Metered(const Route& route, const Call& call, size_t request_bytes,
                      const std::function<Result<>()>& serve) {
  if (tokens_) {
    const auto grant = tokens_->Load()->Find(call.Header(kAuthorizationHeader));
    if (!grant) return Forward(grant);
    if (route.writes && (*grant)->writes.empty())
      return Fail(ErrorCode::kPermissionDenied, "the token is read-only");
  }
  // Compiling and answering the largest requests takes about this much for each of their bytes.
  constexpr size_t kBytesPerByte = 200;
  CallMeter meter({limits_, memory_, [&] { return OwnerOf(call); },
                   [&] { return call.cancelled(); }, &ServerLimits::work,
                   kBytesPerByte * request_bytes});
  if (route.writes) meter.BecomeBulk();
  return meter.Run([&] {
    internal::Hold(request_bytes);
    return serve();
  });
}

Result<> Api::Admit(const Route& route, Call& call, const Message& request) {
  const auto ready = [&] {
    return CheckRequestSize(route, request, limits_)
        .and_then([&] { return route.lenient ? Result<>() : CheckFieldsKnown(request); })
        .and_then([&] { return ReachSeen(call); });
  };
  if (!tokens_) return ready();
  const auto grant = tokens_->Load()->Find(call.Header(kAuthorizationHeader));
  if (!grant) return Forward(grant);
  if (auto ok = ready(); !ok) return ok;
  return Authorize(route.rule, *grant, catalog_, limits_, request).map([&](Admission&& admission) {
    call.admission_ = std::make_shared<Admission>(std::move(admission));
  });
}

Result<> Api::Run(const Route& route, const Call& call, const Message& request,
                  const MessageSink& sink) {
  if (!call.admission_) return route.run(*this, call, request, sink);
  const Admission& admission = *call.admission_;
  const RevocableCall revocable(call, request, admission.grant, *tokens_);
  // A single reply is not held back, since it may be that of a publish that has been committed.
  const MessageSink checked = [&](const Message& piece) {
    return revocable.CheckGrant().and_then([&] { return sink(piece); });
  };
  const auto run = [&](const Message& asked, const MessageSink& to) {
    return route.run(*this, revocable, asked, to);
  };
  const Message& amended = admission.request ? *admission.request : request;
  Result<> done = admission.prefixes.empty() ? run(amended, route.method->streams ? checked : sink)
                                             : ListAcross(admission.prefixes, amended, run, sink);
  if (done || done.error().code != ErrorCode::kCancelled) return done;
  return revocable.CheckGrant().and_then([&] { return done; });
}

History Api::HistoryFor(const Call& call) const {
  return call.admission_ && call.admission_->history ? *call.admission_->history : catalog_.Read();
}

const Grant* Api::LimitOf(const Call& call) {
  return call.admission_ && call.admission_->grant.limited() ? &call.admission_->grant : nullptr;
}

Result<> Api::ReachSeen(const Call& call) {
  const auto seen = call.Header(kSeenHeader);
  if (!seen || !catalog_.is_shared()) return {};
  if (const auto mark = CommitMark::Parse(*seen)) return catalog_.Reach(*mark);
  return InvalidArgument("{}: must be REVISION or REVISION-COMMIT_ID", kSeenHeader);
}

std::optional<std::string> Api::SeenAfter(const Call& call) const {
  if (!catalog_.is_shared() || (!call.admission_ && !Authenticate(call))) return std::nullopt;
  const SnapshotPtr newest = catalog_.Read().timeline->newest();
  std::string text = CommitMark{newest->revision(), newest->header().commit_id()}.Text();
  if (text == call.Header(kSeenHeader)) return std::nullopt;
  return text;
}

Result<v1::PublishResponse> Api::Publish(const Call& call, const v1::PublishRequest& request) {
  const auto cancelled = [&] { return call.cancelled(); };
  const Grant* limit = LimitOf(call);
  auto response = limit != nullptr ? PublishLimited(catalog_, *limit, request, cancelled)
                                   : catalog_.Publish(request, cancelled);
  if (response) response->set_more_changes(CutToFit(*response->mutable_changes()));
  return response;
}

Result<v1::ListRevisionsResponse> Api::ListRevisions(const Call& call,
                                                     const v1::ListRevisionsRequest& request) {
  auto response = curvecast::ListRevisions(catalog_, request);
  if (response && LimitOf(call) != nullptr) Redact(*LimitOf(call), *response);
  return response;
}

Result<v1::CompactResponse> Api::Compact(const Call& /*call*/, const v1::CompactRequest& request) {
  return catalog_.Compact(request);
}

Result<> Api::Answer(const Query& query, const Call& call, const Message& request,
                     const MessageSink& sink) {
  const History history = HistoryFor(call);
  const bool bulk = query.is_bulk != nullptr && query.is_bulk(history, request);
  const auto cancelled = [&] { return call.cancelled(); };
  CallMeter& meter = *CallMeter::Current();
  std::optional<Pool::Share> place;
  if (bulk) {
    if (auto free = place.emplace(bulk_calls_, OwnerOf(call)).Resize(1); !free) return free;
    meter.BecomeBulk();
  }
  // Bulk work must not read the catalog, whose lock every sample needs.
  const auto run = [&](Message* reply, const MessageSink& pieces, const std::stop_token& stop) {
    QueryContext context{history, limits_, &rosters_, bulk ? ThreadsFor(request) : 1, stop};
    if (const Grant* limit = LimitOf(call)) context.readable = limit->reads.list();
    Result<> done = reply != nullptr ? query.answer(context, request, *reply)
                                     : query.stream(context, request, pieces);
    if (!done)
      NameFlags(done.error(), std::vector<Limit>(query.limits.begin(), query.limits.end()));
    return done;
  };
  if (query.answer) {
    // Any other reply is made on the heap, and would be copied into the arena.
    CallArena arena;
    const std::unique_ptr<Message> on_heap(query.in_place ? nullptr : query.reply->New());
    Message* const reply = query.in_place ? arena.New(*query.reply) : on_heap.get();
    const auto answer = [&](const std::stop_token& stop) { return run(reply, nullptr, stop); };
    return (bulk ? RunCancellable(cancelled, answer) : answer({})).and_then([&] {
      const auto* list = dynamic_cast<const v1::ListRequest*>(&request);
      if (list == nullptr || LimitOf(call) == nullptr) return sink(*reply);
      return CheckListed(*LimitOf(call), history, *list, static_cast<v1::ListResponse&>(*reply))
          .and_then([&] { return sink(*reply); });
    });
  }
  if (!bulk) return run(nullptr, sink, {});
  const std::stop_source stop;
  CallMeter making(meter.TermsForHelper());
  const std::stop_callback on_stop(stop.get_token(), [&] { making.Stop(); });
  const auto make = [&](const MessageSink& made) {
    return making.Run([&] { return run(nullptr, made, stop.get_token()); });
  };
  // Only `stop` ends the making, so the sending must not end by an exception.
  const auto send = [&](const Message& piece) { return meter.Run([&] { return sink(piece); }); };
  return LowPriorityStream<Message>::Run(make, send, cancelled, stop);
}

Result<> Api::Watch(const Call& call, const v1::WatchRequest& request, const MessageSink& sink) {
  Pool::Share place(watches_, OwnerOf(call));
  if (auto free = place.Resize(1); !free) return free;
  // It has no end, and holds one piece at a time.
  const internal::MeterScope unmetered(nullptr);
  return curvecast::Watch(
      catalog_, watchers_, request, call.peer(), std::cref(sink), [&] { return call.cancelled(); },
      [&](size_t bytes) { return AwaitRoomToSend(call, bytes); });
}

Result<std::shared_ptr<void>> Api::AwaitRoomToSend(const Call& call, size_t bytes) {
  // One that can never fit is sent by itself.
  bytes = std::min(bytes, limits_.memory / 4);
  const std::string owner = OwnerOf(call);
  std::shared_ptr<CallMeter::Draw> draw(
      new CallMeter::Draw{{memory_.all, owner}, {memory_.watches, owner}});
  while (!draw->part.Resize(bytes) || !draw->all.Resize(bytes)) {
    std::ignore = draw->part.Resize(0);
    if (call.cancelled() || catalog_.announcer().ended()) return Stopped();
    std::this_thread::sleep_for(kAskCancelledEvery);
  }
  return draw;
}

Result<v1::ProbeResponse> Api::Probe(const Call& call, const v1::ProbeRequest& request) {
  v1::ProbeResponse response;
  response.set_receive_ms(catalog_.NowMs());
  if (const uint64_t id = request.watcher_id(); id != 0) {
    watchers_.Report(id, request.report());
    if (request.has_late()) late_log_.Add(OwnerOf(call), call.peer(), request);
  }
  response.set_send_ms(catalog_.NowMs());
  return response;
}

Result<v1::GetStatusResponse> Api::GetStatus(const Call& call,
                                             const v1::GetStatusRequest& /*request*/) {
  auto response = curvecast::GetStatus(catalog_, watchers_);
  if (response && LimitOf(call) != nullptr) Redact(*LimitOf(call), *response);
  return response;
}

Result<v1::ListLateResponse> Api::ListLate(const Call& call, const v1::ListLateRequest& request) {
  auto response = late_log_.List(request);
  if (response && LimitOf(call) != nullptr) Redact(*LimitOf(call), *response);
  return response;
}

}  // namespace curvecast
