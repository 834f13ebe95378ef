#include "curvecast/core/world/entry.h"

#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>

#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/spline_asset.h"
#include "curvecast/core/world/assets/track_asset.h"
#include "curvecast/core/world/known_fields.h"
#include "curvecast/core/world/name.h"

namespace curvecast {
namespace {

Result<AssetPtr> CompileKind(const v1::Asset& spec) {
  if (auto known = CheckAllKnown(spec); !known) return Forward(known);
  switch (spec.kind_case()) {
    case v1::Asset::kSpline:
      return CompileSpline(spec.spline());
    case v1::Asset::kTrack:
      return CompileTrack(spec.track());
    case v1::Asset::kFrameTrack:
      return CompileFrameTrack(spec.frame_track());
    case v1::Asset::KIND_NOT_SET:
      break;
  }
  return InvalidArgument("must have one of spline, track and frame_track, got none");
}

std::string CanonicalBytes(const v1::Asset& spec) {
  std::string bytes;
  {
    google::protobuf::io::StringOutputStream sink(&bytes);
    google::protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    spec.SerializeToCodedStream(&stream);
  }
  return bytes;
}

}  // namespace

const Result<AssetPtr>& Entry::Compiled() const {
  std::call_once(compile_once_, [this] { compiled_ = Compile(spec()); });
  return compiled_;
}

Result<AssetPtr> Compile(const v1::Asset& spec) {
  auto compiled = CompileKind(spec);
  if (!compiled) return Forward(compiled, AssetLabel(spec.name()));
  return compiled;
}

std::string KindOf(const v1::Asset& spec) {
  const auto* field = v1::Asset::descriptor()->FindFieldByNumber(spec.kind_case());
  return field != nullptr ? std::string(field->name()) : "unknown";
}

bool SameSpec(const v1::Asset& a, const v1::Asset& b) {
  return CanonicalBytes(a) == CanonicalBytes(b);
}

std::string AssetLabel(std::string_view name) {
  return name.empty() ? "inline asset" : "asset " + Quoted(name);
}

}  // namespace curvecast
