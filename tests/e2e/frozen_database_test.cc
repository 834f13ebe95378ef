#include <gmock/gmock.h>

#include <csignal>
#include <iterator>
#include <sstream>

#include "curvecast/client/client.h"
#include "curvecast/server/api/at_exit.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/postgres_process.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

TEST(FrozenDatabase, DoesNotHoldUpAShutdown) {
  const PostgresProcess database;
  ServerProcess server({"--lead=0"}, database.url());
  const Client client({.address = server.address(), .timeout_ms = 300});
  Must(Client({.address = server.address()})
           .Publish(Parse<v1::PublishRequest>("puts " + Line("a", 1))));

  std::istringstream listed(
      database.Query("SELECT pid FROM pg_stat_activity WHERE backend_type = 'client backend' AND "
                     "pid <> pg_backend_pid()"));
  const std::vector<pid_t> backends(std::istream_iterator<pid_t>(listed), {});
  ASSERT_FALSE(backends.empty());
  for (const pid_t backend : backends) kill(backend, SIGSTOP);
  const AtExit thaw{[&] {
    for (const pid_t backend : backends) kill(backend, SIGCONT);
  }};
  EXPECT_FALSE(client.Publish(Parse<v1::PublishRequest>("puts " + Line("a", 2))));

  server.process().Signal(SIGTERM);
  const Finished ended = server.process().Wait();
  EXPECT_EQ(ended.status, 0);
  EXPECT_THAT(ended.err, testing::HasSubstr("without waiting any longer"));
}

}  // namespace
}  // namespace curvecast
