#include "curvecast/tests/support/costly_requests.h"

#include <google/protobuf/unknown_field_set.h>

#include <cmath>
#include <numbers>

#include "curvecast/tests/support/messages.h"

namespace curvecast::costly {
namespace {

// `message` with `bytes` as one more value of the field of this number.
template <typename Message>
Message WithField(Message message, int number, const std::string& bytes) {
  message.GetReflection()->MutableUnknownFields(&message)->AddLengthDelimited(number, bytes);
  return message;
}

}  // namespace

v1::Asset Ring(const std::string& name, int points) {
  auto ring = Parse<v1::Asset>("name: '" + name + "' spline {closed: true}");
  for (int i = 0; i < points; ++i) {
    v1::SplinePoint& point = *ring.mutable_spline()->add_points();
    point.add_position(1000 * std::cos(2 * std::numbers::pi * i / points));
    point.add_position(1000 * std::sin(2 * std::numbers::pi * i / points));
  }
  return ring;
}

v1::PublishRequest Level() {
  auto level = Parse<v1::PublishRequest>(
      "puts {name: 'progress' track {}} puts {name: 'lane' spline {points {position: [0, 0]} "
      "points {position: [9, 0]} markers {name: 'm' distance: 4}}}");
  for (int i = 0; i < 5'000; ++i) {
    v1::Key& key = *level.mutable_puts(0)->mutable_track()->add_keys();
    key.set_time_ms(i);
    key.add_value(i / 5'000.0);
  }
  *level.add_puts() = Ring("ring", 10'000);
  return level;
}

v1::PublishRequest EmptyKeys(size_t bytes, int tracks) {
  const std::string one =
      WithField(v1::Track(), v1::Track::kKeysFieldNumber, "").SerializeAsString();
  std::string keys;
  while (keys.size() < bytes / tracks) keys += one;
  v1::PublishRequest request;
  for (int i = 0; i < tracks; ++i) {
    *request.add_puts() = WithField(Parse<v1::Asset>(fmt::format("name: 'empty{}'", i)),
                                    v1::Asset::kTrackFieldNumber, keys);
  }
  return request;
}

std::string EmptyKeysJson(size_t bytes) {
  std::string json = R"({"puts": [{"name": "empty", "track": {"keys": [{})";
  while (json.size() + 16 < bytes) json += ",{}";
  return json + "]}}]}";
}

v1::Asset Marked(const std::string& name, int markers) {
  auto line =
      Parse<v1::Asset>("name: '" + name + "' spline {points {position: 0} points {position: 9}}");
  const auto marker = Parse<v1::PathMarker>("name: 'marker' distance: 4");
  for (int i = 0; i < markers; ++i) *line.mutable_spline()->add_markers() = marker;
  return line;
}

v1::GetRequest RingAgainAndAgain(int times) {
  v1::GetRequest request;
  for (int i = 0; i < times; ++i) request.add_names("ring");
  return request;
}

v1::BakeRibbonsRequest FinestRibbon() {
  return Parse<v1::BakeRibbonsRequest>(
      "jobs {target {name: 'ring'} count: 500000 width_left: 1 width_right: 1}");
}

v1::SampleRequest InlineMovers(int count) {
  const auto query =
      Parse<v1::SampleQuery>("target {asset {mover {spline: 'lane' progress: 'progress'}}} at: 1");
  v1::SampleRequest request;
  for (int i = 0; i < count; ++i) *request.add_queries() = query;
  return request;
}

v1::NearestRequest CentreOfTheRing(int times) {
  auto request = Parse<v1::NearestRequest>("target {name: 'ring'}");
  request.mutable_points()->Resize(2 * times, 0);
  return request;
}

}  // namespace curvecast::costly
