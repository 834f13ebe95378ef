// curvecast_connect, against real servers.

#include <csignal>

#include "curvecast/tests/client/c/pumped_replica.h"
#include "curvecast/tests/e2e/nodes_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

Owned<curvecast_replica> ConnectTo(const std::string& url, const char* token = nullptr) {
  const curvecast_options options{.url = url.c_str(), .token = token, .name = "from C"};
  Owned<curvecast_replica> replica;
  Ok(curvecast_connect(&options, &replica));
  return replica;
}

uint64_t PutCart(const ServerProcess& server, double speed) {
  return Must(Client({.address = server.address()})
                  .Publish(Parse<v1::PublishRequest>(LaneAndCart(128, speed))))
      .stamp()
      .revision();
}

// Waits for a revision, and compares the cart with the server's a little later.
void ExpectToFollow(curvecast_replica replica, const ServerProcess& server, uint64_t revision) {
  ASSERT_TRUE(Eventually([&] {
    const curvecast_state state = StateOf(replica);
    return state.ready && state.connected && state.revision == revision;
  }));
  const Client client({.address = server.address()});
  const double before_ms = Must(client.Probe({})).send_ms();
  curvecast_time time{};
  Ok(curvecast_get_time(replica, curvecast_local_ms(), &time));
  EXPECT_GE(time.server_ms + time.error_ms, before_ms);
  EXPECT_LE(time.server_ms - time.error_ms, Must(client.Probe({})).receive_ms());

  auto request = Parse<v1::SampleSceneRequest>("prefix: ''");
  request.mutable_moment()->set_server_ms(time.server_ms + 1000);
  EXPECT_EQ(MotionOf(ViewAt(replica, time.server_ms + 1000), TargetNamed(kCart)).position[0],
            Must(client.SampleScene(request)).groups(0).samples().value(0));
}

const std::vector<std::string> kWithHttp = {"--lead=0", "--http=127.0.0.1:0"};

TEST(Connector, FollowsEditsAndARestart) {
  ServerProcess server(kWithHttp);
  PutCart(server, 16);
  const auto replica = ConnectTo(server.url());
  Ok(curvecast_wait_until_ready(replica, 60'000));
  ExpectToFollow(replica, server, PutCart(server, 24));
  EXPECT_TRUE(Eventually([&] {
    const auto status = Must(Client({.address = server.address()}).GetStatus());
    return status.watchers_size() == 1 && status.watchers(0).name() == "from C" &&
           status.watchers(0).report().revision() == 2;
  }));

  curvecast_time now{};
  curvecast_time later{};
  Ok(curvecast_get_time(replica, curvecast_local_ms(), &now));
  Ok(curvecast_get_time(replica, curvecast_local_ms() + 3.6e6, &later));
  EXPECT_GT(later.server_ms, now.server_ms + 3.599e6) << "and the link carries on all the same";

  server.Kill();
  ASSERT_TRUE(
      Eventually([&] { return curvecast_check_connection(replica) == CURVECAST_UNAVAILABLE; }));
  EXPECT_TRUE(StateOf(replica).ready);
  server.Restart();
  ExpectToFollow(replica, server, PutCart(server, 5));
  int fresh = 0;
  for (curvecast_update update{.found = 1}; update.found != 0; fresh += update.fresh)
    Ok(curvecast_next_update(replica, &update));
  EXPECT_EQ(fresh, 1) << "it resumed";
}

TEST(Connector, SaysWhyItIsNotReady) {
  const ScratchFolder folder;
  std::vector<std::string> flags = kWithHttp;
  flags.push_back("--tokens=" + folder.Write("tokens", "read-only the-one-right-token\n"));
  ServerProcess server(flags);
  Ok(curvecast_wait_until_ready(ConnectTo(server.url(), "the-one-right-token"), 60'000));
  EXPECT_THAT(curvecast_wait_until_ready(ConnectTo(server.url(), "quite-another-token"), 60'000),
              FailsWith(CURVECAST_UNAUTHENTICATED, "token"));

  const auto comes_to_say = [](const std::string& url, const char* part) {
    const auto replica = ConnectTo(url);
    return Eventually([&] {
      return testing::Value(curvecast_wait_until_ready(replica, 0),
                            FailsWith(CURVECAST_UNAVAILABLE, part));
    });
  };
  EXPECT_TRUE(comes_to_say(server.address(), "not its gRPC port"));
  EXPECT_TRUE(comes_to_say(server.url() + "/elsewhere", "HTTP status 404"));
  server.Kill();
  EXPECT_TRUE(comes_to_say(server.url(), "cannot connect to ws://127.0.0.1:"));

  const curvecast_options tls{.url = "https://127.0.0.1:1"};
  curvecast_replica replica{};
  EXPECT_THAT(curvecast_connect(&tls, &replica), FailsWith(CURVECAST_UNIMPLEMENTED, "TLS"));
}

class ConnectorNodes : public NodesFixture {};

TEST_F(ConnectorNodes, MovesOnFromANodeThatDiesOrFreezes) {
  std::string urls;
  for (int i = 0; i < 3; ++i) urls += nodes_.emplace_back(kWithHttp, database_.url()).url() + ",";
  const auto replica = ConnectTo(urls);
  ExpectToFollow(replica, nodes_[0], PutCart(nodes_[0], 16));
  nodes_[0].Kill();
  ExpectToFollow(replica, nodes_[1], PutCart(nodes_[1], 24));
  nodes_[1].process().Signal(SIGSTOP);
  ExpectToFollow(replica, nodes_[2], PutCart(nodes_[2], 5));
}

}  // namespace
}  // namespace curvecast
