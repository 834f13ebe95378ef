#include "curvecast/server/catalog/watch.h"

#include <cmath>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/audience.h"

namespace curvecast {
namespace {

constexpr double kDefaultBookmarkMs = 250;
constexpr int kMaxPrefixes = 1'000;

Result<> Check(const v1::WatchRequest& request) {
  if (!(std::isfinite(request.history_ms()) && request.history_ms() >= 0)) {
    return InvalidArgument("history_ms: must be finite and 0 or more, got {}",
                           request.history_ms());
  }
  if (request.has_bookmark_ms() &&
      !(request.bookmark_ms() >= 10 && request.bookmark_ms() <= 60'000)) {
    return InvalidArgument("bookmark_ms: must be from 10 to 60000, got {}", request.bookmark_ms());
  }
  if (request.name().size() > kMaxNameBytes) {
    return InvalidArgument("name: must be at most {} bytes, got {}", kMaxNameBytes,
                           request.name().size());
  }
  if (request.prefixes_size() > kMaxPrefixes) {
    return InvalidArgument("prefixes: at most {}, got {}", kMaxPrefixes, request.prefixes_size());
  }
  for (int i = 0; i < request.prefixes_size(); ++i) {
    if (auto ok = CheckPrefix(request.prefixes(i)); !ok)
      return Forward(ok, fmt::format("prefixes[{}]", i));
  }
  return {};
}

Result<SnapshotPtr> AtCursor(const History& history, const v1::Cursor& cursor) {
  if (cursor.revision() <= history.revision()) {
    auto snapshot = history.AtRevision(cursor.revision());
    if (!snapshot) return Forward(snapshot, "cursor");
    if ((*snapshot)->header().commit_id() == cursor.commit_id()) return snapshot;
  }
  return Fail(ErrorCode::kFailedPrecondition,
              "cursor: this store has no such commit at revision {}; watch without a cursor",
              cursor.revision());
}

Result<SnapshotPtr> Start(const Catalog& catalog, const History& history,
                          const v1::WatchRequest& request) {
  if (request.has_cursor()) return AtCursor(history, request.cursor());
  if (request.has_moment()) return history.Choose(request.moment());
  auto snapshot = history.InEffectAt(history.now_ms - request.history_ms());
  if (snapshot || snapshot.error().code != ErrorCode::kOutOfRange) return snapshot;
  return catalog.OldestRevision().and_then(
      [&](uint64_t oldest) { return history.AtRevision(oldest); });
}

v1::Watcher Describe(const v1::WatchRequest& request, const std::string& peer, double now_ms) {
  v1::Watcher watcher;
  watcher.set_name(request.name());
  *watcher.mutable_prefixes() = request.prefixes();
  watcher.set_peer(peer);
  watcher.set_since_ms(now_ms);
  return watcher;
}

Result<> SendBookmark(const History& history, const WatchSink& sink) {
  v1::WatchResponse bookmark;
  bookmark.set_revision(history.revision());
  bookmark.set_settled_ms(history.settled_ms);
  bookmark.set_evaluator_version(kEvaluatorVersion);
  return sink(bookmark);
}

Result<> Send(const Result<Delivery>& delivery, std::optional<double> settled_ms,
              const WatchSink& sink) {
  return delivery ? SendInPieces(*delivery, settled_ms, sink) : Forward(delivery);
}

// Sends the step from `before` to the newest revision. One that was made for another watcher has an
// earlier `settled_ms`, which is as true.
Result<> SendLastStep(const Snapshot& before, const History& history, Audience& audience,
                      const StepCache::Key& key, StepCache& cache, const WatchSink& sink) {
  const SnapshotPtr& newest = history.timeline->newest();
  if (const auto step = cache.Find(newest, key)) {
    audience.Follow(step->commit());
    return sink(*step);
  }
  return Send(audience.Difference(history, before, *newest), history.settled_ms,
              [&](const v1::WatchResponse& piece) {
                cache.Offer(newest, key, piece);
                return sink(piece);
              });
}

// With rare bookmarks, no failed write would show for a long time that the client has gone.
Result<> AwaitNews(const Catalog& catalog, uint64_t revision, double bookmark_ms,
                   const std::function<bool()>& cancelled) {
  constexpr double kSliceMs = 1'000;
  double left_ms = bookmark_ms;
  while (left_ms > kSliceMs) {
    if (auto ok = catalog.AwaitRevisionAfter(revision, kSliceMs); !ok) return ok;
    if (catalog.Read().revision() > revision) return {};
    if (cancelled()) return Stopped();
    left_ms -= kSliceMs;
  }
  return catalog.AwaitRevisionAfter(revision, left_ms);
}

}  // namespace

Result<> Watch(Catalog& catalog, Watchers& watchers, const v1::WatchRequest& request,
               const std::string& peer, const WatchSink& sink,
               const std::function<bool()>& cancelled) {
  if (auto ok = Check(request); !ok) return ok;
  const StepCache::Key key({request.prefixes().begin(), request.prefixes().end()},
                           !request.omit_runs());
  Audience audience(key.first, key.second);
  const double bookmark_ms = request.has_bookmark_ms() ? request.bookmark_ms() : kDefaultBookmarkMs;
  // The watcher may come from a node that was further on. If the store is away, it is not told that
  // its cursor is wrong.
  if (request.cursor().revision() > catalog.Read().revision()) {
    if (auto current = catalog.CatchUp(); !current) return current;
  }
  const uint64_t losses = catalog.losses();
  History history = catalog.Read();
  auto sent = Start(catalog, history, request);
  if (!sent) return Forward(sent);

  Watchers::Listing listing(watchers, request.watcher_id(),
                            Describe(request, peer, history.now_ms));
  if (!request.has_cursor()) {
    if (auto ok = Send(audience.Everything(history, **sent), std::nullopt, sink); !ok) return ok;
  }
  listing.SetSent((*sent)->revision());
  while (true) {
    if ((*sent)->revision() == history.revision()) {
      if (auto ok = SendBookmark(history, sink); !ok) return ok;
    }
    while ((*sent)->revision() < history.revision()) {
      auto next = history.After(**sent);
      if (!next) return Forward(next);
      // `settled_ms` holds only for one who has every revision that was known with it.
      auto ok = (*next)->revision() == history.revision()
                    ? SendLastStep(**sent, history, audience, key, watchers.steps(), sink)
                    : Send(audience.Difference(history, **sent, **next), std::nullopt, sink);
      if (!ok) return ok;
      sent = std::move(next);
      listing.SetSent((*sent)->revision());
    }
    if (auto ok = AwaitNews(catalog, history.revision(), bookmark_ms, cancelled); !ok) return ok;
    history = catalog.Read();
    if (catalog.losses() != losses) {
      return Fail(ErrorCode::kFailedPrecondition,
                  "the store has lost commits, as after a failover; watch without a cursor");
    }
  }
}

}  // namespace curvecast
