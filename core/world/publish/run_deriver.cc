#include "curvecast/core/world/publish/run_deriver.h"

#include <algorithm>
#include <iterator>
#include <map>
#include <utility>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/playback/continuity.h"
#include "curvecast/v1/saved_run.pb.h"

namespace curvecast {
namespace {

using Version = RunSource::Version;

StatePtr Shared(v1::AssetState state) {
  if (IsAsAuthored(state)) return Unowned(v1::AssetState::default_instance());
  return std::make_shared<v1::AssetState>(std::move(state));
}

Failure Overtaken() { return Fail(ErrorCode::kAborted, "a compaction came in between"); }

// One try at Derive. It walks back from the versions that are wanted until it meets states that
// are known, and then forward again. It holds no revision that it has passed.
class Derivation {
 public:
  Derivation(const History& history, uint64_t revision, std::span<const Entry* const> clocks,
             RunMemo& memo, uint64_t& oldest)
      : history_(history), clocks_(clocks), memo_(memo), oldest_(oldest), must_be_kept_(revision) {}

  Result<std::vector<StatePtr>> Run(std::span<const Version> wanted) {
    for (const Version& version : wanted) Need(version);
    // Each edit needs only earlier ones, so this meets those that it adds.
    for (auto edit = plan_.end(); edit != plan_.begin();) {
      --edit;
      if (auto ok = Plan(edit->first, edit->second); !ok) return Forward(ok);
    }
    for (auto& [edit, nodes] : plan_) {
      if (auto ok = WorkOut(edit, nodes); !ok) return Forward(ok);
    }
    std::vector<StatePtr> states;
    states.reserve(wanted.size() * clocks_.size());
    for (const Version& version : wanted)
      std::ranges::copy(At(version).states, std::back_inserter(states));
    return states;
  }

 private:
  // One version of one asset.
  struct Node {
    // One for each clock. Empty until they are known, and again once nothing needs them.
    std::vector<StatePtr> states;
    bool known = false;
    int users = 0;
    // The versions that it is worked out from, where it needs them.
    Node* previous = nullptr;
    // The one whose phases it takes: what a rollback brings back, or a carriage's leader.
    Node* restored = nullptr;
  };
  using Nodes = std::map<std::string, Node, std::less<>>;

  Node& At(Version version) { return plan_[version.edit][std::string(version.name)]; }
  Node& Need(Version version) {
    Node& node = At(version);
    ++node.users;
    return node;
  }
  static void Release(Node* node) {
    if (node != nullptr && --node->users == 0) node->states = std::vector<StatePtr>();
  }

  bool Recall(Version version, Node& node) {
    std::vector<StatePtr> states;
    for (const Entry* clock : clocks_) {
      states.push_back(BeganBefore(*clock, version.edit) ? memo_.Find(*clock, version)
                                                         : Shared({}));
      if (!states.back()) return false;
    }
    node.states = std::move(states);
    return node.known = true;
  }

  Result<> Plan(uint64_t edit, Nodes& nodes) {
    bool all_known = true;
    for (auto& [name, node] : nodes) all_known &= Recall({name, edit}, node);
    if (all_known) return {};
    if (edit <= oldest_) return ReadSaved(edit, nodes);
    const auto step = history_.StepTo(edit);
    if (!step) {
      const bool compacted =
          step.error().code == ErrorCode::kOutOfRange && history_.archive != nullptr;
      return compacted ? ReadSaved(edit, nodes) : Forward(step);
    }
    must_be_kept_ = std::min(must_be_kept_, edit - 1);
    // This may add leaders to `nodes`.
    for (auto& [name, node] : nodes) {
      const EntryPtr& now = step->after->Find(name);
      const Entry* leader = now ? step->after->Find(now->leader_name()).get() : nullptr;
      if (node.known || leader == nullptr || PhaseOrigin(*leader) == 0) continue;
      const Version version{leader->key(), leader->edit().revision()};
      node.restored = &Need(version);
      if (version.edit == edit) Recall(version, *node.restored);
    }
    for (auto& [name, node] : nodes) {
      if (node.known) continue;
      const EntryPtr& old = step->before->Find(name);
      const EntryPtr& now = step->after->Find(name);
      if (!now)
        return Fail(ErrorCode::kDataLoss, "{}: revision {} lacks it", AssetLabel(name), edit);
      const bool builds_on_old = !now->edit().has_phases_from() || now->edit().blend_end_ms() != 0;
      if (old && builds_on_old && MayHaveRuns(*old, step->after->effect_ms()))
        node.previous = &Need({name, old->edit().revision()});
      if (now->edit().phases_from() != 0) node.restored = &Need({name, now->edit().phases_from()});
    }
    return {};
  }

  Result<> ReadSaved(uint64_t edit, Nodes& nodes) {
    if (auto ok = LoadSaved(); !ok) return ok;
    for (auto& [name, node] : nodes) {
      if (std::exchange(node.known, true)) continue;
      const auto found = saved_.find({edit, name});
      node.states = found != saved_.end() ? found->second : std::vector(clocks_.size(), Shared({}));
      Remember({name, edit}, node);
    }
    return {};
  }

