#include "curvecast/core/world/assets/references.h"

#include "curvecast/core/world/assets/kind.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {

std::vector<Reference> ReferencesOf(const v1::Asset& spec) {
  std::vector<Reference> references;
  if (!spec.overlay().empty()) return references;
  const auto add = [&](std::string field, const std::string& name, v1::Asset::KindCase kind,
                       unsigned or_kinds = 0) {
    if (name.empty()) return;
    references.push_back({std::move(field), ResolveReference(spec.name(), name), kind, or_kinds});
  };
  const AssetKind& kind = KindOf(spec);
  if (kind.clock != nullptr)
    add(kind.name + std::string(".clock"), kind.clock(spec), v1::Asset::kClock);
  if (kind.parts == nullptr) return references;
  for (Mention& part : kind.parts(spec))
    add(std::move(part.field), *part.name, part.kind, part.or_kinds);
  return references;
}

v1::Asset AsShared(const v1::Asset& spec) {
  v1::Asset shared = spec;
  shared.mutable_name()->assign(SharedName(spec));
  shared.mutable_overlay()->clear();
  return shared;
}

std::vector<Reference> SwitchReferencesOf(const v1::Instance& instance) {
  std::vector<Reference> references;
  const auto add = [&](const std::string& name) {
    if (name.empty()) return;
    references.push_back(
        {"changes", ResolveReference(NameOf(instance.target()), name), v1::Asset::kSpline});
  };
  for (const v1::InstanceChange& change : instance.changes()) {
    add(change.spline());
    for (const v1::Leg& leg : change.route().legs()) add(leg.spline());
  }
  return references;
}

std::string ResolveReference(std::string_view from, std::string_view reference) {
  if (!reference.starts_with("./")) return std::string(reference);
  return JoinName(from.substr(0, from.rfind('/') + 1), reference.substr(2));
}

std::string ClockOf(const v1::Asset& spec) {
  if (spec.has_clock()) return spec.name();
  const auto clock = KindOf(spec).clock;
  if (clock == nullptr || clock(spec).empty()) return std::string(kMainClock);
  return ResolveReference(spec.name(), clock(spec));
}

}  // namespace curvecast
