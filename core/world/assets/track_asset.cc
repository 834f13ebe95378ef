#include "curvecast/core/world/assets/track_asset.h"

#include <vector>

#include "curvecast/core/internal/meter.h"
#include "curvecast/core/internal/parts.h"
#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/sequence_builder.h"

namespace curvecast {
namespace {

using v1::Samples;

template <BuiltInPoint T>
Result<Key<T>> ToKey(const v1::Key& message) {
  static_assert(static_cast<int>(Interp::kStep) == v1::Key::STEP &&
                static_cast<int>(Interp::kCubic) == v1::Key::CUBIC &&
                static_cast<int>(Interp::kHermite) == v1::Key::HERMITE);
  const auto value = ToPoint<T>(message.value());
  if (!value) return Forward(value, "value");
  Key<T> key{message.time_ms(), *value, static_cast<Interp>(message.interp())};

  const bool has_ease = message.ease() != v1::Ease::NONE;
  if (key.interp == Interp::kEased && !has_ease) {
    return InvalidArgument("ease: is required when interp is EASED");
  }
  if (key.interp != Interp::kEased && has_ease) {
    return InvalidArgument("ease: {} needs interp EASED, got {}",
                           v1::Ease::Curve_Name(message.ease()),
                           v1::Key::Interp_Name(message.interp()));
  }
  if (has_ease) key.ease = ToEase(message.ease());

  if (!message.in_slope().empty()) {
    const auto slope = ToPoint<T>(message.in_slope());
    if (!slope) return Forward(slope, "in_slope");
    key.in_slope = *slope;
  }
  if (!message.out_slope().empty()) {
    const auto slope = ToPoint<T>(message.out_slope());
    if (!slope) return Forward(slope, "out_slope");
    key.out_slope = *slope;
  }
  if (message.has_in_weight()) key.in_weight = message.in_weight();
  if (message.has_out_weight()) key.out_weight = message.out_weight();
  return key;
}

template <BuiltInPoint T>
Result<> FillKeys(const v1::Track& spec, std::vector<Key<T>>& keys, internal::Stages& stages) {
  keys.reserve(spec.keys_size());
  for (const size_t i : stages.Loop(spec.keys_size(), 150)) {
    internal::Spend(3);
    const auto key = ToKey<T>(spec.keys(static_cast<int>(i)));
    if (!key) return InvalidArgument("keys[{}].{}", i, key.error().message);
    keys.push_back(*key);
  }
  return {};
}

}  // namespace

template <BuiltInPoint T>
ColumnSet TrackAsset<T>::columns() const {
  return {Samples::VALUE, Samples::TIME_MS, Samples::VELOCITY};
}

template <BuiltInPoint T>
Reading TrackAsset<T>::Read(double time_ms, std::optional<Wrap> wrap) const {
  const Wrap used = wrap.value_or(track_.wrap());
  return {Widen(track_.At(time_ms, used)), Widen<T>(track_.Rate(time_ms, used) * 1000)};
}

template <BuiltInPoint T>
internal::Pacing TrackAsset<T>::pacing() const {
  return {track_.start_ms(), track_.duration_ms(), track_.wrap() == Wrap::kClamp ? 1 : HUGE_VAL,
          track_.wrap() == Wrap::kPingPong};
}

template <BuiltInPoint T>
std::optional<Extent> TrackAsset<T>::ExtentOn(v1::Axis::Kind axis) const {
  if (axis != v1::Axis::TIME_MS) return std::nullopt;
  return Extent{track_.start_ms(), track_.end_ms()};
}

template <BuiltInPoint T>
void TrackAsset<T>::Sample(const Sampling& sampling, std::span<const double> at,
                           Samples& out) const {
  const Wrap wrap = sampling.wrap.value_or(track_.wrap());
  if (sampling.columns.Has(Samples::VALUE))
    track_.At(at, Allocate<T>(*out.mutable_value(), at.size()), wrap);
  if (sampling.columns.Has(Samples::VELOCITY)) {
    Fill(*out.mutable_velocity(), at,
         [&](double time_ms) -> T { return track_.Rate(time_ms, wrap) * 1000; });
  }
  if (sampling.columns.Has(Samples::TIME_MS)) out.mutable_time_ms()->Assign(at.begin(), at.end());
}

template <BuiltInPoint T>
void TrackAsset<T>::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  out.set_start_ms(track_.start_ms());
  out.set_duration_ms(track_.duration_ms());
  out.set_key_count(track_.size());
  const auto [min, max] = track_.Bounds();
  SetBounds(min, max, out);
}

template class TrackAsset<double>;
template class TrackAsset<Vec2>;
template class TrackAsset<Vec3>;
template class TrackAsset<Vec4>;

template <BuiltInPoint T>
Result<std::vector<Key<T>>> ToKeys(const v1::Track& spec) {
  std::vector<Key<T>> keys;
  internal::Stages all;
  if (auto ok = FillKeys(spec, keys, all); !ok) return Forward(ok);
  return keys;
}

template Result<std::vector<Key<double>>> ToKeys(const v1::Track&);
template Result<std::vector<Key<Vec2>>> ToKeys(const v1::Track&);
template Result<std::vector<Key<Vec3>>> ToKeys(const v1::Track&);
template Result<std::vector<Key<Vec4>>> ToKeys(const v1::Track&);

namespace {

template <BuiltInPoint T>
class TrackBuilder final : public AssetBuilder {
 public:
  Result<AssetPtr> Build(const v1::Asset& asset, const PartFinder& /*parts*/,
                         internal::Stages& stages) override {
    const v1::Track& spec = asset.track();
    if (auto ok = FillKeys(spec, keys_, stages); !ok) return Forward(ok);
    if (stages.paused()) return nullptr;
    const TrackOptions options{.smooth_loop = spec.smooth_loop(), .rotation = spec.rotation()};
    const auto built = internal::Parts::Build(track_, keys_, ToWrap(spec.wrap()), options, stages);
    if (!built) return Forward(built);
    if (!stages.Once(10 * std::ssize(keys_))) return nullptr;
    auto markers = ReadMarkers(spec.markers(), [&](std::span<const double> times_ms) {
      return EventSchedule::ForTrack(times_ms, track_.start_ms(), track_.end_ms(), track_.wrap());
    });
    if (!markers) return Forward(markers);
    return std::make_shared<TrackAsset<T>>(std::move(track_), std::move(*markers),
                                           spec.wait_to_play());
  }

 private:
  std::vector<Key<T>> keys_;
  Track<T> track_ = internal::Parts::Unbuilt<Track<T>>();
};

Result<AssetBuilderPtr> MakeTrackBuilder(const v1::Asset& asset) {
  const v1::Track& spec = asset.track();
  if (auto ok = CheckBinding(spec.drives()); !ok) return Forward(ok);
  if (spec.keys().empty()) return InvalidArgument("keys: must not be empty");
  const auto make = []<typename T>(T) -> Result<AssetBuilderPtr> {
    return std::make_unique<TrackBuilder<T>>();
  };
  return WithPointTypeOf(spec.keys(0).value(), "keys[0].value", make);
}

}  // namespace

constinit const AssetKind kTrackKind{
    .field = v1::Asset::kTrack,
    .name = "track",
    .compile = BuildAtOnce,
    .size =
        [](const v1::Asset& spec) {
          const int keys = spec.track().keys_size();
          return AssetSize{.keys = std::max(keys, spec.track().markers_size()), .items = keys};
        },
    .clock = [](const v1::Asset& spec) -> const std::string& { return spec.track().clock(); },
    .builder = MakeTrackBuilder};

}  // namespace curvecast
