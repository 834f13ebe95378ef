#pragma once

#include <functional>

#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/server/api/access/admission.h"
#include "curvecast/server/api/call.h"
#include "curvecast/server/api/call_meter.h"
#include "curvecast/server/api/metrics.h"
#include "curvecast/server/api/routes.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/catalog/late_log.h"
#include "curvecast/server/catalog/watchers.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/probe.pb.h"
#include "curvecast/v1/revisions.pb.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

// The calls of service.proto, whichever port they came by. Any thread may call it. A call runs to
// its end on the caller's thread, which waits while bulk work is done at low priority.
class Api {
 public:
  // `catalog` must outlive this. Without `tokens`, anyone may make any call.
  explicit Api(Catalog& catalog, const ServerLimits& limits = {},
               std::shared_ptr<const CurrentTokens> tokens = nullptr)
      : catalog_(catalog), tokens_(std::move(tokens)), limits_(limits) {}

  [[nodiscard]] const ServerLimits& limits() const { return limits_; }

  // Server time, for a port that stamps a probe closer to the wire than Probe can.
  [[nodiscard]] double NowMs() const { return catalog_.NowMs(); }

  // Fails as Admit would for want of a token, so that a port need not read the request first.
  [[nodiscard]] Result<> Authenticate(const Call& call) const;

  // Returns `serve()`, in which a port parses a request of so many bytes, admits and runs it, and
  // encodes the reply. All of that is on the call's meter, which may end it. A call whose token
  // may not make it at all is refused first.
  [[nodiscard]] Result<> Metered(const Route& route, const Call& call, size_t request_bytes,
                                 const std::function<Result<>()>& serve);

  // A port calls this before each call, which it then makes only if this succeeds.
  [[nodiscard]] Result<> Admit(const Route& route, Call& call, const Message& request);

  // Makes an admitted call. `sink` gets the reply, or each piece of a stream, on the caller's
  // thread. It may wait for the client, and its failure ends the call. So does revoking or
  // narrowing the call's token.
  [[nodiscard]] Result<> Run(const Route& route, const Call& call, const Message& request,
                             const MessageSink& sink);

  // The value of kSeenHeader to send after a call, unless the client has no use for one.
  [[nodiscard]] std::optional<std::string> SeenAfter(const Call& call) const;

  // What the routes lead to.
  [[nodiscard]] Result<> Answer(const Query& query, const Call& call, const Message& request,
                                const MessageSink& sink);
  [[nodiscard]] Result<v1::PublishResponse> Publish(const Call& call,
                                                    const v1::PublishRequest& request);
  [[nodiscard]] Result<v1::ListRevisionsResponse> ListRevisions(
      const Call& call, const v1::ListRevisionsRequest& request);
  [[nodiscard]] Result<v1::CompactResponse> Compact(const Call& call,
                                                    const v1::CompactRequest& request);
  [[nodiscard]] Result<> Watch(const Call& call, const v1::WatchRequest& request,
                               const MessageSink& sink);
  [[nodiscard]] Result<v1::ProbeResponse> Probe(const Call& call, const v1::ProbeRequest& request);
  [[nodiscard]] Result<v1::GetStatusResponse> GetStatus(const Call& call,
                                                        const v1::GetStatusRequest& request);
  [[nodiscard]] Result<v1::ListLateResponse> ListLate(const Call& call,
                                                      const v1::ListLateRequest& request);

  // A port makes each call, with its admission, through `metrics().Count`.
  [[nodiscard]] Metrics& metrics() { return metrics_; }
  [[nodiscard]] std::string MetricsText() const {
    return metrics_.Text(catalog_, watchers_, bulk_calls_->taken(), memory_.all->taken());
  }

  // Whether this node should be given calls: its store worked when that was last tried.
  [[nodiscard]] bool IsReady() const { return catalog_.Health().has_value(); }

  // Makes every watch, open or still to come, fail with kUnavailable.
  void EndWatches() { catalog_.announcer().End(); }

 private:
  [[nodiscard]] Result<> ReachSeen(const Call& call);

  // Whose share of a Pool the call draws on.
  [[nodiscard]] std::string OwnerOf(const Call& call) const;

  // A watch waits its turn for memory, since a refusal would only make it start again.
  [[nodiscard]] Result<std::shared_ptr<void>> AwaitRoomToSend(const Call& call, size_t bytes);

  // The history that Admit has settled on for a call.
  [[nodiscard]] History HistoryFor(const Call& call) const;
  // The grant of the call's token if that has a prefix, or else null.
  [[nodiscard]] static const Grant* LimitOf(const Call& call);

  Catalog& catalog_;
  std::shared_ptr<const CurrentTokens> tokens_;
  Watchers watchers_;
  LateLog late_log_{catalog_};
  RosterCache rosters_;
  const ServerLimits limits_;
  const std::shared_ptr<Pool> watches_ = std::make_shared<Pool>(limits_, &ServerLimits::watchers);
  const std::shared_ptr<Pool> bulk_calls_ =
      std::make_shared<Pool>(limits_, &ServerLimits::bulk_calls);
  const MemoryBudget memory_{limits_};
  Metrics metrics_;
};

}  // namespace curvecast
