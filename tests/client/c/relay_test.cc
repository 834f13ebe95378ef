// A replica in the server's place, over channels in memory.

#include <deque>
#include <map>

#include "curvecast/tests/client/c/pumped_replica.h"

namespace curvecast {
namespace {

// A player's link, and the relays at the far ends of its sockets.
class Player {
 public:
  explicit Player(PumpedReplica& host) : host_(host) {}

  // Carries messages both ways until none is left. The player's clock is 77 s ahead of the host's.
  void Exchange() {
    replica.local_ms = host_.local_ms + 77'000;
    for (bool busy = true; std::exchange(busy, false);) {
      for (const auto& step : replica.Steps()) busy |= Take(step);
      for (const auto& [socket, relay] : relays_) {
        for (std::string bytes; !(bytes = NextFrom(relay)).empty(); busy = true)
          Ok(replica.Receive(socket, bytes));
      }
    }
  }

  [[nodiscard]] double CartX(double server_ms) const {
    return MotionOf(ViewAt(replica.handle, server_ms), TargetNamed(kCart)).position[0];
  }
  [[nodiscard]] curvecast_relay watch_relay() const { return relays_.at(replica.watch_socket); }

  PumpedReplica replica;

 private:
  bool Take(const PumpedReplica::Step& step) {
    if (step.action == CURVECAST_OPEN) {
      Ok(curvecast_open_relay(host_.handle, &relays_[step.socket]));
      Ok(curvecast_link_opened(replica.handle, step.socket, replica.local_ms));
    } else if (step.action == CURVECAST_SEND) {
      Ok(curvecast_relay_received(relays_.at(step.socket), step.bytes.data(), step.bytes.size(),
                                  host_.local_ms));
    } else if (step.action == CURVECAST_CLOSE) {
      relays_.erase(step.socket);
    }
    return step.action != CURVECAST_WAIT;
  }

  [[nodiscard]] std::string NextFrom(curvecast_relay relay) const {
    return BytesFrom([&](void* buffer, uint32_t capacity, uint32_t* size) {
      return curvecast_relay_next(relay, host_.local_ms, buffer, capacity, size);
    });
  }

