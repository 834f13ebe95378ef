// What a request can cost a real server, in memory and in work.

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>

#include <csignal>
#include <deque>
#include <future>
#include <latch>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/support/costly_requests.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

constexpr double kMebibyte = 1 << 20;
constexpr size_t kSixteenMiB = 16 << 20;

class CostlyServer {
 public:
  explicit CostlyServer(const std::vector<std::string>& flags = {}, const std::string& token = "")
      : server(flags), client({.address = server.grpc_address(), .token = token}) {
    Must(client.Publish(costly::Level()));
  }

  double PeakMiB() { return server.process().PeakResidentBytes() / kMebibyte; }

  [[nodiscard]] bool Reports(const std::string& line) const {
    return server.Ask(RequestText("GET /metrics")).body.find(line) != std::string::npos;
  }

  HttpServer server;
  Client client;
};

// A client that takes the first piece of a ribbon or a bake, and then stands still.
class Stalled {
 public:
  template <typename Start>
  explicit Stalled(Start start)
      : thread_([this, start] {
          bool began = false;
          const Result<> ended = start([&](const auto& /*piece*/) -> Result<> {
            began = true;
            outcome_.set_value({});
            released_.wait();
            return InvalidArgument("enough");
          });
          if (!began) outcome_.set_value(ended);
        }) {
    began_ = outcome_.get_future().get();
  }
  ~Stalled() { released_.count_down(); }

  [[nodiscard]] const Result<>& began() const { return began_; }

 private:
  std::promise<Result<>> outcome_;
  std::latch released_{1};
  std::jthread thread_;
  Result<> began_;
};

TEST(Cost, ARequestOfEmptyElementsIsRefusedBeforeItIsParsed) {
  CostlyServer costly;
  const double idle_mib = costly.PeakMiB();
  EXPECT_THAT(ErrorOf(costly.client.Publish(costly::EmptyKeys(kSixteenMiB, 1))).message,
              HasSubstr("--max-keys"));
  EXPECT_THAT(ErrorOf(costly.client.Publish(costly::EmptyKeys(kSixteenMiB, 64))).message,
              HasSubstr("nearly all empty"));
  EXPECT_LT(costly.PeakMiB(), idle_mib + 3 * 16);

  CostlyServer by_http;
  EXPECT_EQ(by_http.server.Post("Publish", costly::EmptyKeysJson(kSixteenMiB)).status, 429);
  EXPECT_LT(by_http.PeakMiB(), idle_mib + 3 * 16);
}

