#pragma once

#include <gtest/gtest.h>

#include "curvecast/core/world/playback/view_state.h"
#include "curvecast/tests/support/test_world.h"

namespace curvecast {

// A fixture whose publishes and views each name their server time.
class TimedWorld : public testing::Test {
 protected:
  v1::Commit PublishAt(double server_ms, const std::string& text) {
    world_.now_ms = server_ms;
    return Must(world_.Publish(text));
  }

  View At(double server_ms, const std::string& moment = "") {
    return Must(internal::ViewState::Create(
        world_.replica_history(),
        Parse<v1::Moment>(fmt::format("server_ms: {} {}", server_ms, moment))));
  }

  TestWorld world_;
};

}  // namespace curvecast
