// The token file changes under a running server.

#include <future>

#include "curvecast/client/replica.h"
#include "curvecast/tests/e2e/access_fixture.h"
#include "curvecast/tests/support/eventually.h"

namespace curvecast {
namespace {

using testing::HasSubstr;
using testing::Not;

class TokenReload : public Access {
 protected:
  // Leaves these lines and the administrator's, and waits until they are in force.
  void Reload(const std::string& lines) {
    const std::string sign = fmt::format("reload-{}-0123456789abcdef", ++reloads_);
    folder_.Write("tokens", fmt::format("read-write {}\nread-only {}\n{}", kAdmin, sign, lines));
    if (!Eventually([&] { return With(sign).GetStatus().has_value(); })) {
      throw std::runtime_error("the tokens were not reloaded");
    }
  }

  // Returns once the watch is open. It ends with kCancelled when it has been sent revision 2.
  std::future<ErrorCode> StartWatch(const char* token, const std::string& request) {
    const int before = Must(With(kAdmin).GetStatus()).watchers_size();
    auto ended = std::async(std::launch::async, [this, token, request] {
      const auto take = [](const v1::WatchResponse& message) -> Result<> {
        if (message.commit().revision() == 2) return Fail(ErrorCode::kCancelled, "sent");
        return {};
      };
      return ErrorOf(With(token).Watch(Parse<v1::WatchRequest>(request), take)).code;
    });
    EXPECT_TRUE(
        Eventually([&] { return Must(With(kAdmin).GetStatus()).watchers_size() > before; }));
    return ended;
  }

 private:
  int reloads_ = 0;
};

TEST_F(TokenReload, AddsNarrowsAndRevokesOnBothPorts) {
  const char* const added = "added-0123456789abcdef";
  EXPECT_EQ(Ask(added, "List", ""), ErrorCode::kUnauthenticated);
  Reload(fmt::format("read-only {}\nread-only {} a\n", added, kWriterA));
  EXPECT_EQ(Ask(added, "List", ""), kOk);
  EXPECT_EQ(Ask(kWriterA, "List", ""), kOk);
  EXPECT_EQ(Ask(kWriterA, "Publish", ""), kDenied);
  EXPECT_EQ(Ask(kWriterB, "List", ""), ErrorCode::kUnauthenticated);
}

TEST_F(TokenReload, ABadFileChangesNothingAndIsLogged) {
  const std::pair<std::string, const char*> cases[] = {
      {fmt::format("read-write {}\n{} read-only\n", kReader, kAdmin), "line 2: must start with"},
      {"", "holds no token"}};
  for (const auto& [text, says] : cases) {
    folder_.Write("tokens", text);
    EXPECT_THAT(server_.process().AwaitErr("cannot reload the tokens"),
                testing::AllOf(HasSubstr(says), Not(HasSubstr(kAdmin))));
    EXPECT_EQ(Ask(kWriterA, "List", ""), kOk);
    EXPECT_EQ(Ask(kReader, "Publish", ""), kDenied);
  }
  std::filesystem::remove(folder_.path() / "tokens");
  EXPECT_THAT(server_.process().AwaitErr("cannot reload the tokens"), HasSubstr("cannot read"));
  EXPECT_EQ(Ask(kWriterA, "List", ""), kOk);
  Reload("");
  EXPECT_EQ(Ask(kWriterA, "List", ""), ErrorCode::kUnauthenticated);
}

TEST_F(TokenReload, EndsOnlyTheWatchesThatItConcerns) {
  auto revoked = StartWatch(kReader, "");
  auto revoked_and_quiet = StartWatch(kReader, "bookmark_ms: 60000");
  auto narrowed = StartWatch(kMatch, "");
  auto widened = StartWatch(kReaderA, "");
  auto widened_elsewhere = StartWatch(kReaderA, "prefixes: 'a'");
  auto unchanged = StartWatch(kWriterB, "");
  HttpClient events(server_.port());
  events.Send(RequestText("GET /v1/Watch", Bearer(kReader) + "Connection: close\r\n"));
  ASSERT_EQ(events.ReadHead().status, 200);

  Reload(fmt::format("read-write {0} a\nread-only {1} a\nread-only {1} b\nread-write {2} b\n",
                     kMatch, kReaderA, kWriterB));
  EXPECT_EQ(revoked_and_quiet.get(), ErrorCode::kUnauthenticated);
  Must(Publish(kAdmin, fmt::format("puts [{}, {}]", Line("a/later", 1), Line("b/later", 1))));
  EXPECT_EQ(revoked.get(), ErrorCode::kUnauthenticated);
  EXPECT_EQ(narrowed.get(), ErrorCode::kFailedPrecondition);
  EXPECT_EQ(widened.get(), ErrorCode::kFailedPrecondition);
  EXPECT_EQ(widened_elsewhere.get(), ErrorCode::kCancelled);
  EXPECT_EQ(unchanged.get(), ErrorCode::kCancelled);
  EXPECT_THAT(events.ReadToEnd(), testing::AllOf(HasSubstr("event: failure"), HasSubstr("revoked"),
                                                 Not(HasSubstr("later"))));
}

TEST_F(TokenReload, EndsABake) {
  const auto endless = Parse<v1::BakeRequest>("jobs {target {name: 'a/lane'} count: 1000000000}");
  const struct {
    const char* token;
    std::string lines;
    ErrorCode want;
  } cases[] = {{kMatch, fmt::format("read-only {} b\nread-only {}", kMatch, kReader), kDenied},
               {kReader, "", ErrorCode::kUnauthenticated}};
  for (const auto& c : cases) {
    bool reloaded = false;
    const auto take = [&](const v1::BakeResponse&) -> Result<> {
      if (!std::exchange(reloaded, true)) Reload(c.lines);
      return {};
    };
    EXPECT_EQ(ErrorOf(With(c.token).Bake(endless, take)).code, c.want);
  }
}

TEST_F(TokenReload, AReplicaFollowsItsTokensPrefixes) {
  const auto replica =
      Replica::Connect({.server = {.address = server_.grpc_address(), .token = kReaderA}});
  Must(replica->WaitUntilReady(60'000));
  const auto has = [&](const char* name) {
    Handle mover(name);
    const auto view = replica->Now();
    return view && view->Move<Vec2>(mover);
  };
  EXPECT_TRUE(has("a/cart") && !has("b/cart"));
  Reload(fmt::format("read-only {} b", kReaderA));
  EXPECT_TRUE(Eventually([&] { return has("b/cart") && !has("a/cart"); }));
}

TEST_F(TokenReload, TokensMayComeFromAPipe) {
  Process server({"/bin/bash", "-c", R"(exec "$@" --tokens <(echo "read-only $0"))", kReader,
                  ProgramPath("curvecast-server"), "--listen=127.0.0.1:0", "--http=off", "--store",
                  folder_.path() / "store"});
  EXPECT_TRUE(Client({.address = server.AwaitOut("listening on "), .token = kReader}).GetStatus());
}

}  // namespace
}  // namespace curvecast
