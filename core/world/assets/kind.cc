#include "curvecast/core/world/assets/kind.h"

#include <algorithm>
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/camera_asset.h"
#include "curvecast/core/world/assets/clock_asset.h"
#include "curvecast/core/world/assets/dolly_asset.h"
#include "curvecast/core/world/assets/frame_track_asset.h"
#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/assets/mover_builder.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/assets/route_builder.h"
#include "curvecast/core/world/assets/sequence_builder.h"
#include "curvecast/core/world/assets/spline_builder.h"
#include "curvecast/core/world/assets/track_asset.h"

namespace curvecast {
namespace {

constexpr const AssetKind* kKinds[] = {&kSplineKind, &kTrackKind,  &kFrameTrackKind,
                                       &kMoverKind,  &kCameraKind, &kClockKind,
                                       &kRouteKind,  &kDollyKind,  &kSequenceKind};

Result<AssetPtr> RefuseKindless(const v1::Asset& /*spec*/, const PartFinder& /*parts*/) {
  std::string names = kKinds[0]->name;
  for (size_t i = 1; i < std::size(kKinds); ++i) {
    names.append(i + 1 < std::size(kKinds) ? ", " : " and ").append(kKinds[i]->name);
  }
  return InvalidArgument("must have one of {}, got none", names);
}

constexpr AssetKind kUnknownKind{v1::Asset::KIND_NOT_SET, "unknown", RefuseKindless};

Result<AssetPtr> BuildFrom(const v1::Asset& spec, const PartFinder& parts, AssetPtr earlier) {
  const Result<AssetBuilderPtr> builder = KindOf(spec).builder(spec);
  if (!builder) return Forward(builder);
  (*builder)->earlier = std::move(earlier);
  internal::Stages all;
  return (*builder)->Build(spec, parts, all);
}

}  // namespace

const AssetKind& KindOf(v1::Asset::KindCase field) {
  for (const AssetKind* kind : kKinds) {
    if (kind->field == field) return *kind;
  }
  return kUnknownKind;
}

Result<AssetPtr> CompiledPart(std::string_view from, const Mention& mention,
                              const PartFinder& parts) {
  const std::string& name = *mention.name;
  const Part part = parts(ResolveReference(from, name));
  if (part.spec == nullptr && !name.empty())
    return Fail(ErrorCode::kNotFound, "{}: no asset {}", mention.field, Quoted(name));
  if (part.spec == nullptr || !StandsFor(part.spec->kind_case(), mention.kind, mention.or_kinds)) {
    return InvalidArgument("{}: must name a {}, got {}", mention.field,
                           KindsOf(mention.kind, mention.or_kinds), Quoted(name));
  }
  if (*part.compiled) return *part.compiled;
  // Down a long line of junctions, each message would hold all those before it.
  constexpr size_t kLongestCause = 1'000;
  if (part.compiled->error().message.size() < kLongestCause)
    return Forward(*part.compiled, mention.field);
  return InvalidArgument("{}: {} cannot be evaluated", mention.field, Quoted(name));
}

std::string KindsOf(v1::Asset::KindCase kind, unsigned or_kinds) {
  std::string names = KindOf(kind).name;
  for (const AssetKind* other : kKinds) {
    if ((or_kinds & KindBit(other->field)) == 0) continue;
    or_kinds &= ~KindBit(other->field);
    names.append(or_kinds != 0 ? ", " : " or ").append(other->name);
  }
  return names;
}

Result<AssetPtr> BuildAtOnce(const v1::Asset& spec, const PartFinder& parts) {
  return BuildFrom(spec, parts, nullptr);
}

Result<AssetPtr> Compile(const v1::Asset& spec, const PartFinder& parts, AssetPtr earlier) {
  if (!spec.overlay().empty()) {
    return InvalidArgument("{}: belongs to an overlay; ask for {} with the overlay {}",
                           AssetLabel(spec.name()), Quoted(SharedName(spec)),
                           Quoted(spec.overlay()));
  }
  // Tables whose size depends on the shape are reported as they grow.
  constexpr size_t kBytesPerAsset = 1'000;
  constexpr size_t kBytesPerItem = 400;
  const AssetSize size = KindOf(spec).size(spec);
  const size_t items = std::max({size.points, size.keys, size.items});
  internal::Hold(kBytesPerAsset + items * kBytesPerItem);
  internal::Spend(20 + items);
  const auto known = CheckAllKnown(spec);
  if (!known) return Forward(known, AssetLabel(spec.name()));
  const auto compile = KindOf(spec).compile;
  auto compiled =
      compile == BuildAtOnce ? BuildFrom(spec, parts, std::move(earlier)) : compile(spec, parts);
  if (!compiled) return Forward(compiled, AssetLabel(spec.name()));
  return compiled;
}

}  // namespace curvecast
