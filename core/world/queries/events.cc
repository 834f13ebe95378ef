#include "curvecast/core/world/queries/events.h"

#include <algorithm>
#include <set>
#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/playback/passings.h"
#include "curvecast/core/world/queries/subject.h"
#include "curvecast/core/world/sync/scoped_walk.h"

namespace curvecast {
namespace {

// Gathers the events of one request, a piece of its window at a time.
class Collector {
 public:
  Collector(const History& history, const v1::EventsRequest& request, const Limits& limits)
      : history_(history),
        request_(request),
        limits_(limits),
        budget_(limits),
        player_(history),
        outcomes_(request.targets_size() + request.instances_size()) {}

  // `window` is in server time if the request's is.
  Result<> Add(const Scene& scene, const TimeWindow& window) {
    const auto under_prefix = UnderPrefix(*scene.content);
    if (!under_prefix) return Forward(under_prefix);
    if (auto ok = PrepareStates(scene, *under_prefix); !ok) return ok;
    std::set<const v1::Asset*> named;
    for (size_t i = 0; i < outcomes_.size(); ++i) {
      if (auto ok = AddAskedFor(i, scene, window, named); !ok) return ok;
    }
    for (const Entry* entry : *under_prefix) {
      if (named.contains(&entry->spec())) continue;
      const auto playback = Published(scene, *Target::Of(*entry));
      if (!playback) return Forward(playback);
      if (auto ok = Play(*playback, entry->spec(), -1, window); !ok) return ok;
    }
    ++pieces_;
    return {};
  }

  [[nodiscard]] size_t pieces() const { return pieces_; }

  v1::EventsResponse Finish(v1::Stamp stamp) {
    for (int i = 0; i < static_cast<int>(outcomes_.size()); ++i) {
      if (outcomes_[i]) continue;
      v1::EventsProblem& problem = *response_.add_problems();
      const int instance = i - request_.targets_size();
      instance < 0 ? problem.set_target(i) : problem.set_instance(instance);
      *problem.mutable_problem() = ToProblem(outcomes_[i].error());
    }
    *response_.mutable_stamp() = std::move(stamp);
    auto& events = *response_.mutable_events();
    std::stable_sort(events.pointer_begin(), events.pointer_end(),
                     [&](const v1::Event* a, const v1::Event* b) {
                       return request_.server_time() ? a->server_ms() < b->server_ms()
                                                     : a->time_ms() < b->time_ms();
                     });
    return std::move(response_);
  }

 private:
  // Those that have events.
  Result<std::vector<const Entry*>> UnderPrefix(const Snapshot& content) {
    std::vector<const Entry*> found;
    Result<> ok;
    if (!request_.has_prefix()) return found;
    content.ForEach(request_.prefix(), [&](const EntryPtr& entry) {
      if (ok = budget_.Spend(1); !ok) return false;
      const auto& compiled = entry->Compiled();
      const TimedAsset* timed = compiled ? (*compiled)->timed() : nullptr;
      if (timed != nullptr && !timed->markers().schedule.empty() && !timed->waits_to_play())
        found.push_back(entry.get());
      return true;
    });
    if (!ok) return Forward(ok);
    return found;
  }

  [[nodiscard]] Result<> PrepareStates(const Scene& scene, std::vector<const Entry*> played) const {
    if (!request_.server_time() || scene.clock.empty()) return {};
    for (const v1::Target& target : request_.targets()) {
      if (const EntryPtr& entry = scene.content->Find(target.name())) played.push_back(entry.get());
    }
    return history_.PrepareStates(scene, played);
  }

  [[nodiscard]] Result<Playback> Published(const Scene& scene, const Target& target) const {
    return request_.server_time() ? Playback::Of(history_, scene, target)
                                  : Playback::AsAuthored(scene, target);
  }

  // Plays the target or instance of this index in `outcomes_`. A target is added to `named`.
  Result<> AddAskedFor(size_t index, const Scene& scene, const TimeWindow& window,
                       std::set<const v1::Asset*>& named) {
    // Negative for a target.
    const int instance = static_cast<int>(index) - request_.targets_size();
    const auto target =
        Target::Find(*scene.content, instance >= 0 ? request_.instances(instance).target()
                                                   : request_.targets(static_cast<int>(index)));
    const auto playback = target.and_then([&](const Target& found) {
      return instance >= 0 ? player_.Play(scene, found, request_.instances(instance))
                           : Published(scene, found);
    });
    const size_t items = 1 + player_.TakeWork() + (target ? CompiledItems(*target) : 0);
    if (auto ok = budget_.Spend(items); !ok) return ok;

    // An asset or a clock may come or go within the window. It is a problem if it is never there.
    const auto is_missing = [](const auto& result) {
      return !result && result.error().code == ErrorCode::kNotFound;
    };
    Result<>& outcome = outcomes_[index];
    if (is_missing(playback) ? pieces_ == 0 : outcome || is_missing(outcome))
      outcome = playback.map([](const Playback&) {});
    if (!playback || (instance < 0 && !named.insert(target->spec).second)) return {};
    return Play(*playback, *target->spec, instance, window);
  }

  Result<> Play(const Playback& playback, const v1::Asset& spec, int instance,
                const TimeWindow& window) {
    internal::Spend(5 + playback.asset->markers().names.size());
    const auto add = [&](const Passing& passing) {
      internal::Hold(sizeof(v1::Event) + 2 * sizeof(std::string) + spec.name().size() +
                     passing.name.size());
      v1::Event& event = *response_.add_events();
      event.set_name(passing.name);
      event.set_asset(spec.name());
      if (instance >= 0) event.set_instance(instance);
      event.set_time_ms(passing.time_ms);
      if (request_.server_time()) event.set_server_ms(passing.server_ms);
    };
    const auto so_far = static_cast<size_t>(response_.events_size());
    auto ok = ForEachPassing(
        playback, {window, request_.server_time(), limits_.events_per_call, so_far}, std::ref(add));
    return ok ? ok : Forward(ok, AssetLabel(spec.name()));
  }

