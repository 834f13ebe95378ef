#include "curvecast/core/world/sync/mirror.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/playback/roster_cache.h"
#include "curvecast/core/world/revisions/bin.h"
#include "curvecast/core/world/sync/follower.h"
#include "curvecast/core/world/sync/local_clock.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/core/world/sync/pieces.h"
#include "curvecast/core/world/sync/update_writer.h"

namespace curvecast {
namespace {

constexpr internal::Slice kMillisecondOfWork{1'000'000};

Result<> CheckFollows(const v1::Commit& last, const v1::Commit& commit) {
  // It may have had some of those that were skipped, from another source.
  const uint64_t follows = commit.has_follows() ? commit.follows() : commit.revision() - 1;
  const bool joins = follows <= last.revision() && last.revision() < commit.revision();
  if (joins && commit.effect_ms() >= last.effect_ms()) return {};
  return Fail(ErrorCode::kDataLoss, "revision {} cannot follow revision {}", commit.revision(),
              last.revision());
}

Result<> CheckPatches(const Snapshot& before, const v1::Commit& commit) {
  for (const v1::StoredAsset& put : commit.puts()) {
    if (auto ok = before.CheckPatch(put); !ok) return ok;
  }
  return {};
}

// One function for all work, since each kind of future adds much code.
void RunAtLowPriorityIf(bool large, const std::function<void()>& work) {
  AtLowPriorityIf(large, std::cref(work));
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

struct Mirror::Intake {
  // Whether its commits go to `arriving_`, instead of following what views show.
  bool fresh = false;
  std::optional<double> settled_ms;
  std::optional<v1::Pack> pack;
  int pack_commits_begun = 0;
  // Unset once its snapshot is in `arriving_`.
  std::optional<Follower> follower;
  // The follower's result, unless that goes to `arriving_`.
  SnapshotPtr after;
  std::optional<UpdateWriter> writer;
};

Mirror::Mirror(MirrorOptions options)
    : options_(std::move(options)),
      rosters_(std::make_shared<RosterCache>()),
      bin_(std::make_shared<Bin>()),
      joiner_(std::make_unique<PieceJoiner>()) {
  options_.history_ms = std::max(kLeastHistoryMs, options_.history_ms);
}

Mirror::~Mirror() = default;

SnapshotPtr Mirror::Overlaid(const SnapshotPtr& snapshot) const {
  return Snapshot::WithOverlay(snapshot, options_.overlay);
}

void Mirror::Show(Shown shown) {
  const std::lock_guard lock(showing_);
  std::swap(shown_, shown);  // The old timeline is then freed outside the lock.
}

Result<> Mirror::Feed(const v1::WatchResponse& message) {
  const std::lock_guard lock(feeding_);
  constexpr int kSlowToCopy = 2'000;
  const auto& puts = message.commit().puts();
  const bool large = options_.low_priority_reloads && !arriving_ && !message.snapshot() &&
                     !message.continues() && !puts.empty() &&
                     LongListSize(puts[0].spec()) >= kSlowToCopy;
  RunAtLowPriorityIf(large, [&] {
    large ? queued_.emplace_back(CopyInSteps(message)) : queued_.emplace_back(message);
  });
  return WorkToTheEnd();
}

Result<> Mirror::Load(const v1::Pack& pack) {
  const std::lock_guard lock(feeding_);
  queued_.emplace_back(pack);
  return WorkToTheEnd();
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
  const std::lock_guard lock(feeding_);
  internal::Slice slice = kMillisecondOfWork;
  return WorkFor(slice, /*may_wait=*/false);
}

void Mirror::DropQueued() {
  const std::lock_guard lock(feeding_);
  queued_.clear();
  *joiner_ = {};
  intake_.reset();
  arriving_.reset();
}

Result<> Mirror::WorkToTheEnd() {
  internal::Slice endless;
  const Result<bool> worked = WorkFor(endless, /*may_wait=*/true);
  return worked ? Result<>() : Forward(worked);
}

Result<bool> Mirror::WorkFor(internal::Slice& slice, bool may_wait) {
  while (intake_ || !queued_.empty()) {
    if (slice.spent()) return true;
    if (intake_) {
      // Taken out meanwhile, so that it is not carried on with if on_update or an allocation
      // throws.
      std::unique_ptr<Intake> intake = std::move(intake_);
      if (!Continue(*intake, slice, may_wait)) intake_ = std::move(intake);
      continue;
    }
    auto next = std::move(queued_.front());
    queued_.pop_front();
    slice.left -= 5'000;
    auto* pack = std::get_if<v1::Pack>(&next);
    const Result<> begun = pack != nullptr
                               ? Begin(std::move(*pack))
                               : Begin(std::move(*std::get_if<v1::WatchResponse>(&next)), slice);
    if (begun) continue;
    queued_.clear();
    return Forward(begun);
  }
  return !bin_->Empty(slice);
}

Result<> Mirror::Begin(v1::WatchResponse piece, internal::Slice& slice) {
  const auto& puts = piece.commit().puts();
  slice.left -= 100 * (int64_t{puts.size()} + piece.commit().deletes_size());
  if (!puts.empty()) slice.left -= 20 * int64_t{LongListSize(puts[0].spec())};
  auto joined = joiner_->Add(std::move(piece));
  if (!joined) return Forward(joined);
  if (!*joined) return {};

  v1::WatchResponse& whole = **joined;
  v1::Commit& commit = *whole.mutable_commit();
  if (whole.evaluator_version() != 0) HearEvaluator(whole.evaluator_version());
  Shown shown = Read();
  bool is_new = true;
  if (whole.snapshot()) {
    if (auto ok = CheckPatches(Snapshot(), commit); !ok) return ok;
    arriving_.reset();
  } else {
    if (!arriving_ && !shown.timeline) return Fail(ErrorCode::kDataLoss, "no snapshot has come");
    const Snapshot& last = *(arriving_ ? *arriving_ : *shown.timeline).newest();
    // Only a snapshot can be revision 0, so that here it means a message without a commit.
    if (commit.revision() == 0 && whole.revision() > last.revision()) {
      return Fail(ErrorCode::kDataLoss, "revision {} has not come", whole.revision());
    }
    is_new = commit.revision() > last.revision();
    if (auto ok = is_new ? CheckFollows(last.header(), commit) : Result<>(); !ok) return ok;
    if (auto ok = is_new ? CheckPatches(last, commit) : Result<>(); !ok) return ok;
  }

  if (is_new || arriving_) {
    intake_ = std::make_unique<Intake>();
    intake_->fresh = whole.snapshot() || arriving_;
    if (whole.has_settled_ms()) intake_->settled_ms = whole.settled_ms();
    if (is_new) Follow(*intake_, std::move(commit));
  } else if (whole.has_settled_ms()) {
    shown.settled_ms = std::max(shown.settled_ms, whole.settled_ms());
    shown.timeline = Trimmed(*shown.timeline, shown.settled_ms);
    Show(std::move(shown));
    if (evaluator_is_news_) Tell(BareUpdate(*Read().timeline->newest()));
  }
  return {};
}

Result<> Mirror::Begin(v1::Pack pack) {
  const v1::Commit* last = &pack.snapshot();
  // A pack's assets are all whole.
  const Snapshot nothing;
  if (auto ok = CheckPatches(nothing, *last); !ok) return ok;
  for (const v1::Commit& commit : pack.commits()) {
    if (auto ok = CheckPatches(nothing, commit); !ok) return ok;
    if (auto ok = CheckFollows(*std::exchange(last, &commit), commit); !ok) return ok;
  }
  arriving_.reset();
  intake_ = std::make_unique<Intake>();
  intake_->fresh = true;
  intake_->settled_ms = kAlwaysSettled;
  Follow(*intake_, std::move(*pack.mutable_snapshot()));
  intake_->pack = std::move(pack);
  return {};
}

void Mirror::Follow(Intake& intake, v1::Commit commit) {
  SnapshotPtr before = arriving_      ? arriving_->newest()
                       : intake.fresh ? std::make_shared<Snapshot>()
                                      : Read().timeline->newest();
  intake.follower.emplace(std::move(before), std::move(commit), *bin_);
}

// True once the intake is done.
bool Mirror::Continue(Intake& intake, internal::Slice& slice, bool may_wait) {
  if (!intake.fresh) {
    if (!intake.after) {
      const bool large = may_wait && options_.low_priority_reloads &&
                         intake.follower->commit_bytes() >= kLargeCompileBytes;
      RunAtLowPriorityIf(large, [&] { intake.after = intake.follower->Work(slice); });
      if (!intake.after) return false;
      // The commit does not say what it changes in an overlay.
      intake.writer.emplace(
          Overlaid(intake.after),
          options_.overlay.empty() ? nullptr : Overlaid(Read().timeline->newest()),
          /*fresh=*/false);
    }
    if (!intake.writer->Work(slice)) return false;
    Advance(intake);
    return true;
  }

  while (intake.follower) {
    SnapshotPtr after = intake.follower->Work(slice);
    if (!after) return false;
    intake.follower.reset();
    if (arriving_) {
      arriving_->Append(std::move(after));
    } else {
      arriving_ = std::make_unique<Timeline>(std::move(after));
    }
    if (intake.pack && intake.pack_commits_begun < intake.pack->commits_size()) {
      Follow(intake, std::move(*intake.pack->mutable_commits(intake.pack_commits_begun++)));
    }
  }
  if (!intake.settled_ms) return true;
  if (options_.on_update && !intake.writer) {
    const Shown old = Read();
    intake.writer.emplace(
        Overlaid(arriving_->newest()),
        old.timeline ? Overlaid(old.timeline->newest()) : std::make_shared<Snapshot>(),
        /*fresh=*/true);
  }
  if (intake.writer && !intake.writer->Work(slice)) return false;
  if (intake.pack) HearEvaluator(intake.pack->evaluator_version());
  ShowFresh(*intake.settled_ms);
  if (intake.writer) Tell(std::move(intake.writer->update()));
  return true;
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

void Mirror::ShowFresh(double settled_ms) {
  clocks_set_ = 0;
  Show({Trimmed(std::move(*std::exchange(arriving_, nullptr)), settled_ms), settled_ms,
        Read().late_revisions});
}

void Mirror::Advance(Intake& intake) {
  Shown shown = Read();
  const SnapshotPtr& after = intake.after;
  Update& update = intake.writer->update();
  const double now_ms = options_.now_ms ? options_.now_ms().value_or(-HUGE_VAL) : -HUGE_VAL;
  update.late = !update.changes.empty() && now_ms >= after->effect_ms();

  Timeline timeline = *shown.timeline;
  timeline.Append(after);
  // No later revision takes effect before this one was published, so a long catch-up is trimmed
  // too.
  shown.settled_ms =
      std::max({shown.settled_ms, intake.settled_ms.value_or(0), after->header().publish_ms()});
  // About as many as could be compiled afresh in that time.
  constexpr double kPointsPerMs = 100;
  const auto most_points = static_cast<size_t>(std::min(kPointsPerMs * options_.history_ms, 1e9));
  if (shown.settled_ms != kAlwaysSettled)
    timeline.DropCompiled(shown.settled_ms - kLeastHistoryMs, most_points);
  shown.timeline = Trimmed(std::move(timeline), shown.settled_ms);
  if (update.late) {
    const std::lock_guard lock(showing_);
    late_[shown.late_revisions++ % late_.size()] = {update.revision, update.effect_ms,
                                                    now_ms - update.effect_ms};
  }
  Show(std::move(shown));
  Tell(std::move(update));
}

Result<> Mirror::SetClock(const v1::ClockOperation& operation, double server_ms) {
  const std::lock_guard lock(feeding_);
  if (intake_ || !queued_.empty()) {
    return Fail(ErrorCode::kUnavailable, "clocks cannot be set until what is queued is done");
  }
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

Result<> Mirror::Relay(const WatchSink& sink) const {
  const std::lock_guard lock(feeding_);
  if (clocks_set_ > 0)
    return Fail(ErrorCode::kFailedPrecondition, "clocks that were set locally cannot be relayed");
  const auto is_pack = [](const auto& next) { return std::holds_alternative<v1::Pack>(next); };
  if ((intake_ && intake_->pack) || std::ranges::any_of(queued_, is_pack)) {
    return Fail(ErrorCode::kUnavailable, "a pack cannot be relayed until it is loaded");
  }
  const Shown shown = Read();
  // A relay passes on its source's evaluator version, not its own.
  const WatchSink relay = [&](v1::WatchResponse message) {
    message.set_evaluator_version(source_evaluator_);
    return sink(message);
  };
  Result<> sent;
  if (shown.timeline) sent = Send(*shown.timeline, shown.settled_ms, relay);
  const std::optional<double> settled_ms = intake_ ? intake_->settled_ms : std::nullopt;
  const bool half_taken = intake_ && intake_->follower;
  if (sent && arriving_) sent = Send(*arriving_, half_taken ? std::nullopt : settled_ms, relay);
  if (sent && half_taken) {
    Delivery delivery = intake_->follower->AsDelivery();
    delivery.snapshot = intake_->fresh && !arriving_;
    sent = SendInPieces(delivery, settled_ms, relay);
  }
  if (sent && joiner_->partial()) sent = sink(*joiner_->partial());
  for (const auto& queued : queued_) {
    if (sent) sent = sink(*std::get_if<v1::WatchResponse>(&queued));
  }
  return sent;
}

}  // namespace curvecast
