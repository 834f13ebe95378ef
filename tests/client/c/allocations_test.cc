#include "curvecast/tests/client/c/pumped_replica.h"
#include "curvecast/tests/support/allocations/count.h"

namespace curvecast {
namespace {

// The names are too long for a string to hold without the heap.
TEST(CAllocations, ATickMakesNoneWithinARevision) {
  constexpr const char* kMatch = "a_match_with_a_long_name";
  Followed followed(R"(puts {name: 'a_match_with_a_long_name' clock {}}
      puts {name: 'flag' frame_track {strip {count: 3 frame_ms: 100}}}
      puts {name: 'rig' camera_rig {view_size: [99, 99]
          triggers {from: [100, -9] to: [100, 9] increasing: Y_LOCKED}}})");
  const curvecast_replica replica = followed.replica.handle;
  followed.replica.AnswerProbes(0);
  const auto view = ViewAt(replica, 0, kMatch);
  const curvecast_instance_options placed{.scale = 2};
  Owned<curvecast_target> instance;
  Ok(curvecast_start_instance(view, kCart, &placed, &instance));
  followed.replica.Feed(followed.world.Edit(100, "blend_ms: 2000 " + LaneAndCart(160, 32)));

  const auto cart = TargetNamed(kCart);
  const auto lane = TargetNamed(kLane);
  const auto flag = TargetNamed("flag");
  const auto rig = TargetNamed("rig");
  const curvecast_target played[] = {cart, instance};
  Owned<curvecast_movers> movers;
  Ok(curvecast_create_movers(kFolder, 2, &movers));
  curvecast_camera camera{};
  uint32_t events_seen = 0;
  uint32_t switches_seen = 0;

  const auto tick = [&](double server_ms) {
    curvecast_time time;
    curvecast_update update;
    curvecast_stamp stamp;
    Ok(curvecast_get_time(replica, server_ms, &time));
    Ok(curvecast_next_update(replica, &update));
    Ok(curvecast_set_view(view, replica, server_ms, kMatch, {}));
    Ok(curvecast_get_stamp(view, &stamp));

    double value[2];
    curvecast_frame frame;
    curvecast_nearest nearest;
    MotionOf(view, instance);
    Ok(curvecast_get_value(view, cart, value, 2));
    Ok(curvecast_get_frame(view, flag, &frame));
    Ok(curvecast_find_nearest(view, lane, value, 2, nullptr, &nearest));

    float numbers[2][4];
    const curvecast_columns out{.position = numbers[0],
                                .direction = numbers[1],
                                .type = CURVECAST_FLOATS,
                                .dimensions = 2,
                                .capacity = 2};
    curvecast_rows rows;
    Ok(curvecast_sample_at(view, lane, value, 2, &out));
    Ok(curvecast_sample_targets(view, played, 2, &out, nullptr));
    Ok(curvecast_sample_movers(view, movers, &out, &rows));

    const curvecast_event_query query{server_ms - 50, kFolder, &instance, 1};
    curvecast_event events[2];
    uint32_t count = 0;
    Ok(curvecast_get_events(view, &query, events, 2, &count));
    events_seen += count;
    const curvecast_camera_subject subject{server_ms, {value[0], value[1]}};
    curvecast_camera_switch fired;
    Ok(curvecast_step_camera(view, rig, &subject, &camera, &fired, 1, &count));
    switches_seen += count;
  };

  const size_t at_start = AllocationsOnThisThread();
  tick(100);
  tick(150);
  const size_t when_bound = AllocationsOnThisThread();
  for (int server_ms = 200; server_ms < 5000; server_ms += 50) tick(server_ms);
  EXPECT_EQ(AllocationsOnThisThread(), when_bound);
  EXPECT_GT(when_bound, at_start) << "the count works";
  EXPECT_EQ(events_seen, 2);
  EXPECT_EQ(switches_seen, 1);
}

TEST(CAllocations, NorDoRoutesSteeringChannelsOrDollies) {
  const Followed followed(R"(
      puts {name: 'main_line' spline {points {position: [0, 0, 0]}
          points {position: [50, 0, 9] channels {key: 'a_channel_with_a_long_name' value: 1}}}}
      puts {name: 'siding' spline {points {on {spline: 'main_line' distance: 20}}
          points {position: [30, 5, 40]} markers {name: 'buffer' distance: 9}}}
      puts {name: 'engine' mover {spline: 'main_line' drive {top_speed: 20 acceleration: 9}}}
      puts {name: 'wagon' mover {follows {mover: 'engine' behind: 2}}}
      puts {name: 'dolly' dolly {spline: 'siding' look_at: 'engine'}}
      puts {name: 'rig' camera_rig {view_size: [9, 9] framing {}}})");
  constexpr const char* kChannel = "a_channel_with_a_long_name";
  const auto view = ViewAt(followed.replica.handle, 0);
  const auto line = TargetNamed("main_line");
  const auto dolly = TargetNamed("dolly");
  const auto rig = TargetNamed("rig");
  Owned<curvecast_target> wagon;
  Ok(curvecast_start_instance(view, "wagon", nullptr, &wagon));
  const curvecast_steering turn_off{.spline = "siding"};
  Ok(curvecast_steer_instance(view, wagon, &turn_off));
  Owned<curvecast_movers> movers;
  Ok(curvecast_create_movers("", 3, &movers));
  curvecast_camera camera{};
  uint32_t events_seen = 0;

  const auto tick = [&](double server_ms) {
    Ok(curvecast_set_view(view, followed.replica.handle, server_ms, nullptr, {}));
    double value = 0;
    curvecast_shot shot;
    Ok(curvecast_get_channel(view, wagon, kChannel, &value));
    Ok(curvecast_get_channel_at(view, line, kChannel, CURVECAST_AT_DISTANCE, 5, &value));
    Ok(curvecast_get_shot(view, dolly, nullptr, &shot));
    Ok(curvecast_get_shot(view, dolly, MotionOf(view, wagon).position, &shot));
    float travelled[2];
    const curvecast_columns out{
        .travelled = travelled, .type = CURVECAST_FLOATS, .dimensions = 3, .capacity = 2};
    curvecast_rows rows;
    Ok(curvecast_sample_movers(view, movers, &out, &rows));
    const curvecast_camera_subject group[] = {{server_ms}, {server_ms, {travelled[0]}}};
    Ok(curvecast_step_camera_on_group(view, rig, group, 2, &camera, nullptr, 0, nullptr));
    const curvecast_event_query query{server_ms - 50, nullptr, &wagon, 1};
    curvecast_event event;
    uint32_t count = 0;
    Ok(curvecast_get_events(view, &query, &event, 1, &count));
    events_seen += count;
  };

  tick(100);
  const size_t when_bound = AllocationsOnThisThread();
  for (int server_ms = 150; server_ms < 8000; server_ms += 50) tick(server_ms);
  EXPECT_EQ(AllocationsOnThisThread(), when_bound);
  EXPECT_EQ(events_seen, 1);
}

}  // namespace
}  // namespace curvecast
