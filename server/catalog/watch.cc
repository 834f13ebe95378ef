#include "curvecast/server/catalog/watch.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvecast/core/internal/stopped.h"
#include "curvecast/core/version.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/audience.h"
#include "curvecast/core/world/sync/scoped_walk.h"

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
  if (!request.moment().overlay().empty())
    return InvalidArgument("moment.overlay: is not for a watch; use the request's own `overlay`");
  const Result<> ok = CheckPrefix(request.overlay());
  return ok ? ok : Forward(ok, "overlay");
}

// With the folder of its overlay.
std::vector<std::string> PrefixesOf(const v1::WatchRequest& request) {
  std::vector<std::string> prefixes(request.prefixes().begin(), request.prefixes().end());
  if (!prefixes.empty() && !FolderOf(request.overlay()).empty())
    prefixes.push_back(request.overlay());
  return prefixes;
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

// Sends one watcher what comes after its start.
class Feed {
 public:
  Feed(Catalog& catalog, Watchers& watchers, const v1::WatchRequest& request, const WatchSink& sink,
       const RoomToSend& room)
      : room_(room),
        steps_(watchers.steps()),
        sink_(sink),
        key_(PrefixesOf(request), !request.omit_runs(), FolderOf(request.overlay()),
             request.patches()),
        audience_(std::make_from_tuple<Audience>(key_)),
        wanted_(request.skip_unrelated() ? PrefixesOf(request) : std::vector<std::string>()),
        listener_(catalog.announcer(), wanted_) {}

  // Without `send`, the watcher has the snapshot already.
  Result<> StartAt(const History& history, const SnapshotPtr& snapshot, bool send) {
    walk_.emplace(wanted_, snapshot);
    sent_ = snapshot->revision();
    return send ? Send(audience_.Everything(history, *snapshot), std::nullopt, sink_) : Result<>();
  }

  // Sends what is new in `history`, and ends on a message with its `settled_ms`.
  Result<> CatchUp(const History& history) {
    const SnapshotPtr& newest = history.timeline->newest();
    while (true) {
      const uint64_t quiet = std::min(listener_.QuietUntil(walk_->revision()), newest->revision());
      if (quiet > walk_->revision() && quiet >= history.timeline->oldest()->revision())
        walk_->MoveTo(history.timeline->AtRevision(quiet));
      const auto step = walk_->Next(history);
      if (!step) return Forward(step);
      if (!*step) return SendBookmark(history);
      if (auto ok = SendStep(history, **step); !ok || sent_ == newest->revision()) return ok;
    }
  }

  // With rare bookmarks, no failed write would show for a long time that the client has gone.
  Result<> AwaitNews(double bookmark_ms, const std::function<bool()>& cancelled) {
    constexpr double kSliceMs = 250;
    for (double left_ms = bookmark_ms;;) {
      const auto news = listener_.Await(sent_, std::min(left_ms, kSliceMs));
      if (!news) return Forward(news);
      left_ms -= kSliceMs;
      if (*news || left_ms <= 0) return {};
      if (cancelled()) return Stopped();
    }
  }

  [[nodiscard]] uint64_t sent() const { return sent_; }

 private:
  Result<> Send(const Result<Delivery>& delivery, std::optional<double> settled_ms,
                const WatchSink& sink) {
    if (!delivery) return Forward(delivery);
    constexpr size_t kAlwaysSent = 256 << 10;
    const size_t bytes = room_ ? BytesToSend(*delivery) : 0;
    const auto held = bytes > kAlwaysSent ? room_(bytes) : nullptr;
    return held ? SendInPieces(*delivery, settled_ms, sink) : Forward(held);
  }

  Result<> SendStep(const History& history, const Step& step) {
    const uint64_t follows = std::exchange(sent_, step.after->revision());
    // `settled_ms` holds only for one who has every revision that was known with it.
    const bool last = sent_ == history.revision();
    // A message that was made for another watcher has an earlier `settled_ms`, which is as true.
    const bool shared = last && follows + 1 == sent_;
    if (const auto message = shared ? steps_.Find(step.after, key_) : nullptr) {
      audience_.Follow(message->commit());
      return sink_(*message);
    }
    auto delivery = audience_.Difference(history, *step.before, *step.after);
    if (delivery) SetFollows(follows, delivery->header);
    return Send(delivery, last ? std::optional(history.settled_ms) : std::nullopt,
                [&](const v1::WatchResponse& piece) {
                  if (shared) steps_.Offer(step.after, key_, piece);
                  return sink_(piece);
                });
  }

  // If revisions have been skipped, the newest comes as an empty commit instead.
  Result<> SendBookmark(const History& history) {
    v1::WatchResponse bookmark;
    const uint64_t follows = std::exchange(sent_, history.revision());
    if (follows == sent_) {
      bookmark.set_revision(sent_);
    } else {
      SetFollows(follows, *bookmark.mutable_commit() = BareHeader(*history.timeline->newest()));
    }
    bookmark.set_settled_ms(history.settled_ms);
    bookmark.set_evaluator_version(kEvaluatorVersion);
    return sink_(bookmark);
  }

  static void SetFollows(uint64_t follows, v1::Commit& commit) {
    follows + 1 == commit.revision() ? commit.clear_follows() : commit.set_follows(follows);
  }

  const RoomToSend& room_;
  StepCache& steps_;
  const WatchSink& sink_;
  const StepCache::Key key_;
  Audience audience_;
  // The revisions that touch this are sent.
  const Scope wanted_;
  Announcer::Listener listener_;
  std::optional<ScopedWalk> walk_;
  uint64_t sent_ = 0;
};

}  // namespace

Result<> Watch(Catalog& catalog, Watchers& watchers, const v1::WatchRequest& request,
               const std::string& peer, const WatchSink& sink,
               const std::function<bool()>& cancelled, const RoomToSend& room) {
  if (auto ok = Check(request); !ok) return ok;
  const double bookmark_ms = request.has_bookmark_ms() ? request.bookmark_ms() : kDefaultBookmarkMs;
  // The watcher may come from a node that was further on. If the store is away, it is not told that
  // its cursor is wrong.
  if (request.cursor().revision() > catalog.Read().revision()) {
    if (auto current = catalog.CatchUp(); !current) return current;
  }
  Feed feed(catalog, watchers, request, sink, room);
  const uint64_t losses = catalog.losses();
  History history = catalog.Read();
  auto start = Start(catalog, history, request);
  if (!start) return Forward(start);

  Watchers::Listing listing(watchers, request.watcher_id(),
                            Describe(request, peer, history.now_ms));
  if (auto ok = feed.StartAt(history, *start, !request.has_cursor()); !ok) return ok;
  start->reset();
  listing.SetSent(feed.sent());
  while (true) {
    if (auto ok = feed.CatchUp(history); !ok) return ok;
    listing.SetSent(feed.sent());
    if (auto ok = feed.AwaitNews(bookmark_ms, cancelled); !ok) return ok;
    history = catalog.Read();
    if (catalog.losses() != losses) {
      return Fail(ErrorCode::kFailedPrecondition,
                  "the store has lost commits, as after a failover; watch without a cursor");
    }
  }
}

}  // namespace curvecast
