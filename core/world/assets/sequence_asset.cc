#include "curvecast/core/world/assets/sequence_asset.h"

#include "curvecast/core/world/assets/conversions.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

using v1::Samples;

SequenceAsset::SequenceAsset(Sequence sequence, double duration_ms, Wrap wrap, Markers markers,
                             bool waits_to_play)
    : TimedAsset(std::move(markers), waits_to_play),
      sequence_(std::move(sequence)),
      duration_ms_(duration_ms),
      wrap_(wrap) {}

Result<std::vector<int>> SequenceAsset::FindNodes(
    const google::protobuf::RepeatedPtrField<std::string>& names) const {
  const auto nodes = sequence_.nodes();
  std::vector<int> found;
  for (const std::string& name : names) {
    internal::Spend(1 + nodes.size() / 16);
    const auto node = std::ranges::find(nodes, name, &SequenceNode::name);
    if (node == nodes.end()) return InvalidArgument("nodes: it has no node {}", Quoted(name));
    if (std::ranges::count(found, node - nodes.begin()) > 0)
      return InvalidArgument("nodes: {} comes twice", Quoted(name));
    found.push_back(static_cast<int>(node - nodes.begin()));
  }
  return found;
}

void SequenceAsset::Pose(double timeline_ms, const std::optional<internal::Transform>& transform,
                         std::span<NodePose> out) const {
  sequence_.Pose(timeline_ms, out);
  if (!transform) return;
  const Vec4& turn = transform->rotation.numbers;
  const Quaternion rotation =
      transform->rotation.size == 1 ? FromEuler({0, 0, turn[0]}) : Normalized(turn);
  const double scale = transform->scale.value_or(1);
  for (size_t i = 0; i < sequence_.nodes().size(); ++i) {
    if (sequence_.nodes()[i].parent >= 0) continue;
    out[i] = {Rotate(rotation, out[i].translation * scale) + Narrow<Vec3>(transform->translation),
              Compose(rotation, out[i].rotation), out[i].scale * scale};
  }
}

void SequenceAsset::AppendPose(const Sampling& sampling, double timeline_ms,
                               const std::optional<internal::Transform>& transform,
                               Samples& out) const {
  const ColumnSet columns = sampling.columns;
  const auto nodes = sequence_.nodes();
  if (columns.Has(Samples::CHANNELS)) AppendProperties(sampling, timeline_ms, out);
  const int camera = sequence_.CameraAt(timeline_ms);
  if (columns.Has(Samples::CAMERA) && camera >= 0) out.add_camera(nodes[camera].name);
  if (columns.Has(Samples::FOV) && camera >= 0) out.add_fov(sequence_.FovAt(camera, timeline_ms));
  constexpr ColumnSet kOfNodes = {Samples::TRANSLATION, Samples::ROTATION, Samples::SCALE,
                                  Samples::MATRIX};
  if ((columns & kOfNodes) == ColumnSet()) return;

  internal::Spend(3 * nodes.size() + 3 * sequence_.lane_count());
  std::vector<NodePose> poses(nodes.size());
  std::vector<Affine3> transforms(sampling.world ? nodes.size() : 0);
  Pose(timeline_ms, transform, poses);
  if (sampling.world) sequence_.ToWorld(poses, transforms);
  const bool is_first_row = out.nodes().empty();
  for (size_t i = 0; i < (sampling.nodes.empty() ? nodes.size() : sampling.nodes.size()); ++i) {
    const size_t node = sampling.nodes.empty() ? i : sampling.nodes[i];
    const NodePose& pose = poses[node];
    if (is_first_row) {
      internal::Hold(2 * sizeof(std::string) + nodes[node].name.size());
      out.add_nodes(nodes[node].name);
    }
    if (columns.Has(Samples::TRANSLATION)) Append(pose.translation, *out.mutable_translation());
    if (columns.Has(Samples::ROTATION)) Append(pose.rotation, *out.mutable_rotation());
    if (columns.Has(Samples::SCALE)) Append(pose.scale, *out.mutable_scale());
    if (!columns.Has(Samples::MATRIX)) continue;
    const Affine3 matrix = sampling.world ? transforms[node] : ToAffine(pose);
    for (const Vec3& column : matrix) {
      Append(column, *out.mutable_matrix());
      out.add_matrix(&column == &matrix.back() ? 1 : 0);
    }
  }
}