  PumpedReplica& host_;
  std::map<uint32_t, Owned<curvecast_relay>> relays_;
};

TEST(Relay, GivesAPlayerTheCatalogTheTimeAndEachEdit) {
  Followed host;
  host.replica.AnswerProbes(/*ahead_ms=*/500);
  Player player(host.replica);
  player.Exchange();
  EXPECT_TRUE(StateOf(player.replica.handle).ready);
  curvecast_time time{};
  Ok(curvecast_get_time(player.replica.handle, player.replica.local_ms, &time));
  EXPECT_NEAR(time.server_ms, host.replica.local_ms + 500, 0.01);
  EXPECT_NEAR(time.error_ms, 1, 0.1) << "the relay's own error is passed on";

  host.replica.Feed(host.world.Edit(1000, LaneAndCart(128, 32)));
  player.Exchange();
  EXPECT_EQ(player.CartX(500), 8);
  EXPECT_EQ(player.CartX(2000), 48);
}

TEST(Relay, TakesInAPlayerAtAnyPointOfACommit) {
  for (const int spread : {0, 1}) {
    Followed host("", {.spread = spread});
    host.world.piece_bytes = 16;
    std::deque<Player> players;
    for (const auto& piece :
         host.world.Edit(1000, LaneAndCart(256, 32) + "puts " + Ramp("door", 1))) {
      players.emplace_back(host.replica).Exchange();
      host.replica.Feed({piece});
    }
    EXPECT_GT(players.size(), 2);
    for (Player& player : players) {
      player.Exchange();
      EXPECT_EQ(player.CartX(2000), 64) << "32 along the stretched lane, and 32 more";
    }
  }
}

TEST(Relay, PassesOnAPatchAtAnyPointOfIt) {
  // Its first `raised` keys are at 1, and the rest at 0.
  const auto door = [](int raised) {
    std::string text = "puts {name: 'door' track {";
    for (int i = 0; i < 400; ++i)
      text += fmt::format(" keys {{time_ms: {} value: {}}}", 10 * i, i < raised ? 1 : 0);
    return text + "}}";
  };
  Followed host(door(0));
  EXPECT_TRUE(host.replica.watch.watch().patches());
  host.world.piece_bytes = 400;
  std::deque<Player> players;
  const auto pieces = host.world.Edit(100, door(60));
  EXPECT_TRUE(pieces.at(0).commit().puts(0).has_patch());
  for (const auto& piece : pieces) {
    players.emplace_back(host.replica).Exchange();
    host.replica.Feed({piece});
  }
  EXPECT_GT(players.size(), 2);
  for (Player& player : players) {
    player.Exchange();
    double value = 0;
    Ok(curvecast_get_value(ViewAt(player.replica.handle, 595), TargetNamed("door"), &value, 1));
    EXPECT_EQ(value, 0.5);
  }
}

TEST(Relay, ResumesAPlayerWhoHasMissedNothingAndWelcomesLaterOnesWithEachEdit) {
  Followed host;
  Player player(host.replica);
  const auto come_back_afresh = [&] {
    Ok(curvecast_link_closed(player.replica.handle, player.replica.watch_socket, "", 0));
    host.replica.local_ms += 1000;
    player.Exchange();
    EXPECT_TRUE(StateOf(player.replica.handle).connected);
    curvecast_update update{};
    Ok(curvecast_next_update(player.replica.handle, &update));
    return update.fresh != 0;
  };
  EXPECT_TRUE(come_back_afresh());
  host.replica.Feed(host.world.Bookmark(500));
  EXPECT_FALSE(come_back_afresh());
  host.replica.Feed(host.world.Edit(1000, LaneAndCart(128, 32)));
  EXPECT_TRUE(come_back_afresh());
  EXPECT_EQ(player.CartX(2000), 48);
}

TEST(Relay, KeepsAPlayerWhileItsOwnServerIsAway) {
  Followed host;
  host.replica.AnswerProbes(0);
  Player player(host.replica);
  player.Exchange();
  const uint32_t socket = player.replica.watch_socket;
  for (int tick = 0; tick < 600; ++tick, host.replica.local_ms += 50) player.Exchange();
  EXPECT_EQ(player.replica.watch_socket, socket);
}

TEST(Relay, EndsAPlayerWhoFallsTooFarBehind) {
  Followed host;
  Player player(host.replica);
  player.Exchange();
  v1::WatchResponse heavy = host.world.Bookmark(0)[0];
  heavy.mutable_commit()->set_note(std::string(1 << 20, 'x'));
  for (int i = 0; i < 65; ++i) host.replica.Feed({heavy});
  uint32_t size = 0;
  EXPECT_THAT(curvecast_relay_next(player.watch_relay(), 0, nullptr, 0, &size),
              FailsWith(CURVECAST_RESOURCE_EXHAUSTED, "behind"));
}

TEST(Relay, RefusesWhatNoLinkSendsAndOutlivesItsReplica) {
  Followed host;
  Owned<curvecast_relay> relay;
  Ok(curvecast_open_relay(host.replica.handle, &relay));
  const std::string no_patches = Parse<v1::SyncRequest>("watch {}").SerializeAsString();
  for (const std::string& bytes :
       {std::string(), std::string("\xff\xff"), std::string("GET / HTTP/1.1"), no_patches}) {
    EXPECT_THAT(curvecast_relay_received(relay, bytes.data(), bytes.size(), 0),
                FailsWith(CURVECAST_INVALID_ARGUMENT, "no message of a player's link"));
  }
  Ok(curvecast_destroy(host.replica.handle.id));
  uint32_t size = 0;
  EXPECT_THAT(curvecast_relay_next(relay, 0, nullptr, 0, &size),
              FailsWith(CURVECAST_UNAVAILABLE, "has been destroyed"));
}

}  // namespace
}  // namespace curvecast
