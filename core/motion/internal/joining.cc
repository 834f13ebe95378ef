#include "curvecast/core/motion/internal/joining.h"

#include "curvecast/core/motion/internal/path_range.h"

namespace curvecast::internal {

double MeetingTolerance(const Vec4& position, double length) {
  return 1e-6 * length + 1e-14 * Magnitude(position);
}

Result<LegTable> JoinLegs(std::span<const LegSpec> legs, bool closed,
                          FunctionRef<Vec4(size_t, double)> position) {
  if (legs.empty()) return InvalidArgument("legs: must not be empty");
  struct Ends {
    Vec4 begin;
    Vec4 end;
    double path_length;
  };
  std::vector<Ends> ends;
  std::vector<LegTable::Leg> ranges;
  for (const LegSpec& leg : legs) {
    const size_t i = ranges.size();
    if (!std::isfinite(leg.from_distance))
      return InvalidArgument("legs[{}].from_distance: must be finite, got {}", i,
                             leg.from_distance);
    if (const double to = leg.to_distance.value_or(0); !std::isfinite(to))
      return InvalidArgument("legs[{}].to_distance: must be finite, got {}", i, to);
    const double length = leg.route != nullptr ? leg.route->length() : leg.spline->length();
    const bool wraps = leg.route != nullptr ? leg.route->closed() : leg.spline->closed();
    const auto range = RangeOn(length, wraps, leg.from_distance, leg.to_distance);
    if (!range) return InvalidArgument("legs[{}].{}", i, range.error().message);
    ranges.push_back({leg.spline, leg.route, range->from,
                      range->to + (range->crosses_seam ? length : 0), leg.reverse});
    ends.push_back({position(i, leg.reverse ? range->to : range->from),
                    position(i, leg.reverse ? range->from : range->to), length});
  }
  for (size_t next = 1; next < legs.size() + (closed ? 1 : 0); ++next) {
    const Ends& before = ends[next - 1];
    const Ends& after = ends[next % legs.size()];
    const double gap = Magnitude<Vec4>(after.begin - before.end);
    if (gap <= MeetingTolerance(after.begin, std::max(before.path_length, after.path_length)))
      continue;
    return InvalidArgument("legs[{}]: must begin where legs[{}] ends{}, but is {:g} away",
                           next % legs.size(), next - 1,
                           next == legs.size() ? ", since the route is closed" : "", gap);
  }
  return LegTable::Create(ranges, closed);
}

void AddChannel(const ChannelInfo& channel, std::vector<ChannelInfo>& channels) {
  const auto at = std::ranges::lower_bound(channels, channel.name, {}, &ChannelInfo::name);
  if (at == channels.end() || at->name != channel.name) {
    channels.insert(at, channel);
    return;
  }
  at->values = {std::min(at->values.min, channel.values.min),
                std::max(at->values.max, channel.values.max)};
}

}  // namespace curvecast::internal