  const History& history_;
  const v1::EventsRequest& request_;
  const Limits& limits_;
  ItemBudget budget_;
  InstancePlayer player_;
  // For each target and then each instance.
  std::vector<Result<>> outcomes_;
  size_t pieces_ = 0;
  v1::EventsResponse response_;
};

// All that the request may play, and the clocks that it may play by.
Scope ScopeOf(const v1::EventsRequest& request, const Scene& scene, bool pinned, bool overlaid) {
  // A scope cannot tell what an overlay's assets refer to.
  if (overlaid) return Scope({});
  std::vector<std::string> names = {std::string(kMainClock)};
  const auto add = [&](const std::string& name) {
    if (!name.empty()) names.push_back(name);
  };
  const auto add_target = [&](const v1::Target& target) {
    add(target.name());
    if (!target.has_asset()) return;
    add(ClockOf(target.asset()));
    for (const Reference& reference : ReferencesOf(target.asset())) add(reference.target);
  };
  add(scene.clock);
  if (request.has_prefix()) names.push_back(request.prefix());
  std::ranges::for_each(request.targets(), add_target);
  for (const v1::Instance& instance : request.instances()) {
    add_target(instance.target());
    add(instance.clock());
    for (const Reference& reference : SwitchReferencesOf(instance)) add(reference.target);
  }
  if (!pinned) return Scope(std::move(names));
  // Pinned content may name clocks that the live content does not.
  for (const std::string& name : Scope(names).ReachedByReference(*scene.content)) add(name);
  return Scope(std::move(names));
}

Result<v1::EventsResponse> InServerTime(const History& history, const v1::EventsRequest& request,
                                        const Limits& limits) {
  v1::Moment moment = request.moment();
  moment.set_server_ms(request.from_ms());
  auto scene = history.SceneAt(moment);
  if (!scene) return Forward(scene);
  const v1::Moment& pin = history.Pinning(moment);
  const bool follows = !pin.has_revision() || pin.live_clocks();

  Collector collector(history, request, limits);
  // Most windows lie within one revision, and need no scope.
  const auto last_revision = history.RevisionAt(request.to_ms());
  if (follows && !last_revision) return Forward(last_revision);
  const auto next_ms = [&] {
    const SnapshotPtr next = history.timeline->After(*scene->clocks);
    return next ? next->effect_ms() : HUGE_VAL;
  };
  const bool walks =
      follows && (*last_revision != scene->clocks->revision() || next_ms() <= request.to_ms());
  const std::optional<Scope> scope =
      walks ? std::optional(
                  ScopeOf(request, *scene, pin.has_revision(), !history.OverlayIn(moment).empty()))
            : std::nullopt;
  std::optional<ScopedWalk> walk;
  if (scope) walk.emplace(*scope, scene->clocks);

  TimeWindow piece{request.from_ms(), request.to_ms(), request.include_from()};
  for (size_t spanned = 1;; ++spanned) {
    const auto next = walk ? walk->Next(history, request.to_ms()) : std::nullopt;
    if (!next) return Forward(next);
    const bool last = !*next;
    piece.to_ms = last ? request.to_ms() : (*next)->after->effect_ms();
    // Nothing plays by a clock that is not there yet, or any more.
    if (scene->clock.empty() || scene->FindClock(scene->clock) ||
        (last && collector.pieces() == 0)) {
      if (auto ok = collector.Add(*scene, piece); !ok) return Forward(ok);
    }
    if (last) break;
    if (spanned >= limits.revisions_per_window) {
      return Fail(ErrorCode::kResourceExhausted,
                  "the window spans more than {} revisions that change what it plays; cut it up",
                  limits.revisions_per_window);
    }
    scene->clocks = (*next)->after;
    scene->server_ms = piece.to_ms;
    if (!pin.has_revision()) scene->content = history.Overlaid(scene->clocks, moment);
    piece = {piece.to_ms};
  }
  moment.set_server_ms(request.to_ms());
  v1::Stamp stamp = history.StampFor(*scene->content, moment);
  if (!pin.has_revision()) stamp.set_revision(*last_revision);
  return collector.Finish(std::move(stamp));
}

}  // namespace

Result<v1::EventsResponse> Events(const History& history, const v1::EventsRequest& request,
                                  const Limits& limits) {
  if (auto ok = CheckPrefix(request.prefix()); !ok) return Forward(ok);
  if (auto ok = CheckServerTime(request.from_ms()); !ok) return Forward(ok, "from_ms");
  if (auto ok = CheckServerTime(request.to_ms()); !ok) return Forward(ok, "to_ms");
  if (request.to_ms() < request.from_ms()) {
    return InvalidArgument("to_ms: must not be less than from_ms, {}, got {}", request.from_ms(),
                           request.to_ms());
  }
  if (request.server_time()) return InServerTime(history, request, limits);

  const auto snapshot = history.Choose(request.moment());
  if (!snapshot) return Forward(snapshot);
  // No clock is read at this scene's instant, but each must exist.
  const Scene scene{*snapshot, history.timeline->newest(), 0, history.ClockIn(request.moment())};
  Collector collector(history, request, limits);
  if (auto ok = collector.Add(scene, {request.from_ms(), request.to_ms(), request.include_from()});
      !ok)
    return Forward(ok);
  return collector.Finish(history.StampFor(**snapshot, request.moment()));
}

}  // namespace curvecast
