#include "curvecast/core/world/publish/saved_runs.h"

#include <algorithm>
#include <set>

namespace curvecast {

Result<std::vector<v1::SavedRun>> RunsToSave(const History& history, uint64_t oldest,
                                             std::span<const uint64_t> rollbacks) {
  const auto first = history.AtRevision(oldest);
  if (!first) return Forward(first);
  std::vector<const Entry*> clocks;
  std::set<std::pair<std::string, uint64_t>> needed;
  (*first)->ForEach("", [&](const EntryPtr& entry) {
    if (entry->spec().has_clock()) clocks.push_back(entry.get());
    if (MayHaveRuns(*entry, -HUGE_VAL)) needed.emplace(entry->key(), entry->edit().revision());
    // A later rollback to this revision passes over the edit that brought the phases back.
    if (entry->edit().phases_from() != 0) needed.emplace(entry->key(), entry->edit().phases_from());
    return true;
  });
  for (const uint64_t revision : rollbacks) {
    const auto rollback = history.AtRevision(revision);
    if (!rollback) return Forward(rollback);
    for (const v1::Change& change : (*rollback)->header().changes()) {
      const EntryPtr& entry = (*rollback)->Find(change.name());
      const uint64_t from = entry ? entry->edit().phases_from() : 0;
      if (from != 0 && from <= oldest) needed.emplace(change.name(), from);
    }
  }
  std::vector<RunSource::Version> versions;
  versions.reserve(needed.size());
  for (const auto& [name, edit] : needed) versions.push_back({name, edit});

  std::vector<v1::SavedRun> saved;
  // So many states are worked out at a time.
  constexpr size_t kStatesAtOnce = 250'000;
  const size_t at_once = 1 + kStatesAtOnce / (1 + versions.size());
  for (size_t done = 0; done < clocks.size(); done += at_once) {
    const auto some = std::span(clocks).subspan(done, std::min(at_once, clocks.size() - done));
    const auto states = history.runs->Derive(history, oldest, versions, some);
    if (!states) return Forward(states);
    for (size_t clock = 0; clock < some.size(); ++clock) {
      v1::SavedRun run;
      run.set_clock(some[clock]->key());
      for (size_t i = 0; i < versions.size(); ++i) {
        const v1::AssetState& state = *(*states)[i * some.size() + clock];
        if (IsAsAuthored(state)) continue;
        v1::SavedState& one = *run.add_states();
        one.set_name(std::string(versions[i].name));
        one.set_edit(versions[i].edit);
        *one.mutable_state() = state;
      }
      if (!run.states().empty()) saved.push_back(std::move(run));
    }
  }
  return saved;
}

}  // namespace curvecast
