#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "curvecast/v1/asset.pb.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {

// One asset's mention of another.
struct Reference {
  // Where it stands, such as "track.clock".
  std::string field;
  // The full name of the asset that it means.
  std::string target;
  // What that asset must be.
  v1::Asset::KindCase kind;
  // As in Mention.
  unsigned or_kinds = 0;
};

// The references that `spec` spells out: its clock, and then its parts. An overlay's asset has none
// until it is given its shared name.
[[nodiscard]] std::vector<Reference> ReferencesOf(const v1::Asset& spec);

// The name that an overlay's asset stands in for.
[[nodiscard]] inline std::string_view SharedName(const v1::Asset& spec) {
  const std::string_view name = spec.name();
  return name.substr(std::min(name.size(), spec.overlay().size() + 1));
}

// An overlay's asset as those who ask for the overlay see it.
[[nodiscard]] v1::Asset AsShared(const v1::Asset& spec);

// The splines and routes that an instance switches to, or that the routes it switches to are on.
[[nodiscard]] std::vector<Reference> SwitchReferencesOf(const v1::Instance& instance);

// The name that an instance's relative references start from.
[[nodiscard]] inline const std::string& NameOf(const v1::Target& target) {
  return target.has_name() ? target.name() : target.asset().name();
}

// The full name that `reference` means in the asset `from`: "./" stands for that asset's folder.
[[nodiscard]] std::string ResolveReference(std::string_view from, std::string_view reference);

// The full name of the clock that `spec` names, or else "main". For a clock, that is itself.
[[nodiscard]] std::string ClockOf(const v1::Asset& spec);

}  // namespace curvecast
