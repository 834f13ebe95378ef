// The part of Catalog that keeps up with other nodes.

#include <spdlog/spdlog.h>

#include "curvecast/core/world/publish/run_deriver.h"
#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/catalog/database_clock.h"
#include "curvecast/server/catalog/turn.h"

namespace curvecast {
namespace {

Result<bool> StillHas(const Store& store, const Head& head, const Snapshot& snapshot) {
  if (snapshot.revision() < head.revision) return HasCommit(store, snapshot);
  return snapshot.revision() == head.revision && snapshot.header().commit_id() == head.commit_id;
}

}  // namespace

Result<> Catalog::Join() {
  auto clock = DatabaseClock::Start(*shared_, options_.machine.uptime_ms);
  if (!clock) return Forward(clock);
  clock_ = std::move(*clock);

  Result<Head> head = shared_->Settle();
  while (head && !head->revision) {
    Turn turn(*shared_);
    head = turn.Take(0, [] { return false; });
    if (!head || head->revision) break;
    spdlog::info("starting a new catalog");
    auto appended = store_->Append(FirstCommit(NewCommitId(), NowMs()));
    if (!appended && appended.error().code != ErrorCode::kAborted) return appended;
    head = shared_->Settle();
  }
  if (!head) return Forward(head);
  auto timeline = StartAt(*head->revision);
  if (!timeline) return Forward(timeline);
  timeline_ = std::move(*timeline);
  if (auto current = CatchUp(); !current) return current;
  follower_ = std::jthread(std::bind_front(&Catalog::KeepFollowing, this));
  return {};
}

Result<std::shared_ptr<Timeline>> Catalog::StartAt(uint64_t revision) {
  auto newest = store_->ReadSnapshot(revision);
  if (!newest) return Forward(newest);
  if (auto loaded = ids_.Load(*store_, revision); !loaded) return Forward(loaded);
  return std::make_shared<Timeline>(Snapshot().After(std::move(*newest)));
}

void Catalog::KeepFollowing(const std::stop_token& stop) {
  // A notification can be missed, so it only cuts the wait short. `settled_ms` lags by this much.
  constexpr int kSettleEveryMs = 50;
  while (!stop.stop_requested()) {
    shared_->AwaitNews(kSettleEveryMs);
    std::ignore = CatchUp();
  }
}

Result<> Catalog::CatchUp() {
  if (shared_ == nullptr) return {};
  // The head is read under the lock. An older head would look like a loss of commits.
  const std::lock_guard changing(changing_);
  const auto follow = [&] {
    return shared_->Settle().and_then([&](const Head& head) { return Follow(head); });
  };
  Result<> followed = follow();
  // Another node has compacted what this one was about to read.
  if (!followed && followed.error().code == ErrorCode::kOutOfRange) followed = follow();
  NoteHealth(followed);
  return followed;
}

Result<> Catalog::Reach(const CommitMark& mark) {
  const auto has_it = [&] { return mark.revision <= Read().revision() && !ids_.Contradict(mark); };
  if (has_it()) return {};
  if (auto current = CatchUp(); !current) {
    return Forward(current, fmt::format("this node lacks revision {}", mark.revision));
  }
  if (has_it()) return {};
  return Fail(ErrorCode::kDataLoss,
              "revision {}, which this client has seen, is lost, as after a failover of the "
              "database; nothing was done, and calls now carry on from revision {}",
              mark.revision, Read().revision());
}

Result<> Catalog::Follow(const Head& head) {
  if (!head.revision) return Fail(ErrorCode::kDataLoss, "the database has lost the catalog");
  // Holding on to the old timeline also keeps its destruction out from under the lock.
  const std::shared_ptr<const Timeline> before = Read().timeline;
  const auto intact = StillHas(*store_, head, *before->newest());
  if (!intact) return Forward(intact);

  auto after = std::make_shared<Timeline>(*before);
  if (!*intact || before->newest()->revision() < head.oldest) {
    auto fresh = StartAt(*head.revision);
    if (!fresh) return Forward(fresh);
    after = std::move(*fresh);
  }
  while (after->newest()->revision() < *head.revision) {
    const Snapshot& last = *after->newest();
    auto next = ReadAfter(*store_, last, last.revision() + 1, Keeper::kCatalog);
    if (!next) return Forward(next);
    ids_.Add({(*next)->revision(), (*next)->header().commit_id()});
    after->Append(std::move(*next));
    ForgetOld(*after, NowMs());
  }
  after->ForgetBelow(head.oldest);
  if (!*intact) {
    spdlog::error(
        "the database has lost commits, as after a failover: this node was at revision {}, and "
        "starts again from the database's revision {}",
        before->newest()->revision(), *head.revision);
  }
  if (!*intact || head.oldest != head_.oldest) archive_.ForgetBelow(*intact ? head.oldest : -1ULL);

  {
    const std::lock_guard lock(mutex_);
    timeline_ = std::move(after);
    head_ = head;
    losses_ += *intact ? 0 : 1;
    if (!*intact) runs_ = std::make_shared<RunDeriver>();
  }
  Announce();
  return {};
}

}  // namespace curvecast
