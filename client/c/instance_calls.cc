// The exported calls that start, steer, save and load instances.

#include <algorithm>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/playback/instances.h"
#include "curvecast/core/world/playback/restating.h"

using namespace curvecast;
using namespace curvecast::c;

namespace {

// Sets `field` to the first `size` of `numbers`, unless all are 0.
Result<> SetUnlessZero(const char* name, const double (&numbers)[4], int size,
                       google::protobuf::RepeatedField<double>& field) {
  const auto is_zero = [](double number) { return number == 0; };
  if (!std::all_of(numbers + size, numbers + 4, is_zero))
    return InvalidArgument("{}: this asset takes {} of its numbers; the rest must be 0", name,
                           size);
  if (!std::all_of(numbers, numbers + size, is_zero)) field.Add(numbers, numbers + size);
  return {};
}

Result<> SetStart(const curvecast_instance_options& options, v1::Instance& instance) {
  if (options.from == CURVECAST_FROM_DISTANCE) {
    instance.set_start_distance(options.start);
  } else if (options.from == CURVECAST_FROM_TIME) {
    instance.set_from_ms(options.start);
  } else if (options.from == CURVECAST_FROM_MARKER) {
    if (options.marker == nullptr) return IsNull("marker");
    const auto marker = TextAt(options.marker, "marker");
    if (!marker) return Forward(marker);
    instance.set_start_marker(*marker);
  } else if (options.from != CURVECAST_FROM_BEGINNING) {
    return InvalidArgument("from: must be one of the CURVECAST_FROM_ values, got {}", options.from);
  }
  return {};
}

Result<> Apply(const curvecast_instance_options& options, const TimedAsset& asset,
               v1::Instance& instance) {
  instance.set_start_ms(instance.start_ms() + options.delay_ms);
  if (options.rate != 0) instance.set_rate(options.rate);
  if (options.paused != 0) instance.set_rate(0);
  if (auto ok = SetStart(options, instance); !ok) return ok;
  v1::Transform& transform = *instance.mutable_transform();
  if (options.scale != 0) transform.set_scale(options.scale);
  const bool is_sequence = asset.as_sequence() != nullptr;
  auto ok = SetUnlessZero("rotation", options.rotation, is_sequence ? 4 : asset.form().TurnSize(),
                          *transform.mutable_rotation());
  if (!ok) return ok;
  ok = SetUnlessZero("translation", options.translation,
                     asset.is_rotation() || is_sequence ? 3 : asset.dimensions(),
                     *transform.mutable_translation());
  if (!ok) return ok;
  if (transform.ByteSizeLong() == 0) instance.clear_transform();
  return CheckInstance(asset, instance);
}

Result<> SetSwitch(const curvecast_steering& steering, v1::InstanceChange& change) {
  if (steering.spline != nullptr) {
    if (steering.route != nullptr) return InvalidArgument("route: cannot go with spline");
    const auto name = TextAt(steering.spline, "spline");
    if (name) change.set_spline(*name);
    return name ? Result<>() : Forward(name);
  }
  const auto bytes = BytesAt(steering.route, steering.route_size, "route");
  if (!bytes) return Forward(bytes);
  if (!change.mutable_route()->ParseFromArray(bytes->data(), static_cast<int>(bytes->size())))
    return InvalidArgument("route: is no curvecast.v1.Route");
  return {};
}

Result<> AddChanges(const curvecast_steering& steering, double time_ms, v1::Instance& instance) {
  const bool sets_rate = (steering.given & CURVECAST_STEER_RATE) != 0;
  const bool switches = steering.spline != nullptr || steering.route != nullptr;
  if (!sets_rate && !switches) return InvalidArgument("rate: is required, or else route or spline");
  if (!sets_rate && steering.ramp_ms != 0) return InvalidArgument("ramp_ms: goes only with rate");
  if (sets_rate) {
    v1::InstanceChange& change = *instance.add_changes();
    change.set_time_ms(time_ms);
    change.set_rate(steering.rate);
    change.set_ramp_ms(steering.ramp_ms);
  }
  if (!switches) return {};
  v1::InstanceChange& change = *instance.add_changes();
  change.set_time_ms(time_ms);
  if (auto ok = SetSwitch(steering, change); !ok) return ok;
  return CheckFieldsKnown(instance);
}

Result<v1::Instance> Steered(const Viewpoint& view, c::Hold& hold,
                             const curvecast_steering& steering) {
  constexpr uint32_t kAll = CURVECAST_STEER_RATE | CURVECAST_STEER_TIME | CURVECAST_STEER_KEEP;
  constexpr double kUsualKeepMs = 2000;
  if (steering.given > kAll) {
    return InvalidArgument("given: must be a sum of the CURVECAST_STEER_ values, got {}",
                           steering.given);
  }
  const double keep_ms =
      (steering.given & CURVECAST_STEER_KEEP) != 0 ? steering.keep_ms : kUsualKeepMs;
  if (!(keep_ms >= 0)) return InvalidArgument("keep_ms: must be 0 or more, got {}", keep_ms);
  const double now_ms = hold.At(view.scene.server_ms).ClockMs();
  const double time_ms = (steering.given & CURVECAST_STEER_TIME) != 0 ? steering.time_ms : now_ms;
  // What has been folded would override it.
  if (time_ms < now_ms - keep_ms) {
    return Fail(ErrorCode::kOutOfRange,
                "time_ms: must be at most keep_ms, {}, before the clock's reading, {}, got {}",
                keep_ms, now_ms, time_ms);
  }

  auto instance = hold.Rebased(view);
  if (!instance) return instance;
  if (auto ok = AddChanges(steering, time_ms, *instance); !ok) return Forward(ok);
  const auto target = hold.FindIn(view.scene);
  if (!target) return Forward(target);
  if (auto plays = Playback::Of(view.scene, *target, *instance); !plays) return Forward(plays);
  return Folded(*instance, {*view.scene.content, *target}, now_ms - keep_ms);
}

}  // namespace

