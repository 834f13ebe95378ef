#pragma once

#include <gmock/gmock.h>

#include "curvecast/core/world/queries/events.h"
#include "curvecast/tests/core/world/timed_world.h"

namespace curvecast {

// A lane along +X with a marker half way, and a car that laps it at one unit a millisecond.
inline std::string Lane(double length) {
  return fmt::format(
      " puts {{name: 'l/lane' spline {{kind: LINEAR markers {{name: 'half' distance: {}}} "
      "points {{position: [0, 0]}} points {{position: [{}, 0]}}}}}}",
      length / 2, length);
}
inline std::string Car(const std::string& fields = "speed: 1000 wrap: LOOP") {
  return " puts {name: 'l/car' mover {spline: './lane' " + fields + "}}";
}

class Motion : public TimedWorld {
 protected:
  Motion() { PublishAt(0, Lane(100) + Car()); }

  MoverSample<Vec2> CarAt(double server_ms) { return Must(At(server_ms).Move<Vec2>(car_)); }

  Result<std::vector<std::string>> Fired(const std::string& text) {
    return Events(world_.history(), Parse<v1::EventsRequest>(text))
        .map([](const v1::EventsResponse& response) {
          std::vector<std::string> fired;
          for (const v1::Event& event : response.events()) {
            fired.push_back(
                fmt::format("{} {:.0f}", event.name(),
                            event.has_server_ms() ? event.server_ms() : event.time_ms()));
          }
          return fired;
        });
  }

  Handle car_{"l/car"};
};

}  // namespace curvecast
