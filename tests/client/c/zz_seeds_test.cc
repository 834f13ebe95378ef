#include <fstream>
#include "curvecast/tests/client/c/pumped_replica.h"
namespace curvecast { namespace {
TEST(Zz, Seeds) {
  WatchedWorld w;
  Must(w.Publish(R"(puts {name: 'match' clock {}}
  puts {name: 'hill' spline {closed: true markers {name: 'top' point: 1} points {position: [0, 0, 0]}
    points {position: [9, 5, 1] roll: 0.3} points {position: [14, 1, 8] width_left: 2}}}
  puts {name: 'bend' spline {kind: LINEAR points {position: [0, 0]} points {position: [4, 3]} points {position: [9, -1]}}}
  puts {name: 'car' mover {spline: 'hill' speed: 7 wrap: LOOP}}
  puts {name: 'cart' mover {spline: 'bend' duration_ms: 900 ease: SINE_IN_OUT side_offset: 1 stops {point: 1 wait_ms: 50}}}
  puts {name: 'pace' track {keys {value: 0} keys {time_ms: 800 value: 1}}}
  puts {name: 'led' mover {spline: 'bend' progress: 'pace'}}
  puts {name: 'door' track {wrap: PING_PONG markers {name: 'shut'} keys {value: [0, 1] interp: CUBIC} keys {time_ms: 300 value: [5, 2]}}}
  puts {name: 'flag' frame_track {strip {first: 4 count: 3 frame_ms: 100}}}
  puts {name: 'rig' camera_rig {view_size: [100, 60] triggers {from: [50, -9] to: [50, 9] increasing: Y_LOCKED}}})"));
  v1::Pack pack; std::string feed;
  auto add=[&](const auto& ms){ for (auto& m: ms){ v1::SyncResponse r; *r.mutable_watch()=m; auto b=r.SerializeAsString(); feed+={char(b.size()),char(b.size()>>8)}; feed+=b; } };
  auto s=w.SnapshotMessages(); *pack.mutable_snapshot()=s[0].commit(); add(s);
  auto e=w.Edit(1000,"blend_ms: 400 puts {name: 'car' mover {spline: 'hill' speed: 9 wrap: LOOP}} deletes: 'flag'"); *pack.add_commits()=e[0].commit(); add(e);
  add(w.Bookmark(1200));
  e=w.Edit(1500,"clock_operations {name: 'match' rate: 2} puts {name: 'flag' frame_track {frames {duration_ms: 5}}}"); *pack.add_commits()=e[0].commit(); add(e);
  w.piece_bytes=60; add(w.Edit(2000,"puts {name: 'door' track {keys {value: [0, 1]} keys {time_ms: 300 value: [5, 2]} keys {time_ms: 400 value: [1, 2]} keys {time_ms: 500 value: [1, 3]}}}"));
  std::ofstream(CURVECAST_SEEDS "/c-pack/replay.bin") << pack.SerializeAsString();
  std::ofstream(CURVECAST_SEEDS "/c-feed/watch.bin") << feed;
}}}
