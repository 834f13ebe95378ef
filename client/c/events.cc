// The markers that fire in a window of server time, found with no allocation.

#include <algorithm>
#include <tuple>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/internal/small_code.h"
#include "curvecast/core/world/playback/passings.h"
#include "curvecast/core/world/queries/limits.h"

namespace curvecast::c {
namespace {

// A window is cut at each revision's instant, and each piece uses its own revision and clocks.
class EventFinder {
 public:
  EventFinder(const Viewpoint& view, const curvecast_event_query& query,
              std::span<curvecast_event> room)
      : view_(view), query_(query), room_(room) {}

  // How many there are, which may be more than it had room for.
  Result<size_t> Find() {
    auto live = view_.history.InEffectAt(query_.from_ms);
    if (!live) return Forward(live, "from_ms");
    TimeWindow window{query_.from_ms, 0, query_.include_from != 0};
    for (SnapshotPtr clocks = *live; clocks != view_.scene.clocks;) {
      SnapshotPtr next = view_.history.timeline->After(*clocks);
      window.to_ms = next->effect_ms();
      piece_.content = view_.history.pinned
                           ? view_.history.pinned
                           : view_.history.Overlaid(clocks, view_.history.defaults);
      piece_.clocks = std::exchange(clocks, std::move(next));
      piece_.server_ms = window.from_ms;
      piece_.clock = view_.scene.clock;
      // Nothing plays by a clock that is not there yet.
      if (auto ok = piece_.CheckClock() ? AddPiece(piece_, window) : Result<>(); !ok)
        return Forward(ok);
      window = {window.to_ms};
    }
    window.to_ms = view_.scene.server_ms;
    if (auto ok = AddPiece(view_.scene, window); !ok) return Forward(ok);

    const auto found = room_.first(std::min(count_, room_.size()));
    internal::Sort(found.begin(), found.end(), [](const auto& a, const auto& b) {
      return std::tie(a.server_ms, a.reserved) < std::tie(b.server_ms, b.reserved);
    });
    return count_;
  }

 private:
  Result<> AddPiece(const Scene& scene, const TimeWindow& window) {
    for (uint32_t i = 0; i < query_.target_count; ++i) {
      if (auto ok = AddTarget(i, scene, window); !ok)
        return Forward(ok, fmt::format("targets[{}]", i));
    }
    Result<> ok;
    const auto add = [&](const EntryPtr& entry) {
      const auto& compiled = entry->Compiled();
      const TimedAsset* timed = compiled ? (*compiled)->timed() : nullptr;
      if (timed == nullptr || timed->markers().schedule.empty()) return true;
      ok = Playback::Of(view_.history, scene, *Target::Of(*entry))
               .and_then([&](const Playback& playback) {
                 return Add(playback, entry->key(), -1, window);
               });
      return ok.has_value();
    };
    if (query_.prefix != nullptr) scene.content->ForEach(query_.prefix, std::ref(add));
    return ok;
  }

  Result<> AddTarget(uint32_t index, const Scene& scene, const TimeWindow& window) {
    Hold* hold = c::Find<Hold>(query_.targets[index].id);
    if (hold == nullptr) return BadHandle("target", query_.targets[index].id);
    // An asset may come or go at any edit, which must not hide the others' events.
    const auto unless_gone = [](const auto& failed) -> Result<> {
      return failed.error().code == ErrorCode::kNotFound ? Result<>() : Forward(failed);
    };
    if (&scene == &view_.scene) {
      if (auto bound = hold->IsBoundTo(view_) ? Result<>() : hold->Bind(view_); !bound)
        return unless_gone(bound);
      if (!hold->is_timed()) return hold->IsNot("something that changes with time");
      return Add(hold->At(scene.server_ms), hold->spec().name(), static_cast<int>(index), window);
    }
    const auto target = hold->FindIn(scene);
    if (!target) return unless_gone(target);
    const auto playback = hold->Play(view_.history, scene, *target);
    if (!playback) return unless_gone(playback);
    return Add(*playback, target->spec->name(), static_cast<int>(index), window);
  }

  // An asset fires once, for the first target that names it. The prefix, which is -1, comes last.
  [[nodiscard]] bool IsNamedBefore(const std::string& asset, int target) const {
    const auto names_it = [&](curvecast_target other) {
      const Hold& hold = *c::Find<Hold>(other.id);
      return !hold.is_instance() && hold.name() == asset;
    };
    if (target >= 0 && !names_it(query_.targets[target])) return false;
    return std::any_of(
        query_.targets,
        query_.targets + (target >= 0 ? static_cast<uint32_t>(target) : query_.target_count),
        names_it);
  }

  Result<> Add(const Playback& playback, const std::string& asset, int target,
               const TimeWindow& window) {
    const auto put = [&](const Passing& passing) {
      if (IsNamedBefore(asset, target) || count_++ >= room_.size()) return;
      curvecast_event& event = room_[count_ - 1];
      event.server_ms = passing.server_ms;
      event.time_ms = passing.time_ms;
      event.target = target;
      event.reserved = static_cast<uint32_t>(count_);
      CopyText(passing.name, event.name, sizeof(event.name));
      CopyText(asset, event.asset, sizeof(event.asset));
    };
    auto ok =
        ForEachPassing(playback, {window, true, Limits().events_per_call, count_}, std::ref(put));
    return ok ? ok : Forward(ok, AssetLabel(asset));
  }

  const Viewpoint& view_;
  const curvecast_event_query& query_;
  const std::span<curvecast_event> room_;
  // For a revision before the view's.
  Scene piece_;
  size_t count_ = 0;
};

}  // namespace
}  // namespace curvecast::c

using namespace curvecast;
using namespace curvecast::c;

curvecast_status curvecast_get_events(curvecast_view view, const curvecast_event_query* query,
                                      curvecast_event* events, uint32_t capacity, uint32_t* count) {
  return Guarded([&]() -> Result<> {
    if (count == nullptr) return IsNull("count");
    *count = 0;
    const auto shown = FindShown(view.id);
    if (!shown) return Forward(shown);
    if (query == nullptr) return IsNull("query");
    if (query->targets == nullptr && query->target_count > 0) return IsNull("targets");
    if (events == nullptr && capacity > 0) return IsNull("events");
    if (auto ok = query->prefix != nullptr ? CheckPrefix(query->prefix) : Result<>(); !ok)
      return ok;
    if (!(query->from_ms <= (*shown)->scene.server_ms)) {
      return InvalidArgument("from_ms: must not be after the view's instant, {}, got {}",
                             (*shown)->scene.server_ms, query->from_ms);
    }
    const auto found = EventFinder(**shown, *query, {events, capacity}).Find();
    if (!found) return Forward(found);
    *count = static_cast<uint32_t>(*found);
    if (*found > capacity) return TooShort("events", *found, capacity);
    return {};
  });
}
