#include "curvecast/core/world/entry.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include <tuple>
#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/mover_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/known_fields.h"
#include "curvecast/core/world/name.h"

namespace curvecast {
namespace {

Result<AssetPtr> CompileKind(const v1::Asset& spec, const Parts& parts) {
  if (auto known = CheckAllKnown(spec); !known) return Forward(known);
  switch (spec.kind_case()) {
    case v1::Asset::kSpline:
      return CompileSpline(spec.spline());
    case v1::Asset::kTrack:
      return CompileTrack(spec.track());
    case v1::Asset::kFrameTrack:
      return CompileFrameTrack(spec.frame_track());
    case v1::Asset::kCameraRig:
      return CompileCamera(spec.camera_rig());
    case v1::Asset::kMover:
      return CompileMover(spec.mover(), parts.spline.get(), parts.progress.get());
    case v1::Asset::kClock:
      return std::make_shared<ClockAsset>();
    default:
      break;
  }
  return InvalidArgument(
      "must have one of spline, track, frame_track, mover, camera_rig and clock, got none");
}

}  // namespace

const Result<AssetPtr>& Entry::Compiled() const {
  std::call_once(compile_once_, [this] {
    const auto known = CheckAllKnown(state());
    compiled_ = known ? Compile(spec(), parts_) : Forward(known, AssetLabel(key()) + ": state");
  });
  return compiled_;
}

Result<> Entry::Usable() const {
  if (Compiled()) return {};
  return Failure(Error{ErrorCode::kFailedPrecondition, Compiled().error().message});
}

EntryPtr Entry::WithState(v1::AssetState state) const {
  auto entry = std::make_shared<Entry>(stored_);
  *entry->stored_.mutable_state() = std::move(state);
  std::call_once(entry->compile_once_, [&] { entry->compiled_ = Compiled(); });
  return entry;
}

Result<AssetPtr> Compile(const v1::Asset& spec, const Parts& parts) {
  auto compiled = CompileKind(spec, parts);
  if (!compiled) return Forward(compiled, AssetLabel(spec.name()));
  return compiled;
}

std::string KindName(v1::Asset::KindCase kind) {
  const auto* field = v1::Asset::descriptor()->FindFieldByNumber(kind);
  return field != nullptr ? std::string(field->name()) : "unknown";
}

std::string CanonicalBytes(const google::protobuf::MessageLite& message) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    // Only a message of 2 GiB fails, and no request is that large.
    std::ignore = message.SerializeToCodedStream(&stream);
  }
  return bytes;
}

bool SameSpec(const v1::Asset& a, const v1::Asset& b) {
  return CanonicalBytes(a) == CanonicalBytes(b);
}

}  // namespace curvecast
