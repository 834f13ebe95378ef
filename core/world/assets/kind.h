#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "curvecast/core/internal/stages.h"
#include "curvecast/core/result.h"
#include "curvecast/v1/asset.pb.h"

namespace curvecast {

class CompiledAsset;
using AssetPtr = std::shared_ptr<const CompiledAsset>;

// An asset that another is compiled from.
struct Part {
  // Both are null if there is no such asset.
  const v1::Asset* spec = nullptr;
  const Result<AssetPtr>* compiled = nullptr;
};

// Finds a part by its full name.
using PartFinder = std::function<Part(const std::string& name)>;

constexpr unsigned KindBit(v1::Asset::KindCase kind) { return 1U << kind; }

// A field that names a part, as the author wrote it.
struct Mention {
  // Such as "mover.spline".
  std::string field;
  const std::string* name;
  v1::Asset::KindCase kind;
  // The KindBit of each other kind that will do.
  unsigned or_kinds = 0;
};

// How large a spec is, for the limits on requests.
struct AssetSize {
  // The longest of its lists that count as points, and of those that count as keys.
  int points = 0;
  int keys = 0;
  // What a compile works through, apart from the markers that it lays out in time.
  int items = 0;
};

// A compile that can pause.
class AssetBuilder {
 public:
  virtual ~AssetBuilder() = default;

  // Null if it has paused. Each call takes the same spec and parts.
  [[nodiscard]] virtual Result<AssetPtr> Build(const v1::Asset& spec, const PartFinder& parts,
                                               internal::Stages& stages) = 0;

  // Another version of the asset, of any kind, from which it may take what is unchanged. May be
  // null. The result does not depend on it.
  AssetPtr earlier;
};
using AssetBuilderPtr = std::unique_ptr<AssetBuilder>;

// All that the rest of the code knows of one kind of asset. Each kind defines this beside its
// CompiledAsset, and kind.cc lists them.
struct AssetKind {
  v1::Asset::KindCase field;
  // The name of that field.
  const char* name;
  // Checks everything about a spec but its name.
  Result<AssetPtr> (*compile)(const v1::Asset& spec, const PartFinder& parts);
  AssetSize (*size)(const v1::Asset& spec) = [](const v1::Asset&) { return AssetSize{}; };
  // The field that names its clock. Null if it has none.
  const std::string& (*clock)(const v1::Asset& spec) = nullptr;
  // The fields that name its parts. Null if it has none.
  std::vector<Mention> (*parts)(const v1::Asset& spec) = nullptr;
  // Makes a builder that does as `compile` does. Null if it can only be compiled at once.
  Result<AssetBuilderPtr> (*builder)(const v1::Asset& spec) = nullptr;
  // The field that names the part whose clock it plays by, or else an empty one. May be null.
  const std::string& (*pacer)(const v1::Asset& spec) = nullptr;
};

// For a kind that this version does not know, that is one named "unknown", which never compiles.
[[nodiscard]] const AssetKind& KindOf(v1::Asset::KindCase field);
[[nodiscard]] inline const AssetKind& KindOf(const v1::Asset& spec) {
  return KindOf(spec.kind_case());
}

// Whether a reference to a `wanted` may name a `found`.
[[nodiscard]] inline bool StandsFor(v1::Asset::KindCase found, v1::Asset::KindCase wanted,
                                    unsigned or_kinds = 0) {
  return found == wanted || (KindBit(found) & or_kinds) != 0 ||
         (found == v1::Asset::kRoute && wanted == v1::Asset::kSpline);
}

// For a message, such as "mover or track".
[[nodiscard]] std::string KindsOf(v1::Asset::KindCase kind, unsigned or_kinds);

// The compiled form of the part that `mention` names in the asset `from`. Fails, naming the field,
// if it is missing, of another kind, or cannot be evaluated.
[[nodiscard]] Result<AssetPtr> CompiledPart(std::string_view from, const Mention& mention,
                                            const PartFinder& parts);

// The `compile` of a kind whose builder does all of the work.
[[nodiscard]] Result<AssetPtr> BuildAtOnce(const v1::Asset& spec, const PartFinder& parts);

// Checks everything about `spec` except its name, and compiles it. The error names the asset.
// `earlier` is as in AssetBuilder.
[[nodiscard]] Result<AssetPtr> Compile(const v1::Asset& spec, const PartFinder& parts,
                                       AssetPtr earlier = nullptr);

}  // namespace curvecast
