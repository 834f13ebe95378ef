#include "curvecast/core/world/references.h"

#include "curvecast/core/world/name.h"

namespace curvecast {

std::vector<Reference> ReferencesOf(const v1::Asset& spec) {
  std::vector<Reference> references;
  const auto add = [&](const char* field, const std::string& name, v1::Asset::KindCase kind) {
    if (!name.empty()) references.push_back({field, ResolveReference(spec.name(), name), kind});
  };
  add("track.clock", spec.track().clock(), v1::Asset::kClock);
  add("frame_track.clock", spec.frame_track().clock(), v1::Asset::kClock);
  add("mover.clock", spec.mover().clock(), v1::Asset::kClock);
  add("mover.spline", spec.mover().spline(), v1::Asset::kSpline);
  add("mover.progress", spec.mover().progress(), v1::Asset::kTrack);
  return references;
}

std::string ResolveReference(std::string_view from, std::string_view reference) {
  if (!reference.starts_with("./")) return std::string(reference);
  return JoinName(from.substr(0, from.rfind('/') + 1), reference.substr(2));
}

std::string ClockOf(const v1::Asset& spec) {
  if (spec.has_clock()) return spec.name();
  for (const std::string* clock :
       {&spec.mover().clock(), &spec.track().clock(), &spec.frame_track().clock()}) {
    if (!clock->empty()) return ResolveReference(spec.name(), *clock);
  }
  return std::string(kMainClock);
}

}  // namespace curvecast
