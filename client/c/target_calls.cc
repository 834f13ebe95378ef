// The exported calls that make targets and instances.

#include <algorithm>

#include "curvecast/client/c/hold.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/playback/instances.h"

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

Result<> Apply(const curvecast_instance_options& options, const TimedAsset& asset,
               v1::Instance& instance) {
  instance.set_start_ms(instance.start_ms() + options.delay_ms);
  if (options.rate != 0) instance.set_rate(options.rate);
  v1::Transform& transform = *instance.mutable_transform();
  if (options.scale != 0) transform.set_scale(options.scale);
  auto ok = SetUnlessZero("rotation", options.rotation, asset.form().TurnSize(),
                          *transform.mutable_rotation());
  if (!ok) return ok;
  ok =
      SetUnlessZero("translation", options.translation,
                    asset.is_rotation() ? 3 : asset.dimensions(), *transform.mutable_translation());
  if (!ok) return ok;
  if (transform.ByteSizeLong() == 0) instance.clear_transform();
  return CheckInstance(asset, instance);
}

}  // namespace

curvecast_status curvecast_create_target(const char* name, curvecast_target* target) {
  return Guarded([&]() -> Result<> {
    if (target == nullptr) return IsNull("target");
    *target = {};
    if (name == nullptr) return IsNull("name");
    if (auto ok = CheckName(name); !ok) return Forward(ok, "name");
    return Adopt(std::make_unique<c::Hold>(name), target->id);
  });
}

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
      const TimedAsset& asset = *(*scene.content->Find(name)->Compiled())->timed();
      if (auto ok = Apply(*options, asset, *started); !ok) return ok;
    }
    return Adopt(std::make_unique<c::Hold>(std::move(*started)), instance->id);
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

curvecast_status curvecast_describe(curvecast_view view, curvecast_target target,
                                    curvecast_description* description) {
  return WithBound(view, target, [&](const Viewpoint&, const c::Hold& hold) -> Result<> {
    if (description == nullptr) return IsNull("description");
    const CompiledAsset& asset = hold.asset();
    const Extent extent = asset.ExtentOn(asset.natural_axis()).value_or(Extent());
    *description = {asset.kind(), asset.dimensions(),
                    hold.is_timed() && asset.timed()->is_rotation() ? 1 : 0, extent.from,
                    extent.to};
    return {};
  });
}
