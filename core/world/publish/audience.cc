#include "curvecast/core/world/publish/audience.h"

#include <algorithm>

#include "curvecast/core/world/publish/patches.h"

namespace curvecast {

Result<Delivery> Audience::Everything(const History& history, const Snapshot& snapshot) {
  Delivery delivery = scope_.Everything(snapshot);
  std::erase_if(delivery.puts, [&](const EntryPtr& put) { return IsPrivate(*put); });
  if (!with_runs_) return delivery;
  clocks_.emplace();
  for (const EntryPtr& put : delivery.puts) Note(put->stored());
  if (auto ok = AddRuns(history, snapshot, delivery); !ok) return Forward(ok);
  return delivery;
}

Result<Delivery> Audience::Difference(const History& history, const Snapshot& before,
                                      const Snapshot& after) {
  Delivery delivery = scope_.Difference(before, after);
  LeaveOutPrivate(before, delivery);
  if (with_runs_) {
    if (auto ok = AddRunsOfStep(history, before, after, delivery); !ok) return Forward(ok);
  }
  if (with_patches_) CutToPatches(before, delivery);
  return delivery;
}

void Audience::CutToPatches(const Snapshot& before, Delivery& delivery) const {
  for (EntryPtr& put : delivery.puts) {
    const EntryPtr& old = before.Find(put->key());
    if (!old || IsPrivate(*old)) continue;
    EntryPtr smaller = PatchOrWhole(put, old.get());
    if (smaller != put && scope_.Reaches(before, put->key())) put = std::move(smaller);
  }
}

Result<> Audience::AddRunsOfStep(const History& history, const Snapshot& before,
                                 const Snapshot& after, Delivery& delivery) {
  Follow(delivery.header);
  std::vector<const Entry*> joining;
  for (const EntryPtr& put : delivery.puts) {
    Note(put->stored());
    if (put->spec().has_clock() && BeganBefore(*put, after.revision()) &&
        !scope_.Reaches(before, put->key()))
      joining.push_back(put.get());
  }
  // A clock that comes into scope in mid-run brings its states of the assets that were there.
  if (!joining.empty()) {
    std::vector<EntryPtr> all = scope_.Everything(after).puts;
    std::erase_if(all, [&](const EntryPtr& entry) {
      return !std::ranges::binary_search(delivery.puts, entry->key(), {}, &Entry::key) &&
             std::ranges::none_of(joining, [&](const Entry* clock) {
               return BelongsInRuns(*entry, *clock, after.effect_ms());
             });
    });
    delivery.puts = std::move(all);
  }
  return AddRuns(history, after, delivery);
}

void Audience::LeaveOutPrivate(const Snapshot& before, Delivery& delivery) const {
  std::erase_if(delivery.puts, [&](const EntryPtr& put) { return IsPrivate(*put); });
  auto& deletes = *delivery.header.mutable_deletes();
  const auto is_private = [&](const std::string& name) { return IsPrivate(*before.Find(name)); };
  deletes.erase(std::remove_if(deletes.begin(), deletes.end(), is_private), deletes.end());
  if (!delivery.puts.empty() || !deletes.empty()) return;
  delivery.header.clear_author();
  delivery.header.clear_note();
}

void Audience::Follow(const v1::Commit& sent) {
  if (!clocks_) return;
  for (const std::string& name : sent.deletes()) clocks_->erase(name);
  for (const v1::StoredAsset& put : sent.puts()) Note(put);
}

void Audience::Note(const v1::StoredAsset& put) {
  if (clocks_ && put.spec().has_clock()) clocks_->insert(put.spec().name());
}

Result<> Audience::AddRuns(const History& history, const Snapshot& snapshot, Delivery& delivery) {
  std::vector<EntryPtr*> edited;
  std::vector<RunSource::Version> versions;
  for (EntryPtr& put : delivery.puts) {
    if (!MayHaveRuns(*put, snapshot.effect_ms())) continue;
    edited.push_back(&put);
    versions.push_back({put->key(), put->edit().revision()});
  }
  if (edited.empty()) return {};
  if (!clocks_) {
    clocks_.emplace();
    for (const EntryPtr& entry : scope_.Everything(snapshot).puts) Note(entry->stored());
  }
  std::vector<const Entry*> clocks;
  for (const std::string& name : *clocks_) {
    const Entry& clock = *snapshot.Find(name);
    const auto needs_it = [&](const EntryPtr* put) {
      return BelongsInRuns(**put, clock, snapshot.effect_ms());
    };
    if (std::ranges::any_of(edited, needs_it)) clocks.push_back(&clock);
  }
  if (clocks.empty()) return {};

  const auto states = history.runs->Derive(history, snapshot.revision(), versions, clocks);
  if (!states) return Forward(states);
  for (size_t i = 0; i < edited.size(); ++i) {
    const auto row = std::span(*states).subspan(i * clocks.size(), clocks.size());
    if (std::ranges::all_of(row, [](const StatePtr& state) { return IsAsAuthored(*state); }))
      continue;
    *edited[i] = (*edited[i])->With([&](v1::StoredAsset& stored) {
      for (size_t clock = 0; clock < clocks.size(); ++clock) {
        if (IsAsAuthored(*row[clock])) continue;
        v1::RunState& run = *stored.add_runs();
        run.set_clock(clocks[clock]->key());
        *run.mutable_state() = *row[clock];
      }
    });
  }
  return {};
}

}  // namespace curvecast
