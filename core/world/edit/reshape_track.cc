#include "curvecast/core/edit/key_edit.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/tracks/track.h"
#include "curvecast/core/world/edit/operations.h"

namespace curvecast {
namespace {

// `spec` has compiled.
EditedTrack ReadTrack(const v1::Track& spec) {
  EditedTrack track{.options = {.smooth_loop = spec.smooth_loop(), .rotation = spec.rotation()}};
  for (const v1::Key& message : spec.keys()) {
    internal::Spend(5);
    Key<Vec4>& key = track.keys.emplace_back(Key<Vec4>{message.time_ms(), Padded(message.value()),
                                                       static_cast<Interp>(message.interp())});
    if (key.interp == Interp::kEased) key.ease = ToEase(message.ease());
    if (!message.in_slope().empty()) key.in_slope = Padded(message.in_slope());
    if (!message.out_slope().empty()) key.out_slope = Padded(message.out_slope());
    if (message.has_in_weight()) key.in_weight = message.in_weight();
    if (message.has_out_weight()) key.out_weight = message.out_weight();
  }
  for (const v1::Marker& marker : spec.markers()) track.markers_ms.push_back(marker.time_ms());
  return track;
}

void WriteTrack(const EditedTrack& track, int dimensions, v1::Track& spec) {
  spec.clear_keys();
  for (const Key<Vec4>& key : track.keys) {
    v1::Key& message = *spec.add_keys();
    message.set_time_ms(key.time_ms);
    WriteVector(key.value, dimensions, *message.mutable_value());
    message.set_interp(static_cast<v1::Key::Interp>(key.interp));
    if (key.interp == Interp::kEased)
      message.set_ease(static_cast<v1::Ease::Curve>(static_cast<int>(key.ease) + 1));
    if (key.in_slope) WriteVector(*key.in_slope, dimensions, *message.mutable_in_slope());
    if (key.out_slope) WriteVector(*key.out_slope, dimensions, *message.mutable_out_slope());
    if (key.in_weight != kPlainWeight) message.set_in_weight(key.in_weight);
    if (key.out_weight != kPlainWeight) message.set_out_weight(key.out_weight);
  }
  for (int i = 0; i < spec.markers_size(); ++i)
    spec.mutable_markers(i)->set_time_ms(track.markers_ms[i]);
}

// For an AddKey or a KeyMove.
template <typename Message>
Result<std::optional<KeyValue>> ReadKeyValue(const Message& message, int dimensions) {
  const auto numbers = ReadVector(message.value(), message.has_component() ? 1 : dimensions);
  if (!numbers) return Forward(numbers, "value");
  if (!*numbers) return std::nullopt;
  if (!message.has_component()) return KeyValue{**numbers};
  if (message.component() >= static_cast<uint32_t>(dimensions))
    return InvalidArgument("component: must be below {}, got {}", dimensions, message.component());
  const auto component = static_cast<int>(message.component());
  KeyValue value{.component = component};
  value.value[component] = message.value(0);
  return value;
}

Result<> ApplyToKeys(const v1::ReshapeRequest& request, int dimensions, EditedTrack& track,
                     v1::ReshapeResponse& response) {
  if (request.has_delete_keys()) {
    const auto& indices = request.delete_keys().indices();
    return DeleteKeys(track, std::vector<size_t>(indices.begin(), indices.end()));
  }
  if (request.has_add_key()) {
    const auto value = ReadKeyValue(request.add_key(), dimensions);
    if (!value) return Forward(value);
    return AddKey(track, request.add_key().time_ms(), *value).map([&](const AddedKey& added) {
      response.set_added(added.index);
      response.set_error(added.error);
    });
  }
  std::vector<KeyMove> moves;
  for (const auto& move : request.move_keys().moves()) {
    auto value = ReadKeyValue(move, dimensions);
    if (!value) return InvalidArgument("moves[{}].{}", moves.size(), value.error().message);
    if (*value) (*value)->dragged = move.dragged();
    moves.push_back(
        {move.key(), move.has_time_ms() ? std::optional(move.time_ms()) : std::nullopt, *value});
  }
  return MoveKeys(track, moves);
}

}  // namespace

Result<> ReshapeTrack(int dimensions, const v1::ReshapeRequest& request,
                      v1::ReshapeResponse& response) {
  v1::Track& spec = *response.mutable_asset()->mutable_track();
  EditedTrack track = ReadTrack(spec);
  if (auto ok = ApplyToKeys(request, dimensions, track, response); !ok) return ok;
  // Finite numbers may still overflow between two keys.
  const auto checked = TrackView<Vec4>::Create(track.keys, Wrap::kClamp, track.options);
  if (!checked) return Forward(checked);
  WriteTrack(track, dimensions, spec);
  return {};
}

}  // namespace curvecast
