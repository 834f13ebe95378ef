#include "curvecast/core/world/queries/events.h"

#include <algorithm>
#include <set>
#include <vector>

#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/playback/playback.h"
#include "curvecast/core/world/queries/subject.h"

namespace curvecast {
namespace {

// Gathers the events of one request, a piece of its window at a time.
class Collector {
 public:
  Collector(const v1::EventsRequest& request, const Limits& limits)
      : request_(request),
        limits_(limits),
        budget_(limits),
        missing_(request.targets_size() + request.instances_size()) {}

  // `window` is in server time if the request's is.
  Result<> Add(const Scene& scene, const TimeWindow& window) {
    Result<> ok;
    std::set<const v1::Asset*> named;
    for (size_t i = 0; ok && i < missing_.size(); ++i) {
      const int instance = static_cast<int>(i) - request_.targets_size();
      const auto subject =
          Subject::Find(*scene.content, instance < 0 ? request_.targets(static_cast<int>(i))
                                                     : request_.instances(instance).target());
      if (ok = budget_.Spend(1 + (subject ? subject->compiled_items() : 0)); !ok) return ok;
      const auto playback = subject.and_then([&](const Subject& found) {
        return instance < 0
                   ? Playback::Of(scene, found.spec(), found.asset(), found.state())
                   : Playback::Of(scene, found.spec(), found.asset(), request_.instances(instance));
      });
      // An asset or a clock may come or go within the window. It is an error if it is never there.
      if (!playback && playback.error().code == ErrorCode::kNotFound) {
        if (pieces_ == 0) missing_[i] = Forward(playback);
        continue;
      }
      if (!playback) return Forward(playback);
      missing_[i] = {};
      if (instance >= 0 || named.insert(&subject->spec()).second) {
        ok = Play(playback, subject->spec(), instance < 0 ? std::nullopt : std::optional(instance),
                  window);
      }
    }
    if (ok && request_.has_prefix()) {
      scene.content->ForEach(request_.prefix(), [&](const EntryPtr& entry) {
        if (ok = budget_.Spend(1); !ok) return false;
        const auto& compiled = entry->Compiled();
        const TimedAsset* timed = compiled ? (*compiled)->timed() : nullptr;
        if (timed == nullptr || timed->markers().schedule.empty() || named.contains(&entry->spec()))
          return true;
        ok = Play(Playback::Of(scene, entry->spec(), *timed, entry->state()), entry->spec(),
                  std::nullopt, window);
        return ok.has_value();
      });
    }
    ++pieces_;
    return ok;
  }

  [[nodiscard]] size_t pieces() const { return pieces_; }

  Result<v1::EventsResponse> Finish(v1::Stamp stamp) {
    for (const Result<>& found : missing_) {
      if (!found) return Forward(found);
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
  Result<> Play(const Result<Playback>& playback, const v1::Asset& spec,
                std::optional<int> instance, const TimeWindow& window) {
    if (!playback) return Forward(playback);
    const v1::ClockState& clock = playback->clock();
    // The ends are carried over to the asset's own axis, and markers are compared with them there.
    // Neighbouring windows then share an end to the bit, and no pass falls between or into both.
    const bool in_server_time = request_.server_time();
    const double from_ms = in_server_time ? ReadClock(clock, window.from_ms) : window.from_ms;
    const double to_ms = in_server_time ? ReadClock(clock, window.to_ms) : window.to_ms;
    const Markers& markers = playback->asset().markers();
    firings_.clear();
    const auto ok =
        markers.schedule.Collect(playback->AssetWindow({from_ms, to_ms, window.include_from}),
                                 limits_.events_per_call, firings_);
    if (!ok) return Forward(ok, AssetLabel(spec.name()));
    if (response_.events_size() + firings_.size() > limits_.events_per_call) {
      return Fail(ErrorCode::kResourceExhausted, "the window holds more than {} events; cut it up",
                  limits_.events_per_call);
    }

    for (const Firing& firing : firings_) {
      v1::Event& event = *response_.add_events();
      event.set_name(markers.names[firing.marker]);
      event.set_asset(spec.name());
      if (instance) event.set_instance(*instance);
      event.set_time_ms(std::clamp(playback->ClockMs(firing.time_ms), from_ms, to_ms));
      if (!in_server_time) continue;
      const double rate = RunningRate(clock);
      const double since_ms = rate > 0 ? (event.time_ms() - clock.anchor_time_ms()) / rate : 0;
      event.set_server_ms(
          std::clamp(clock.anchor_server_ms() + since_ms, window.from_ms, window.to_ms));
    }
    return {};
  }

  const v1::EventsRequest& request_;
  const Limits& limits_;
  ItemBudget budget_;
  // For each target and then each instance: an error until its asset has been seen.
  std::vector<Result<>> missing_;
  size_t pieces_ = 0;
  std::vector<Firing> firings_;
  v1::EventsResponse response_;
};

Result<v1::EventsResponse> InServerTime(const History& history, const v1::EventsRequest& request,
                                        const Limits& limits) {
  v1::Moment moment = request.moment();
  moment.set_server_ms(request.from_ms());
  auto scene = history.SceneAt(moment);
  if (!scene) return Forward(scene);
  const v1::Moment& pin = history.Pinning(moment);
  const bool follows = !pin.has_revision() || pin.live_clocks();

  Collector collector(request, limits);
  TimeWindow piece{request.from_ms(), request.to_ms(), request.include_from()};
  for (size_t spanned = 1;; ++spanned) {
    const auto next = follows ? history.After(*scene->clocks) : SnapshotPtr();
    if (!next) return Forward(next);
    const bool last = *next == nullptr || (*next)->effect_ms() > request.to_ms();
    piece.to_ms = last ? request.to_ms() : (*next)->effect_ms();
    // Nothing plays by a clock that is not there yet, or any more.
    if (scene->clock.empty() || scene->FindClock(scene->clock) ||
        (last && collector.pieces() == 0)) {
      if (auto ok = collector.Add(*scene, piece); !ok) return Forward(ok);
    }
    if (last) break;
    if (spanned >= limits.revisions_per_window) {
      return Fail(ErrorCode::kResourceExhausted,
                  "the window spans more than {} revisions; cut it up",
                  limits.revisions_per_window);
    }
    scene->clocks = *next;
    if (!pin.has_revision()) scene->content = *next;
    piece = {piece.to_ms};
  }
  moment.set_server_ms(request.to_ms());
  return collector.Finish(history.StampFor(*scene->content, moment));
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
  // No clock is read here, but which one is meant decides whether a mover's phase counts.
  const Scene scene{*snapshot, history.timeline->newest(), 0, history.ClockIn(request.moment())};
  Collector collector(request, limits);
  if (auto ok = collector.Add(scene, {request.from_ms(), request.to_ms(), request.include_from()});
      !ok)
    return Forward(ok);
  return collector.Finish(history.StampFor(**snapshot, request.moment()));
}

}  // namespace curvecast
