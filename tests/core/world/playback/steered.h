#pragma once

#include "curvecast/tests/core/world/yard.h"

namespace curvecast {

// A yard with a lift and its wagon on the main line, and a guard on a ring at the siding's end.
class Steered : public Yard {
 protected:
  Steered() {
    PublishAt(
        0,
        MoverPut("y/lift", "spline: './main' speed: 10 wait_to_play: true") +
            MoverPut("y/wagon", "follows {mover: './lift' behind: 15}") +
            Rails(
                "y/ring",
                {"on {spline: './siding' point: 1}", "position: [65, 30]", "position: [65, 55]",
                 "position: [40, 55]"},
                "closed: true markers {name: 'gate'  point: 0} markers {name: 'tower' point: 2}") +
            MoverPut("y/guard", "spline: './ring' speed: 10 wrap: LOOP"));
  }

  v1::Instance Play(const std::string& name, const std::string& fields) {
    return Parse<v1::Instance>(fmt::format("target {{name: 'y/{}'}} revision: {} {}", name,
                                           world_.timeline.newest()->revision(), fields));
  }

  MoverSample<Vec2> Then(const v1::Instance& instance, double server_ms) {
    return Must(At(server_ms).Move<Vec2>(instance));
  }

  // The events up to `to_ms`, asked for in windows of `step_ms`.
  std::vector<std::string> Heard(const v1::Instance& instance, double to_ms, double step_ms = 500) {
    v1::EventsRequest request;
    request.set_server_time(true);
    request.set_include_from(true);
    *request.add_instances() = instance;
    std::vector<std::string> heard;
    for (; request.to_ms() < to_ms; request.set_include_from(false)) {
      request.set_from_ms(request.to_ms());
      request.set_to_ms(std::min(to_ms, request.to_ms() + step_ms));
      const v1::EventsResponse response = Must(At(to_ms).Events(request));
      EXPECT_EQ(response.problems_size(), 0);
      for (const v1::Event& event : response.events())
        heard.push_back(fmt::format("{} {:.0f}", event.name(), event.server_ms()));
    }
    return heard;
  }

  v1::Instance Rebased(const v1::Instance& instance, double server_ms,
                       const std::string& more = "") {
    auto request = Parse<v1::RebaseRequest>(more);
    *request.add_instances() = instance;
    const v1::RebaseResult result = Must(At(server_ms).Rebase(request)).results(0);
    EXPECT_EQ(result.problem().message(), "");
    return result.instance();
  }
};

}  // namespace curvecast
