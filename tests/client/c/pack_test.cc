#include "curvecast/core/world/sync/pack.h"

#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

// It starts at 1,000, and the cart doubles its speed at 2,000.
std::string CartPack() {
  WatchedWorld world;
  Must(world.Publish(LaneAndCart()));
  v1::Pack pack;
  *pack.mutable_snapshot() = world.SnapshotMessages()[0].commit();
  *pack.add_commits() = world.Edit(2000, LaneAndCart(128, 32))[0].commit();
  pack.set_from_ms(1000);
  return EncodePack(pack);
}

TEST(CPack, PlaysFromItsStartAndItsClocksCanBeSet) {
  const std::string bytes = CartPack();
  Owned<curvecast_replica> replica;
  Ok(curvecast_open_pack(bytes.data(), bytes.size(), /*local_ms=*/70, &replica));
  EXPECT_TRUE(StateOf(replica).ready);
  curvecast_time time{};
  Ok(curvecast_get_time(replica, 2070, &time));
  EXPECT_EQ(time.server_ms, 3000);
  const auto cart = TargetNamed(kCart);
  EXPECT_EQ(MotionOf(ViewAt(replica, 3000), cart).position[0], 64);

  const curvecast_clock_change pause{.what = CURVECAST_PAUSE};
  Ok(curvecast_set_clock(replica, &pause, 3000));
  EXPECT_EQ(MotionOf(ViewAt(replica, 9000), cart).position[0], 64);
  const curvecast_clock_change match{"match", CURVECAST_SEEK | CURVECAST_SET_RATE, 500, 2};
  Ok(curvecast_set_clock(replica, &match, 4000));
  EXPECT_EQ(MotionOf(ViewAt(replica, 4250, "match"), cart).position[0], 32);

  const curvecast_clock_change both{.what = CURVECAST_PAUSE | CURVECAST_RESUME};
  EXPECT_THAT(curvecast_set_clock(replica, &both, 0),
              FailsWith(CURVECAST_INVALID_ARGUMENT, "what"));
  EXPECT_THAT(curvecast_set_clock(Followed().replica.handle, &pause, 0),
              FailsWith(CURVECAST_FAILED_PRECONDITION, "publish instead"));
}

TEST(CPack, EveryCutAndEveryChangedByteIsRefused) {
  const std::string whole = CartPack();
  for (size_t i = 0; i < 2 * whole.size(); ++i) {
    std::string bytes = whole;
    i < whole.size() ? bytes.resize(i)
                     : void(bytes[i - whole.size()] ^= static_cast<char>(1 << i % 8));
    curvecast_replica replica{7};
    ASSERT_NE(curvecast_open_pack(bytes.data(), bytes.size(), 0, &replica), CURVECAST_OK) << i;
    ASSERT_EQ(replica.id, 0);
  }
  std::string newer = whole;
  newer[newer.find('\n') - 1] = '2';
  curvecast_replica replica{};
  EXPECT_THAT(curvecast_open_pack(newer.data(), newer.size(), 0, &replica),
              FailsWith(CURVECAST_FAILED_PRECONDITION, "format version"));
}

}  // namespace
}  // namespace curvecast
