#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "curvecast/v1/asset.pb.h"

namespace curvecast {

// One asset's mention of another.
struct Reference {
  // Where it stands, such as "track.clock".
  std::string field;
  // The full name of the asset that it means.
  std::string target;
  // What that asset must be.
  v1::Asset::KindCase kind;
};

// The references that `spec` spells out: its clock, and then its parts.
[[nodiscard]] std::vector<Reference> ReferencesOf(const v1::Asset& spec);

// The full name that `reference` means in the asset `from`: "./" stands for that asset's folder.
[[nodiscard]] std::string ResolveReference(std::string_view from, std::string_view reference);

// The full name of the clock that `spec` plays by. For a clock, that is itself.
[[nodiscard]] std::string ClockOf(const v1::Asset& spec);

}  // namespace curvecast