TEST(Cost, APublishThatItsTokenForbidsIsNotParsed) {
  const ScratchFolder folder;
  const std::string token(32, 'a');
  const std::string reader(32, 'r');
  CostlyServer costly(
      {"--tokens", folder.Write("tokens", "read-write " + token + "\nread-only " + reader)}, token);
  const double idle_mib = costly.PeakMiB();
  v1::PublishRequest real;
  *real.add_puts() = costly::Ring("large", 800'000);
  EXPECT_EQ(ErrorOf(Client({.address = costly.server.grpc_address()}).Publish(real)).code,
            ErrorCode::kUnauthenticated);
  EXPECT_EQ(
      ErrorOf(Client({.address = costly.server.grpc_address(), .token = reader}).Publish(real))
          .code,
      ErrorCode::kPermissionDenied);
  EXPECT_LT(costly.PeakMiB(),
            idle_mib + 3 * (static_cast<double>(real.ByteSizeLong()) / kMebibyte));
}

TEST(Cost, SmallRequestsShareABoundedPartOfTheBudget) {
  CostlyServer costly;
  const double idle_mib = costly.PeakMiB();
  EXPECT_THAT(ErrorOf(costly.client.Get(costly::RingAgainAndAgain(1'300))).message,
              HasSubstr("--max-query-memory"));
  EXPECT_EQ(Must(costly.client.Get(costly::RingAgainAndAgain(20))).assets_size(), 20);
  std::string names = R"({"names": ["ring")";
  for (int i = 0; i < 70; ++i) names += R"(, "ring")";
  EXPECT_EQ(costly.server.Post("Get", names + "]}").status, 429);
  {
    std::deque<Stalled> ribbons;
    int refused = 0;
    for (int i = 0; i < 16; ++i) {
      const Stalled& ribbon = ribbons.emplace_back(
          [&](auto sink) { return costly.client.BakeRibbons(costly::FinestRibbon(), sink); });
      refused += ribbon.began() ? 0 : 1;
    }
    EXPECT_GT(refused, 10);
    EXPECT_LT(refused, 16);
    EXPECT_TRUE(
        costly.client.Sample(Parse<v1::SampleRequest>("queries {target {name: 'ring'} at: 1}")));
  }
  // The budget is 256 MiB, and the allocator keeps some of what earlier calls freed.
  EXPECT_LT(costly.PeakMiB(), idle_mib + 1.5 * 256);
  EXPECT_TRUE(Eventually([&] { return costly.Reports("curvecast_call_memory_bytes 0\n"); }));
}

TEST(Cost, ThePastIsTheCallersCost) {
  CostlyServer costly({"--max-query-memory=60000000"});
  const auto put_ring = [&](int points) {
    v1::PublishRequest edit =
        Parse<v1::PublishRequest>("puts {name: 'car' mover {spline: 'ring' speed: 9}}");
    *edit.add_puts() = costly::Ring("ring", points);
    return Must(costly.client.Publish(edit)).stamp().revision();
  };
  const uint64_t huge = put_ring(200'000);
  const uint64_t first = put_ring(10'000);
  for (int edit = 1; edit <= 20; ++edit) put_ring(10'000 + edit);
  const auto measure = Parse<v1::MeasureRequest>(
      fmt::format("target {{name: 'ring'}} moment {{revision: {}}}", huge));
  // Memory holds the last two seconds.
  ASSERT_TRUE(Eventually([&] {
    Must(costly.client.Publish(Parse<v1::PublishRequest>("clock_operations {seek_ms: 9}")));
    const auto measured = costly.client.Measure(measure);
    return !measured && measured.error().message.find("--max-query-memory") != std::string::npos;
  }));
  const auto rebase = Parse<v1::RebaseRequest>(
      fmt::format("instances {{target {{name: 'car'}} revision: {}}}", first + 18));
  EXPECT_TRUE(Must(costly.client.Rebase(rebase)).results(0).has_instance());
}

TEST(Cost, ASmallPublishAndManyWatchesStayInsideTheBudget) {
  CostlyServer costly({"--max-memory=300000000", "--max-query-memory=50000000"});
  v1::PublishRequest marked;
  *marked.add_puts() = costly::Marked("marked", 100'000);
  Must(costly.client.Publish(marked));
  v1::PublishRequest movers;
  for (int i = 0; i < 200; ++i)
    *movers.add_puts() =
        Parse<v1::Asset>(fmt::format("name: '{}' mover {{spline: 'marked' speed: 1}}", i));
  EXPECT_THAT(ErrorOf(costly.client.Publish(movers)).message, HasSubstr("--max-query-memory"));

  // All of them get their turn, although they do not fit at once.
  std::vector<std::future<Result<>>> watches(60);
  for (auto& watch : watches) {
    watch = std::async(std::launch::async, [&] {
      return costly.client.Watch(
          Parse<v1::WatchRequest>("prefixes: 'marked'"),
          [](const auto& /*piece*/) -> Result<> { return InvalidArgument("enough"); });
    });
  }
  for (auto& watch : watches) EXPECT_EQ(ErrorOf(watch.get()).message, "enough");
  EXPECT_LT(costly.PeakMiB(), 400);
}

TEST(Cost, APublishThatOutgrowsTheBudgetChangesNothing) {
  CostlyServer costly({"--max-memory=60000000"});
  v1::PublishRequest large;
  *large.add_puts() = costly::Ring("large", 100'000);
  EXPECT_THAT(ErrorOf(costly.client.Publish(large)).message, HasSubstr("--max-memory"));
  EXPECT_EQ(
      Must(costly.client.Publish(Parse<v1::PublishRequest>("deletes: 'ring'"))).stamp().revision(),
      2);
}

TEST(Cost, WorkIsCountedAgainstALimit) {
  CostlyServer costly({"--max-work=3000000", "--max-bulk-work=3000000"});
  EXPECT_TRUE(costly.client.Sample(costly::InlineMovers(2)));
  EXPECT_THAT(ErrorOf(costly.client.Sample(costly::InlineMovers(1'000))).message,
              HasSubstr("--max-work"));
  EXPECT_TRUE(costly.client.Nearest(costly::CentreOfTheRing(2)));
  EXPECT_THAT(ErrorOf(costly.client.Nearest(costly::CentreOfTheRing(100'000))).message,
              HasSubstr("--max-work"));
  v1::PublishRequest movers;
  for (int i = 0; i < 1'000; ++i) {
    *movers.add_puts() = costly::InlineMovers(1).queries(0).target().asset();
    movers.mutable_puts(i)->set_name(std::to_string(i));
  }
  EXPECT_THAT(ErrorOf(costly.client.Publish(movers)).message, HasSubstr("--max-bulk-work"));
}

// Left to run, each of these would take the best part of an hour.
TEST(Cost, WorkEndsWhenItsClientHasGone) {
  CostlyServer costly({"--max-work=1000000000000"});
  const Client hasty({.address = costly.server.grpc_address(), .timeout_ms = 500});
  ErrorOf(hasty.Sample(costly::InlineMovers(50'000)));
  EXPECT_TRUE(
      Eventually([&] { return costly.Reports(R"({code="CANCELLED",method="Sample"} 1)"); }));
  ErrorOf(hasty.Nearest(costly::CentreOfTheRing(500'000)));
  EXPECT_TRUE(
      Eventually([&] { return costly.Reports(R"({code="CANCELLED",method="Nearest"} 1)"); }));
}

TEST(Cost, AClockDoesNotWaitForAnotherPublishToCompile) {
  CostlyServer costly({"--max-bulk-work=1000000000000"});
  v1::PublishRequest endless;
  for (int i = 0; i < 50'000; ++i) {
    *endless.add_puts() = costly::InlineMovers(1).queries(0).target().asset();
    endless.mutable_puts(i)->set_name(std::to_string(i));
  }
  auto compiling = std::async(std::launch::async, [&] { return costly.client.Publish(endless); });
  ASSERT_TRUE(Eventually([&] { return !costly.Reports("curvecast_call_memory_bytes 0\n"); }));
  for (int i = 1; i <= 20; ++i) {
    const auto seek = Parse<v1::PublishRequest>(fmt::format("clock_operations {{seek_ms: {}}}", i));
    EXPECT_EQ(Must(costly.client.Publish(seek)).stamp().revision(), 1 + i);
  }
  costly.server.process().Signal(SIGTERM);
  EXPECT_EQ(costly.server.process().Wait().status, 0);
  EXPECT_FALSE(compiling.get());
}

TEST(Cost, OneTokenCannotTakeEveryPlace) {
  const ScratchFolder folder;
  const std::string admin(32, 'a');
  const std::string greedy(32, 'g');
  const CostlyServer costly(
      {"--max-bulk-calls=8", "--tokens",
       folder.Write("tokens", "read-write " + admin + "\nread-only " + greedy)},
      admin);
  const auto bake = Parse<v1::BakeRequest>("jobs {target {name: 'ring'} count: 1000000000}");
  const Client other({.address = costly.server.grpc_address(), .token = greedy});
  std::deque<Stalled> bakes;
  for (int i = 0; i < 8; ++i) bakes.emplace_back([&](auto sink) { return other.Bake(bake, sink); });
  EXPECT_TRUE(bakes[5].began());
  EXPECT_THAT(ErrorOf(bakes[6].began()).message, HasSubstr("kept for others"));
  EXPECT_TRUE(Stalled([&](auto sink) { return costly.client.Bake(bake, sink); }).began());
}

TEST(Cost, LongListsOfChangesFitAStockClient) {
  const HttpServer server;
  const auto stock = v1::CatalogService::NewStub(
      grpc::CreateChannel(server.grpc_address(), grpc::InsecureChannelCredentials()));
  constexpr int kCount = 30'000;
  v1::PublishRequest publish;
  for (int i = 0; i < kCount; ++i) {
    v1::Asset& clock = *publish.add_puts();
    clock.set_name(fmt::format("{:0>200}", i));
    clock.mutable_clock();
  }
  v1::PublishResponse published;
  grpc::ClientContext to_publish;
  ASSERT_TRUE(stock->Publish(&to_publish, publish, &published).ok());
  EXPECT_EQ(published.changes_size() + published.more_changes(), kCount);

  v1::ListRevisionsResponse history;
  grpc::ClientContext to_list;
  ASSERT_TRUE(stock->ListRevisions(&to_list, {}, &history).ok());
  EXPECT_EQ(history.commits(0).changes_size() + history.commits(0).more_changes(), kCount);

  v1::DiffRequest request;
  int seen = 0;
  do {
    v1::DiffResponse page;
    grpc::ClientContext to_diff;
    ASSERT_TRUE(stock->Diff(&to_diff, request, &page).ok());
    for (const v1::Change& change : page.changes())
      ASSERT_EQ(change.name(), publish.puts(seen++).name());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  EXPECT_EQ(seen, kCount);
  EXPECT_EQ(Must(Client({.address = server.grpc_address()})
                     .Diff(Parse<v1::DiffRequest>("page_size: 7000")))
                .changes_size(),
            kCount);
}

}  // namespace
}  // namespace curvecast