  Result<> LoadSaved() {
    if (std::exchange(has_saved_, true)) return {};
    for (size_t i = 0; i < clocks_.size(); ++i) {
      v1::SavedRun run;
      const auto oldest = history_.archive->ReadRun(clocks_[i]->key(), run);
      if (!oldest) return Forward(oldest);
      oldest_ = *oldest;
      if (oldest_ > must_be_kept_) return Overtaken();
      for (v1::SavedState& saved : *run.mutable_states()) {
        if (!BeganBefore(*clocks_[i], saved.edit())) continue;
        const auto row =
            saved_.try_emplace({saved.edit(), saved.name()}, clocks_.size(), Shared({}));
        row.first->second[i] = Shared(std::move(*saved.mutable_state()));
      }
    }
    return {};
  }

  Result<> WorkOut(uint64_t edit, Nodes& nodes) {
    if (std::ranges::all_of(nodes, [](const auto& named) { return named.second.known; })) return {};
    const auto step = history_.StepTo(edit);
    if (!step) return step.error().code == ErrorCode::kOutOfRange ? Overtaken() : Forward(step);
    // The clocks as they were then. Null for a run that had not begun.
    std::vector<const Entry*> then;
    for (const Entry* clock : clocks_) {
      const Entry* found = step->after->Find(clock->key()).get();
      const bool same_run = found != nullptr && found->spec().has_clock() &&
                            found->stored().run() == clock->stored().run();
      then.push_back(same_run ? found : nullptr);
    }
    for (const bool carriages : {false, true}) {
      for (auto& [name, node] : nodes) {
        if (node.known || step->after->Find(name)->leader_name().empty() == carriages) continue;
        // The last step's own entry is already compiled.
        EntryPtr old = step->before->Find(name);
        EntryPtr& last = last_entries_[name];
        if (old && last && last->edit().revision() == old->edit().revision()) old = last;
        last = step->after->Find(name);
        Cross(old.get(), *last, step->after->effect_ms(), then, node);
        // If the call is ended, the next goes on from here.
        Remember({name, edit}, node);
      }
    }
    return {};
  }

  static void Cross(const Entry* old, const Entry& now, double effect_ms,
                    std::span<const Entry* const> clocks, Node& node) {
    const RunCrossing crossing(old, now, now.edit(), effect_ms);
    for (size_t i = 0; i < clocks.size(); ++i) {
      const Entry* clock = clocks[i];
      if (clock == nullptr || clock->key() == now.clock_name()) {
        node.states.push_back(Shared({}));
        continue;
      }
      const v1::AssetState* before = &v1::AssetState::default_instance();
      if (node.previous != nullptr) before = node.previous->states[i].get();
      if (old != nullptr && clock->key() == old->clock_name()) before = &StateIn(*old, *clock);
      const double phase_ms = node.restored != nullptr ? node.restored->states[i]->phase_ms() : 0;
      node.states.push_back(Shared(crossing.StateAfter(*clock, *before, *clock, phase_ms)));
    }
    node.known = true;
    Release(node.previous);
    Release(node.restored);
  }

  void Remember(Version version, const Node& node) {
    for (size_t i = 0; i < clocks_.size(); ++i) {
      if (BeganBefore(*clocks_[i], version.edit))
        memo_.Keep(*clocks_[i], version, node.states[i], *history_.timeline->newest());
    }
  }

  const History& history_;
  std::span<const Entry* const> clocks_;
  RunMemo& memo_;
  // The oldest revision in the store, as far as is known. Memory may still hold older ones.
  uint64_t& oldest_;
  // By edit.
  std::map<uint64_t, Nodes> plan_;
  std::map<std::string, EntryPtr> last_entries_;
  // What a compaction saved is for the oldest revision then. A newer one may lack what is needed.
  uint64_t must_be_kept_;
  bool has_saved_ = false;
  std::map<std::pair<uint64_t, std::string>, std::vector<StatePtr>> saved_;
};

}  // namespace

Result<std::vector<StatePtr>> RunDeriver::Derive(const History& history, uint64_t revision,
                                                 std::span<const Version> versions,
                                                 std::span<const Entry* const> clocks) const {
  if (versions.size() == 1 && clocks.size() == 1) {
    if (StatePtr state = memo_.Find(*clocks[0], versions[0])) return std::vector{std::move(state)};
  }
  // The edits are stored ones, however small the request.
  const internal::Accounted accounted(true);
  // Each try that fails has met another compaction.
  for (uint64_t oldest = 0; oldest <= revision;) {
    auto states = Derivation(history, revision, clocks, memo_, oldest).Run(versions);
    if (states || states.error().code != ErrorCode::kAborted) return states;
  }
  return Fail(ErrorCode::kOutOfRange, "revision {} is no longer kept", revision);
}

}  // namespace curvecast