curvecast_status curvecast_start_instance(curvecast_view view, const char* name,
                                          const curvecast_instance_options* options,
                                          curvecast_target* instance) {
  return Guarded([&]() -> Result<> {
    if (instance == nullptr) return IsNull("instance");
    *instance = {};
    const auto shown = FindShown(view.id);
    if (!shown) return Forward(shown);
    if (name == nullptr) return IsNull("name");
    const Scene& scene = (*shown)->scene;
    auto started = StartInstance(scene, name);
    if (!started) return Forward(started);
    if (options != nullptr) {
      const Target target = *Target::Find(*scene.content, started->target());
      if (auto ok = Apply(*options, *target.asset->timed(), *started); !ok) return ok;
      if (auto plays = Playback::Of(scene, target, *started); !plays) return Forward(plays);
    }
    return Adopt(std::make_unique<c::Hold>(std::move(*started)), instance->id);
  });
}

curvecast_status curvecast_steer_instance(curvecast_view view, curvecast_target instance,
                                          const curvecast_steering* steering) {
  return WithBound(view, instance, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (steering == nullptr) return IsNull("steering");
    if (!hold.is_instance()) return InvalidArgument("instance: is an asset, not an instance");
    auto steered = Steered(shown, hold, *steering);
    if (!steered) return Forward(steered);
    hold.Replace(shown, std::move(*steered));
    return {};
  });
}

curvecast_status curvecast_save_instance(curvecast_view view, curvecast_target instance,
                                         void* buffer, uint32_t capacity, uint32_t* size) {
  return WithBound(view, instance, [&](const Viewpoint& shown, c::Hold& hold) -> Result<> {
    if (!hold.is_instance()) return InvalidArgument("instance: is an asset, not an instance");
    const auto rebased = hold.Rebased(shown);
    if (!rebased) return Forward(rebased);
    return Deliver(rebased->SerializeAsString(), buffer, capacity, size);
  });
}

curvecast_status curvecast_load_instance(const void* bytes, uint32_t size,
                                         curvecast_target* instance) {
  return Guarded([&]() -> Result<> {
    if (instance == nullptr) return IsNull("instance");
    *instance = {};
    const auto saved = BytesAt(bytes, size);
    if (!saved) return Forward(saved);
    v1::Instance message;
    if (!message.ParseFromArray(saved->data(), static_cast<int>(size)) || !message.has_target())
      return InvalidArgument("bytes: are no curvecast.v1.Instance with a target");
    if (auto known = CheckFieldsKnown(message); !known) return Forward(known, "bytes");
    return Adopt(std::make_unique<c::Hold>(std::move(message)), instance->id);
  });
}
