#include "curvecast/core/world/sync/scoped_walk.h"

#include <algorithm>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/references.h"

namespace curvecast {

void ScopedWalk::MoveTo(SnapshotPtr snapshot) {
  at_ = std::move(snapshot);
  passed_ = at_->revision();
  listed_.clear();
  listed_to_ = 0;
  referred_.reset();
}

Result<std::optional<Step>> ScopedWalk::Next(const History& history, double until_ms) {
  while (true) {
    auto step = Candidate(history, until_ms);
    if (!step || !*step) return step;
    if ((*step)->after->effect_ms() > until_ms) return std::nullopt;
    at_ = (*step)->after;
    passed_ = at_->revision();
    if (!listed_.empty()) listed_.pop_front();
    internal::Spend(2 * at_->header().changes().size());
    if (!scope_.Touches(*(*step)->before, *at_)) continue;
    if (!referred_ || !RefersToUnlisted(*at_)) return step;
    // What it now refers to may have changed in a revision that was passed over.
    const auto whole = history.StepTo(passed_);
    if (!whole) return Forward(whole);
    MoveTo(whole->after);
    return *whole;
  }
}

Result<std::optional<Step>> ScopedWalk::Candidate(const History& history, double until_ms) {
  const SnapshotPtr& oldest = history.timeline->oldest();
  if (history.archive != nullptr && passed_ + 1 < oldest->revision() && passed_ >= listed_to_) {
    const auto last =
        until_ms < oldest->effect_ms() ? history.RevisionAt(until_ms) : oldest->revision();
    if (!last) return Forward(last);
    if (*last <= passed_) return std::nullopt;
    if (auto ok = ListUpTo(history, *last); !ok) return Forward(ok);
  }
  if (listed_.empty() && passed_ < listed_to_) {
    passed_ = listed_to_;
    return Candidate(history, until_ms);
  }
  if (listed_.empty() && referred_ && passed_ >= oldest->revision())
    MoveTo(history.timeline->AtRevision(passed_));

  const bool from_archive =
      history.archive != nullptr && (referred_ || passed_ + 1 < oldest->revision());
  if (from_archive) internal::Spend(1'000);
  auto next = from_archive
                  ? history.archive->After(*at_, listed_.empty() ? passed_ + 1 : listed_.front())
                  : history.After(*at_);
  if (!next) return Forward(next);
  if (!*next) return std::nullopt;
  return Step{at_, std::move(*next)};
}

Result<> ScopedWalk::ListUpTo(const History& history, uint64_t last) {
  listed_to_ = last;
  // Each name costs a query, as each revision does.
  const bool few = last - passed_ < 8 * (scope_.prefixes().size() + 1);
  if (few || scope_.IsUnderAPrefix("")) {
    for (uint64_t revision = passed_ + 1; revision <= last; ++revision) listed_.push_back(revision);
    return {};
  }
  if (!referred_) referred_ = scope_.ReachedByReference(*at_);
  std::vector<std::string> names = scope_.prefixes();
  names.insert(names.end(), referred_->begin(), referred_->end());
  const auto found = history.archive->RevisionsUnder(names, passed_, last);
  if (!found) return Forward(found);
  listed_.assign(found->begin(), found->end());
  return {};
}

bool ScopedWalk::RefersToUnlisted(const Snapshot& snapshot) const {
  return std::ranges::any_of(snapshot.header().changes(), [&](const v1::Change& change) {
    const EntryPtr& entry = snapshot.Find(change.name());
    if (!entry || !scope_.Reaches(snapshot, change.name())) return false;
    return std::ranges::any_of(entry->references(), [&](const Reference& reference) {
      return !scope_.IsUnderAPrefix(reference.target) && !referred_->contains(reference.target);
    });
  });
}

}  // namespace curvecast