void SequenceAsset::AppendProperties(const Sampling& sampling, double timeline_ms,
                                     Samples& out) const {
  const auto properties = sequence_.properties();
  internal::Spend(properties.size() * (3 + sampling.nodes.size() / 16));
  int column = 0;
  for (size_t i = 0; i < properties.size(); ++i) {
    const Sequence::Property& property = properties[i];
    if (!sampling.nodes.empty() && std::ranges::count(sampling.nodes, property.node) == 0) continue;
    if (column == out.channels_size()) {
      v1::Channel& channel = *out.add_channels();
      channel.set_name(property.name);
      channel.set_node(sequence_.nodes()[property.node].name);
      channel.set_dimensions(property.dimensions);
      internal::Hold(2 * sizeof(channel) + channel.name().size() + channel.node().size());
    }
    const Vec4 value = sequence_.ValueOf(i, timeline_ms);
    Numbers& values = *out.mutable_channels(column++)->mutable_values();
    for (int axis = 0; axis < property.dimensions; ++axis) values.Add(value[axis]);
  }
}

ColumnSet SequenceAsset::columns() const {
  return {Samples::VALUE,       Samples::TIME_MS,  Samples::DONE,  Samples::CHANNELS,
          Samples::TRANSLATION, Samples::ROTATION, Samples::SCALE, Samples::MATRIX,
          Samples::CAMERA,      Samples::FOV};
}

ColumnSet SequenceAsset::usual_columns() const {
  ColumnSet usual = {Samples::VALUE,       Samples::TIME_MS,  Samples::DONE,
                     Samples::TRANSLATION, Samples::ROTATION, Samples::SCALE};
  if (!sequence_.properties().empty()) usual.Add(Samples::CHANNELS);
  if (sequence_.CameraAt(0) < 0) return usual;
  usual.Add(Samples::CAMERA);
  usual.Add(Samples::FOV);
  return usual;
}

size_t SequenceAsset::SamplesInRow(const Sampling& sampling) const {
  return 1 + (sampling.nodes.empty() ? sequence_.nodes().size() : sampling.nodes.size()) +
         (sampling.columns.Has(Samples::CHANNELS) ? sequence_.properties().size() : 0);
}

Reading SequenceAsset::Read(double time_ms, std::optional<Wrap> wrap) const {
  const SequenceSample cue = CueAt(time_ms, wrap);
  return {.position = Widen(cue.time_ms), .done = cue.done};
}

SequenceSample SequenceAsset::CueAt(double time_ms, std::optional<Wrap> wrap) const {
  const Wrap used = wrap.value_or(wrap_);
  return {FoldBetween(used, time_ms, 0, duration_ms_),
          used == Wrap::kClamp && time_ms >= duration_ms_};
}

SequenceSample SequenceAsset::Show(SequenceSample cue,
                                   const std::optional<internal::Transform>& transform,
                                   std::span<NodePose> out) const {
  cue.camera = sequence_.CameraAt(cue.time_ms);
  if (cue.camera >= 0) cue.fov = sequence_.FovAt(cue.camera, cue.time_ms);
  if (!out.empty()) Pose(cue.time_ms, transform, out);
  return cue;
}

internal::Pacing SequenceAsset::pacing() const {
  return {.pass_ms = duration_ms_,
          .passes = wrap_ == Wrap::kClamp ? 1 : HUGE_VAL,
          .returns = wrap_ == Wrap::kPingPong,
          .keeps_time = true};
}

void SequenceAsset::Sample(const Sampling& sampling, std::span<const double> at,
                           Samples& out) const {
  for (const double time_ms : at) {
    internal::Spend(3);
    const Reading reading = Read(time_ms, sampling.wrap);
    AppendReading(reading, time_ms, 1, sampling.columns, out);
    AppendPose(sampling, reading.position[0], {}, out);
  }
}

void SequenceAsset::Measure(const v1::MeasureRequest& /*request*/, v1::MeasureResponse& out) const {
  out.set_start_ms(0);
  out.set_duration_ms(duration_ms_);
  SetBounds<double>(0, duration_ms_, out);
}

}  // namespace curvecast
