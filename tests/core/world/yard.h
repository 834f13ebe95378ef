#pragma once

#include <gmock/gmock.h>

#include "curvecast/tests/core/world/timed_world.h"

namespace curvecast {

// The text of a put: a polyline through `points`, each the inside of a SplinePoint.
inline std::string Rails(const std::string& name, const std::vector<std::string>& points,
                         const std::string& more = "") {
  std::string text = " puts {name: '" + name + "' spline {kind: LINEAR " + more;
  for (const std::string& point : points) text += " points {" + point + "}";
  return text + "}}";
}

inline std::string MoverPut(const std::string& name, const std::string& fields) {
  return " puts {name: '" + name + "' mover {" + fields + "}}";
}

// A line along +X to 100 with an exit, a siding from there to (40, 30), and a route into that.
inline std::string MainLine(double exit = 40, double start_x = 0) {
  return Rails("y/main",
               {fmt::format("position: [{}, 0]", start_x), fmt::format("position: [{}, 0]", exit),
                "position: [100, 0]"},
               "markers {name: 'exit' point: 1} markers {name: 'far' point: 2}");
}

class Yard : public TimedWorld {
 protected:
  Yard() {
    PublishAt(0,
              MainLine() +
                  Rails("y/siding", {"on {spline: './main' marker: 'exit'}", "position: [40, 30]"},
                        "markers {name: 'buffer' point: 1}") +
                  " puts {name: 'y/into' route {legs {spline: './main' to_marker: 'exit'} "
                  "legs {spline: './siding'}}}");
  }

  MoverSample<Vec2> Where(const std::string& name, double server_ms,
                          const std::string& moment = "") {
    Handle mover(name);
    return Must(At(server_ms, moment).Move<Vec2>(mover));
  }

  std::string Refusal(const std::string& publish) {
    return ErrorOf(world_.Publish(publish)).message;
  }
};

MATCHER_P2(IsAt, x, y, "") { return Length(arg.position - Vec2{1.0 * x, 1.0 * y}) < 1e-6; }

}  // namespace curvecast
