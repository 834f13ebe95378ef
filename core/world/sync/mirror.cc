#include "curvecast/core/world/sync/mirror.h"

#include <algorithm>
#include <cmath>

#include "curvecast/core/version.h"
#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/revisions/differences.h"
#include "curvecast/core/world/sync/local_clock.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/core/world/sync/pieces.h"

namespace curvecast {
namespace {

// A pack has no future to wait for.
constexpr double kAlwaysSettled = HUGE_VAL;

Failure NothingYet() {
  return Fail(ErrorCode::kUnavailable, "the replica has not received the catalog yet");
}

// The snapshot after a commit from a watch, which comes without `changes`.
SnapshotPtr Follow(const Snapshot& before, v1::Commit commit) {
  commit.clear_changes();
  for (const std::string& name : commit.deletes()) {
    *commit.add_changes() = MakeChange(name, v1::Change::DELETED);
  }
  for (const v1::StoredAsset& put : commit.puts()) {
    const EntryPtr& old = before.Find(put.spec().name());
    const bool same_spec = old && old->stored().revision() == put.revision();
    const auto kind = same_spec ? v1::Change::STATE : old ? v1::Change::CHANGED : v1::Change::ADDED;
    *commit.add_changes() = MakeChange(put.spec().name(), kind);
  }
  SortByName(*commit.mutable_changes());
  SnapshotPtr after = before.After(std::move(commit));
  // Compiled here, so that no game thread has to.
  for (const v1::Change& change : after->header().changes()) {
    if (const EntryPtr& entry = after->Find(change.name())) std::ignore = entry->Compiled();
  }
  return after;
}

Result<> CheckFollows(const Snapshot& last, const v1::Commit& commit) {
  // It may have had some of those that were skipped, from another source.
  const uint64_t follows = commit.has_follows() ? commit.follows() : commit.revision() - 1;
  const bool joins = follows <= last.revision() && last.revision() < commit.revision();
  if (joins && commit.effect_ms() >= last.effect_ms()) return {};
  return Fail(ErrorCode::kDataLoss, "revision {} cannot follow revision {}", commit.revision(),
              last.revision());
}

Update Describe(const Snapshot& snapshot,
                const google::protobuf::RepeatedPtrField<v1::Change>& changes) {
  Update update{snapshot.revision(), snapshot.effect_ms(), snapshot.header().author(),
                snapshot.header().note()};
  update.changes.assign(changes.begin(), changes.end());
  for (const v1::Change& change : changes) {
    const EntryPtr& entry = snapshot.Find(change.name());
    if (entry && !entry->Compiled()) update.problems.push_back(entry->Compiled().error());
  }
  return update;
}

// Sends `timeline` as a watch would. The last message carries `settled_ms`.
Result<> Send(const Timeline& timeline, std::optional<double> settled_ms, const WatchSink& sink) {
  const Scope everything({});
  const Snapshot* before = nullptr;
  for (const SnapshotPtr& snapshot : timeline.snapshots()) {
    auto sent = SendInPieces(before != nullptr ? everything.Difference(*before, *snapshot)
                                               : everything.Everything(*snapshot),
                             snapshot == timeline.newest() ? settled_ms : std::nullopt, sink);
    if (!sent) return sent;
    before = snapshot.get();
  }
  return {};
}

}  // namespace

Mirror::Mirror(MirrorOptions options)
    : options_(std::move(options)),
      rosters_(std::make_shared<RosterCache>()),
      joiner_(std::make_unique<PieceJoiner>()) {
  options_.history_ms = std::max(kLeastHistoryMs, options_.history_ms);
}

Mirror::~Mirror() = default;

Mirror::Shown Mirror::Read() const {
  const std::lock_guard lock(showing_);
  return shown_;
}

void Mirror::Show(Shown shown) {
  const std::lock_guard lock(showing_);
  std::swap(shown_, shown);  // The old timeline is then freed outside the lock.
}

Result<> Mirror::Feed(const v1::WatchResponse& message) {
  const std::lock_guard lock(feeding_);
  auto whole = joiner_->Add(message);
  if (!whole) return Forward(whole);
  return *whole ? Take(std::move(**whole)) : Result<>();
}

void Mirror::Queue(v1::WatchResponse message) {
  const std::lock_guard lock(feeding_);
  queued_.emplace_back(std::move(message));
}

void Mirror::QueuePack(v1::Pack pack) {
  const std::lock_guard lock(feeding_);
  queued_.emplace_back(std::move(pack));
}

Result<bool> Mirror::Work() {
  std::unique_lock lock(feeding_);
  if (queued_.empty()) return false;
  const auto next = std::move(queued_.front());
  queued_.pop_front();
  const bool more = !queued_.empty();
  lock.unlock();
  const auto* message = std::get_if<v1::WatchResponse>(&next);
  const Result<> taken = message != nullptr ? Feed(*message) : Load(std::get<v1::Pack>(next));
  if (taken) return more;
  DropQueued();
  return Forward(taken);
}

void Mirror::DropQueued() {
  const std::lock_guard lock(feeding_);
  queued_.clear();
  joiner_ = std::make_unique<PieceJoiner>();
  arriving_.reset();
}

Result<> Mirror::Take(v1::WatchResponse whole) {
  v1::Commit& commit = *whole.mutable_commit();
  // Only a snapshot can be revision 0, so that here it means a message without a commit.
  const bool bookmark = !whole.snapshot() && commit.revision() == 0;
  if (whole.evaluator_version() != 0) HearEvaluator(whole.evaluator_version());
  Shown shown = Read();
  if (whole.snapshot()) {
    arriving_ = std::make_unique<Timeline>(Follow(Snapshot(), std::move(commit)));
  } else {
    if (!arriving_ && !shown.timeline) return Fail(ErrorCode::kDataLoss, "no snapshot has come");
    const SnapshotPtr last = (arriving_ ? *arriving_ : *shown.timeline).newest();
    if (bookmark && whole.revision() > last->revision()) {
      return Fail(ErrorCode::kDataLoss, "revision {} has not come", whole.revision());
    }
    if (commit.revision() > last->revision()) {
      if (auto ok = CheckFollows(*last, commit); !ok) return ok;
      if (!arriving_) {
        Advance(std::move(commit), whole.settled_ms());
        return {};
      }
      arriving_->Append(Follow(*last, std::move(commit)));
    }
  }

  if (!whole.has_settled_ms()) return {};
  if (arriving_) {
    ShowFresh(std::move(*std::exchange(arriving_, nullptr)), whole.settled_ms());
  } else {
    shown.settled_ms = std::max(shown.settled_ms, whole.settled_ms());
    shown.timeline = Trimmed(*shown.timeline, shown.settled_ms);
    Show(std::move(shown));
    if (evaluator_is_news_) Tell(Describe(*Read().timeline->newest(), {}));
  }
  return {};
}

void Mirror::HearEvaluator(uint32_t version) {
  if (source_evaluator_.exchange(version) != version) evaluator_is_news_ = !CheckEvaluator();
}

void Mirror::Tell(Update update) {
  const bool news = std::exchange(evaluator_is_news_, false);
  if (!options_.on_update || !(news || update.fresh || !update.changes.empty())) return;
  if (const Result<> same = CheckEvaluator(); !same && (news || update.fresh)) {
    update.problems.push_back(same.error());
  }
  options_.on_update(update);
}

std::shared_ptr<const Timeline> Mirror::Trimmed(Timeline timeline, double settled_ms) const {
  if (settled_ms != kAlwaysSettled) timeline.ForgetBefore(settled_ms - options_.history_ms);
  return std::make_shared<Timeline>(std::move(timeline));
}

void Mirror::ShowFresh(Timeline timeline, double settled_ms) {
  clocks_set_ = 0;
  const Shown old = Read();
  const SnapshotPtr newest = timeline.newest();
  Show({Trimmed(std::move(timeline), settled_ms), settled_ms, old.late_revisions});
  if (!options_.on_update) return;
  const SnapshotPtr before = old.timeline ? old.timeline->newest() : std::make_shared<Snapshot>();
  Update update = Describe(*newest, Differences(*before, *newest, ""));
  update.fresh = true;
  Tell(std::move(update));
}

void Mirror::Advance(v1::Commit commit, double settled_ms) {
  Shown shown = Read();
  const bool large = options_.low_priority_reloads && commit.ByteSizeLong() >= kLargeCompileBytes;
  const SnapshotPtr after =
      AtLowPriorityIf(large, [&] { return Follow(*shown.timeline->newest(), std::move(commit)); });
  Update update = Describe(*after, after->header().changes());
  const std::optional<double> now_ms = options_.now_ms ? options_.now_ms() : std::nullopt;
  update.late = !update.changes.empty() && now_ms && *now_ms >= after->effect_ms();

  Timeline timeline = *shown.timeline;
  timeline.Append(after);
  // No later revision takes effect before this one was published, so a long catch-up is trimmed
  // too.
  shown.settled_ms = std::max({shown.settled_ms, settled_ms, after->header().publish_ms()});
  shown.timeline = Trimmed(std::move(timeline), shown.settled_ms);
  shown.late_revisions += update.late ? 1 : 0;
  Show(std::move(shown));
  Tell(std::move(update));
}

Result<> Mirror::Load(const v1::Pack& pack) {
  const std::lock_guard lock(feeding_);
  Timeline timeline(Follow(Snapshot(), pack.snapshot()));
  for (const v1::Commit& commit : pack.commits()) {
    if (auto ok = CheckFollows(*timeline.newest(), commit); !ok) return ok;
    timeline.Append(Follow(*timeline.newest(), commit));
  }
  arriving_.reset();
  HearEvaluator(pack.evaluator_version());
  ShowFresh(std::move(timeline), kAlwaysSettled);
  return {};
}

Result<> Mirror::SetClock(const v1::ClockOperation& operation, double server_ms) {
  const std::lock_guard lock(feeding_);
  Shown shown = Read();
  if (shown.settled_ms != kAlwaysSettled) {
    return Fail(ErrorCode::kFailedPrecondition,
                "only a pack's clocks can be set here; publish instead");
  }
  auto timeline = WithClockSet(*shown.timeline, operation, server_ms);
  if (!timeline) return Forward(timeline);
  // Each call adds a snapshot, and a game may scrub a clock on every frame.
  constexpr uint64_t kMostKept = 256;
  if (++clocks_set_ > kMostKept) timeline->ForgetBefore(server_ms - options_.history_ms);
  shown.timeline = std::make_shared<Timeline>(std::move(*timeline));
  Show(std::move(shown));
  return {};
}

Result<View> Mirror::At(double server_ms) const {
  v1::Moment moment;
  moment.set_server_ms(server_ms);
  return At(moment);
}

Result<View> Mirror::At(const v1::Moment& moment) const {
  if (!moment.has_server_ms()) return InvalidArgument("moment.server_ms: is required");
  History history;
  if (auto ok = ReadHistory(moment.server_ms(), history); !ok) return Forward(ok);
  return internal::ViewState::Create(std::move(history), moment, rosters_);
}

Result<> Mirror::ReadHistory(double server_ms, History& history) const {
  Shown shown = Read();
  if (!shown.timeline) return NothingYet();
  history.timeline = std::move(shown.timeline);
  history.now_ms = server_ms;
  history.settled_ms = shown.settled_ms;
  history.earliest_ms =
      shown.settled_ms == kAlwaysSettled ? -HUGE_VAL : shown.settled_ms - options_.history_ms;
  return {};
}

Result<> Mirror::Relay(const WatchSink& sink) const {
  const std::lock_guard lock(feeding_);
  if (clocks_set_ > 0)
    return Fail(ErrorCode::kFailedPrecondition, "clocks that were set locally cannot be relayed");
  const Shown shown = Read();
  // A relay passes on its source's evaluator version, not its own.
  const WatchSink relay = [&](v1::WatchResponse message) {
    message.set_evaluator_version(source_evaluator_);
    return sink(message);
  };
  Result<> sent;
  if (shown.timeline) sent = Send(*shown.timeline, shown.settled_ms, relay);
  if (sent && arriving_) sent = Send(*arriving_, std::nullopt, relay);
  if (sent && joiner_->partial()) sent = sink(*joiner_->partial());
  for (const auto& queued : queued_) {
    const auto* message = std::get_if<v1::WatchResponse>(&queued);
    if (sent && message != nullptr) sent = sink(*message);
  }
  return sent;
}

std::optional<v1::Cursor> Mirror::cursor() const {
  const Shown shown = Read();
  if (!shown.timeline) return std::nullopt;
  v1::Cursor cursor;
  cursor.set_revision(shown.timeline->newest()->revision());
  cursor.set_commit_id(shown.timeline->newest()->header().commit_id());
  return cursor;
}

std::optional<uint64_t> Mirror::revision() const {
  const auto position = cursor();
  return position ? std::optional(position->revision()) : std::nullopt;
}

uint64_t Mirror::late_revisions() const { return Read().late_revisions; }

Result<> Mirror::CheckEvaluator() const {
  const uint32_t source = source_evaluator_;
  if (source == 0 || source == kEvaluatorVersion) return {};
  return Fail(
      ErrorCode::kFailedPrecondition,
      "the assets come from evaluator version {} and this program has {}, so answers may differ",
      source, kEvaluatorVersion);
}

}  // namespace curvecast
