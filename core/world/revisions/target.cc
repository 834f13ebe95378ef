#include "curvecast/core/world/revisions/target.h"
#include "curvecast/core/internal/meter.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/core/world/assets/timed_asset.h"

namespace curvecast {

Result<Target> Target::Find(const Snapshot& snapshot, const v1::Target& target) {
  if (target.has_name()) {
    return snapshot.Get(target.name()).and_then([](const Entry* found) { return Of(*found); });
  }
  if (!target.has_asset()) return InvalidArgument("target: must have a name or an asset");
  const v1::Asset& spec = target.asset();
  // Each of its events carries the name.
  if (spec.name().size() > kMaxNameBytes) {
    return InvalidArgument("inline asset: name: must be at most {} bytes, got {}", kMaxNameBytes,
                           spec.name().size());
  }
  const Parts parts = snapshot.PartsOf(spec);
  // One with parts is small beside the work of compiling it, as when it drives along a route.
  std::string key;
  if (!parts.empty() && !spec.has_spline() && Memo::IsInUse())
    key = "asset " + CanonicalBytes(spec);
  if (const auto kept = key.empty() ? nullptr : snapshot.memo().Find(key))
    return Target{&spec, std::static_pointer_cast<const CompiledAsset>(kept), nullptr,
                  PacerOf(spec, parts)};

  struct Inline {
    internal::HeldMemory memory;
    AssetPtr asset;
  };
  const auto made = std::make_shared<Inline>();
  auto compiled = Compile(spec, parts);
  if (!compiled) return Forward(compiled);
  made->memory.Close();
  made->asset = std::move(*compiled);
  if (!key.empty()) snapshot.memo().Keep(std::move(key), made->asset);
  return Target{&spec, AssetPtr(made, made->asset.get()), nullptr, PacerOf(spec, parts)};
}

Result<Target> Target::Of(const Entry& entry) {
  if (auto usable = entry.Usable(); !usable) return Forward(usable);
  return Target{&entry.spec(), *entry.Compiled(), &entry};
}

size_t CompiledItems(const Target& target) {
  if (target.entry != nullptr) return 0;
  const TimedAsset* timed = target.asset->timed();
  return KindOf(*target.spec).size(*target.spec).items +
         (timed != nullptr ? timed->markers().names.size() : 0);
}

}  // namespace curvecast
