#include "curvecast/server/catalog/catalog.h"

#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/long_list.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/publish/draft.h"
#include "curvecast/core/world/publish/replacements.h"
#include "curvecast/core/world/publish/run_deriver.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/sync/low_priority.h"
#include "curvecast/server/catalog/cancellable.h"
#include "curvecast/server/catalog/turn.h"

namespace curvecast {
namespace {

double JustAfter(double time_ms) { return std::nextafter(time_ms, HUGE_VAL); }
double JustBefore(double time_ms) { return std::nextafter(time_ms, -HUGE_VAL); }

// Counting the bytes of a long list is itself slow.
bool IsLarge(const v1::PublishRequest& request, const Snapshot& base) {
  constexpr int kManyItems = 2'000;
  const auto is_long = [](const v1::Asset& put) { return LongListSize(put) >= kManyItems; };
  const auto is_in_long = [&](const v1::Replacement& replacement) {
    const EntryPtr& whole = base.Find(replacement.items().name());
    return whole && is_long(whole->spec());
  };
  return std::ranges::any_of(request.puts(), is_long) ||
         std::ranges::any_of(request.replacements(), is_in_long) ||
         request.ByteSizeLong() >= kLargeCompileBytes;
}

}  // namespace

// What one publish keeps from one attempt to the next.
struct Catalog::Tries {
  std::unique_lock<std::timed_mutex> lock;
  std::optional<Turn> turn;
  std::optional<Draft> draft;
  bool is_slow = false;
  bool gave_way = false;
};

Catalog::Catalog(std::unique_ptr<Store> store, CatalogOptions options)
    : options_(std::move(options)),
      store_(std::move(store)),
      shared_(dynamic_cast<SharedStore*>(store_.get())),
      archive_(*store_),
      runs_(std::make_shared<RunDeriver>()) {}

// Each has a thread that uses the other members.
Catalog::~Catalog() {
  follower_ = {};
  reclaimer_.reset();
  clock_.reset();
}

Result<std::unique_ptr<Catalog>> Catalog::Open(std::unique_ptr<Store> store,
                                               CatalogOptions options) {
  std::unique_ptr<Catalog> catalog(new Catalog(std::move(store), std::move(options)));
  auto loaded = catalog->shared_ != nullptr ? catalog->Join() : catalog->Load();
  if (!loaded) return Forward(loaded);
  catalog->reclaimer_ = std::make_unique<Reclaimer>(*catalog->store_, *catalog->clock_);
  return catalog;
}

Result<> Catalog::Load() {
  // Everything is read before anything is written, so that a damaged store is left as it is.
  const auto range = store_->Range();
  if (!range) return Forward(range);
  Result<v1::Commit> newest;
  if (*range) newest = store_->ReadSnapshot((*range)->newest);
  if (!newest) return Forward(newest);

  auto clock = ServerClock::Start(*store_, options_.machine, [this](const Result<>& written) {
    // That one row can be written does not show that damage elsewhere is gone.
    const Result<> health = Health();
    if (health || health.error().code != ErrorCode::kDataLoss) NoteHealth(written);
  });
  if (!clock) return Forward(clock);
  clock_ = std::move(*clock);
  if (!*range) {
    spdlog::info("starting a new catalog");
    newest = FirstCommit(NewCommitId(), clock_->NowMs());
    if (auto appended = store_->Append(*newest); !appended) return appended;
  }
  timeline_ = std::make_shared<Timeline>(Snapshot().After(std::move(*newest)));
  Announce();
  return {};
}

uint64_t Catalog::NewCommitId() { return std::uniform_int_distribution<uint64_t>(1)(random_); }

History Catalog::Read() const {
  const std::lock_guard lock(mutex_);
  const double now_ms = clock_->NowMs();
  double settled_ms = promised_ms_ ? std::min(now_ms, JustBefore(*promised_ms_)) : now_ms;
  if (shared_ != nullptr) settled_ms = std::min(settled_ms, head_.settled_ms);
  return {timeline_, now_ms, settled_ms, &archive_, runs_};
}

Result<v1::PublishResponse> Catalog::Publish(const v1::PublishRequest& request,
                                             const std::function<bool()>& cancelled,
                                             const Vet& vet) {
  if (cancelled()) return Fail(ErrorCode::kCancelled, "the publish was cancelled");
  if (auto current = CatchUp(); !current) return Forward(current);
  Tries tries{std::unique_lock(publishing_, std::defer_lock)};
  // The first attempt compiles before it takes the lock and the turn. A later one keeps them unless
  // it has much to compile again, and otherwise loses only if the turn runs out.
  constexpr int kAttempts = 6;
  for (int lost = 0; lost < kAttempts; lost += std::exchange(tries.gave_way, false) ? 0 : 1) {
    auto response = Attempt(request, cancelled, vet, tries);
    if (!response) return Forward(response);
    if (*response) return std::move(**response);
  }
  return Fail(ErrorCode::kUnavailable, "this node was too slow to use its turn; nothing changed");
}

Result<std::optional<v1::PublishResponse>> Catalog::Attempt(const v1::PublishRequest& request,
                                                            const std::function<bool()>& cancelled,
                                                            const Vet& vet, Tries& tries) {
  // A retry, or a publish that changes nothing, also says that the work is safe.
  if (auto in_place = store_->CheckInPlace(); !in_place) return Forward(in_place);
  // Read before the request id is looked for, so that a twin that lands in between is noticed.
  const History history = Read();
  if (!request.request_id().empty()) {
    const auto first = store_->FindRequest(request.request_id());
    if (!first) return Forward(first);
    if (*first) {
      const auto safe = shared_ != nullptr ? shared_->AwaitDurable() : Result<>();
      return safe.and_then([&] { return CatchUp(); }).and_then([&] {
        return Repeat(request, **first);
      });
    }
  }
  if (auto ok = vet ? vet(history) : Result<>(); !ok) return Forward(ok);
  const auto started = std::chrono::steady_clock::now();
  const auto is_slow = [&] {
    return tries.is_slow |=
           std::chrono::steady_clock::now() - started > std::chrono::milliseconds(5);
  };
  const auto give_way = [&] {
    if (!tries.lock || !is_slow()) return;
    tries.turn.reset();
    tries.lock.unlock();
    tries.gave_way = true;
  };
  auto prepared =
      Prepare(history, request, cancelled, {tries.draft ? &*tries.draft : nullptr, give_way});
  is_slow();
  if (!prepared) return Forward(prepared);
  const Draft* draft = &tries.draft.emplace(std::move(*prepared));
  if (cancelled()) return Fail(ErrorCode::kCancelled, "the publish was cancelled");

  Result<SnapshotPtr> made = history.timeline->newest();
  if (!request.dry_run() && !draft->changes().empty()) {
    while (!tries.lock && !tries.lock.try_lock_for(kAskCancelledEvery)) {
      if (cancelled()) return Fail(ErrorCode::kCancelled, "the publish was cancelled");
    }
    std::optional<Turn>& turn = tries.turn;
    const auto take_turn = [&]() -> Result<> {
      const auto head = turn.emplace(*shared_).Take(NowMs() - history.now_ms, cancelled);
      return head ? CatchUp() : Forward(head);
    };
    if (shared_ != nullptr && !turn) {
      if (auto taken = take_turn(); !taken) return Forward(taken);
    }
    // A compaction while it compiled may have taken the phases that a rollback brings back.
    if (request.has_rollback()) {
      const auto oldest = OldestRevision();
      if (!oldest) return Forward(oldest);
      if (request.rollback().revision() < *oldest) {
        return Fail(ErrorCode::kOutOfRange,
                    "rollback.revision: revision {} has just been compacted",
                    request.rollback().revision());
      }
    }
    const double lead_ms = request.has_lead_ms() ? request.lead_ms() : options_.default_lead_ms;
    made = Commit(*draft, *made, lead_ms);
    if (!made && made.error().code == ErrorCode::kAborted) {
      made = take_turn().map([] { return SnapshotPtr(); });
    }
    if (!made) return Forward(made);
    if (!*made) return std::nullopt;
    turn.reset();
    tries.lock.unlock();
  }

  v1::PublishResponse response;
  *response.mutable_stamp() = Read().StampFor(**made, {});
  response.set_effect_ms((*made)->effect_ms());
  *response.mutable_changes() = draft->changes();
  return response;
}

Result<Draft> Catalog::Prepare(const History& history, const v1::PublishRequest& request,
                               const std::function<bool()>& cancelled, const Retry& retry) const {
  Result<SnapshotPtr> earlier;
  if (request.has_rollback()) {
    const internal::Accounted accounted(true);
    earlier = history.AtRevision(request.rollback().revision());
  }
  if (!earlier) return Forward(earlier, "rollback.revision");
  const auto create = [&](const std::stop_token& stop) {
    const SnapshotPtr& base = history.timeline->newest();
    return CheckGrowth(*base, request, options_.most_asset_bytes).and_then([&] {
      return Draft::Create(base, request, *earlier, stop, retry);
    });
  };
  // A rollback is a small request that may bring back any amount. A second try holds the lock, and
  // so must not give way.
  const bool large = retry.draft == nullptr &&
                     (request.has_rollback() || IsLarge(request, *history.timeline->newest()));
  return large ? RunCancellable(cancelled, create) : create({});
}

Result<v1::PublishResponse> Catalog::Repeat(const v1::PublishRequest& request,
                                            const v1::Commit& first) const {
  if (first.request_hash() != RequestHash(request)) {
    return Fail(ErrorCode::kAlreadyExists,
                "request_id: it made revision {} with a different request", first.revision());
  }
  const History history = Read();
  v1::PublishResponse response;
  *response.mutable_stamp() = history.StampFor(*history.timeline->newest(), {});
  response.mutable_stamp()->set_revision(first.revision());
  response.set_effect_ms(first.effect_ms());
  *response.mutable_changes() = first.changes();
  return response;
}

Result<SnapshotPtr> Catalog::Commit(const Draft& draft, const SnapshotPtr& base, double lead_ms) {
  // Once its time has been promised, nothing may stop it half way.
  const internal::MeterScope unmetered(nullptr);
  const std::lock_guard changing(changing_);
  std::unique_lock lock(mutex_);
  // Holding on to the old timeline also keeps its destruction out from under the lock.
  const std::shared_ptr<const Timeline> before = timeline_;
  if (before->newest() != base) return nullptr;
  const double now_ms = clock_->NowMs();
  // A reader may have been told that this very instant is settled.
  const double effect_ms = std::max(
      {now_ms + lead_ms, JustAfter(std::max(now_ms, head_.settled_ms)), base->effect_ms()});
  promised_ms_ = effect_ms;
  lock.unlock();

  const Applied applied = draft.Apply(NewCommitId(), now_ms, effect_ms);
  auto after = std::make_shared<Timeline>(*before);
  after->Append(applied.snapshot);
  ForgetOld(*after, now_ms);
  const v1::Commit& header = applied.snapshot->header();
  std::vector<const v1::StoredAsset*> puts;
  for (const EntryPtr& put : applied.puts) puts.push_back(&put->stored());
  auto appended = store_->AppendWith(header, puts);

  lock.lock();
  promised_ms_.reset();
  if (appended) timeline_ = std::move(after);
  lock.unlock();

  if (appended || appended.error().code != ErrorCode::kAborted) NoteHealth(appended);
  if (!appended) return Forward(appended);
  if (shared_ != nullptr) ids_.Add({header.revision(), header.commit_id()});
  Announce();
  spdlog::info("revision {} by {}: {} put, {} deleted", header.revision(), Quoted(header.author()),
               puts.size(), header.deletes_size());
  return applied.snapshot;
}

void Catalog::ForgetOld(Timeline& timeline, double now_ms) const {
  constexpr size_t kMostPoints = 30'000;
  timeline.ForgetBefore(now_ms - options_.recent_ms);
  timeline.DropCompiled(now_ms, kMostPoints);
}

void Catalog::Announce() { announcer_.Announce(*Read().timeline); }

void Catalog::NoteHealth(const Result<>& health) {
  std::unique_lock lock(mutex_);
  if (std::exchange(health_, health).has_value() == health.has_value()) return;
  lock.unlock();
  if (health) return spdlog::info("the store works again");
  spdlog::error("publishes fail until the store is back: {}", health.error().message);
}

Result<> Catalog::Health() const {
  if (auto in_place = store_->CheckInPlace(); !in_place) return in_place;
  const std::lock_guard lock(mutex_);
  return health_;
}

uint64_t Catalog::losses() const {
  const std::lock_guard lock(mutex_);
  return losses_;
}

}  // namespace curvecast
