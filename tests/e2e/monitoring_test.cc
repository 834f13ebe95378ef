// What a real server tells those who run it: metrics and readiness.

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/client_unary_call.h>
#include <grpcpp/support/byte_buffer.h>
#include <sys/resource.h>

#include <cmath>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/support/eventually.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {
namespace {

using testing::HasSubstr;

HttpResponse Get(const HttpServer& server, const std::string& path) {
  return server.Ask(RequestText("GET " + path));
}

// Not a number if there is no such series.
double Metric(const HttpServer& server, const std::string& series) {
  const std::string text = Get(server, "/metrics").body;
  const std::string start = "\ncurvecast_" + series + " ";
  const size_t at = text.find(start);
  return at == std::string::npos ? NAN : std::stod(text.substr(at + start.size()));
}

double Calls(const HttpServer& server, const char* method, const char* code) {
  return Metric(server, fmt::format(R"(calls_total{{code="{}",method="{}"}})", code, method));
}

// The status that gRPC's health service gives: 1 is SERVING, and 2 is NOT_SERVING.
int Health(const HttpServer& server, const std::string& service) {
  const auto channel =
      grpc::CreateChannel(server.grpc_address(), grpc::InsecureChannelCredentials());
  grpc::Slice slice(std::string{'\n', static_cast<char>(service.size())} + service);
  grpc::ClientContext context;
  grpc::ByteBuffer reply;
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      channel.get(), {"/grpc.health.v1.Health/Check", grpc::internal::RpcMethod::NORMAL_RPC},
      &context, grpc::ByteBuffer(&slice, 1), &reply);
  return status.ok() && reply.DumpToSingleSlice(&slice).ok() && slice.size() == 2 ? slice.begin()[1]
                                                                                  : -1;
}

v1::PublishRequest LongZigzag(int points, double height) {
  auto request = Parse<v1::PublishRequest>("puts {name: 'zigzag' spline {kind: LINEAR}}");
  for (int i = 0; i < points; ++i) {
    v1::SplinePoint& point = *request.mutable_puts(0)->mutable_spline()->add_points();
    point.add_position(i);
    point.add_position(height * (i % 2));
  }
  return request;
}

TEST(Monitoring, CountsTheCallsOfBothPortsByMethodAndCode) {
  const HttpServer server({"--max-points=2"});
  const Client client({.address = server.grpc_address()});
  EXPECT_EQ(Calls(server, "Publish", "OK"), 0);
  server.PutLine("a", 8);
  Must(client.Publish(Parse<v1::PublishRequest>("puts " + Line("b", 1))));
  EXPECT_FALSE(client.Publish(LongZigzag(3, 1)));
  EXPECT_FALSE(client.Get(Parse<v1::GetRequest>("names: 'c'")));
  EXPECT_EQ(server.Post("Get", R"({"names": ["c"]})").status, 404);
  Must(client.GetStatus());

  EXPECT_EQ(Calls(server, "Publish", "OK"), 2);
  EXPECT_EQ(Calls(server, "Publish", "RESOURCE_EXHAUSTED"), 1);
  EXPECT_EQ(Calls(server, "Get", "NOT_FOUND"), 2);
  EXPECT_EQ(Calls(server, "GetStatus", "OK"), 1);
  EXPECT_EQ(Metric(server, R"(call_seconds_count{method="Publish"})"), 3);
  EXPECT_EQ(Metric(server, R"(call_seconds_bucket{method="Get",le="+Inf"})"), 2);
  EXPECT_GT(Metric(server, R"(call_seconds_sum{method="Publish"})"), 0);
  EXPECT_EQ(Metric(server, "revision"), 2);
  EXPECT_THAT(Get(server, "/metrics").headers["Content-Type"], HasSubstr("version=0.0.4"));
  EXPECT_EQ(server.Ask(RequestText("DELETE /metrics")).status, 405);
}

TEST(Monitoring, ShowsHowFarAStalledWatcherLags) {
  const HttpServer server;
  const Client client({.address = server.grpc_address()});
  {
    HttpClient stalled(server.port());
    stalled.Send(RequestText("GET /v1/Watch"));
    ASSERT_EQ(stalled.ReadHead().status, 200);
    EXPECT_EQ(Metric(server, "watchers"), 1);
    EXPECT_EQ(Metric(server, "watcher_lag_revisions"), 0);
    // The sockets' buffers hold some megabytes, and then the watcher is sent no more.
    int published = 0;
    while (Metric(server, "watcher_lag_revisions") < 3) {
      ASSERT_LT(++published, 200);
      Must(client.Publish(LongZigzag(20'000, published)));
    }
    EXPECT_LE(Metric(server, "watcher_lag_revisions"), published);
  }
  EXPECT_TRUE(Eventually([&] { return Metric(server, "watchers") == 0; }));
  EXPECT_EQ(Metric(server, "watchers_behind"), 0);
  EXPECT_EQ(Metric(server, "watcher_lag_revisions"), 0);
}

TEST(Monitoring, ShowsThatADeadlineStopsASearch) {
  const HttpServer server({"--max-bake-evaluations=1000000000000000"});
  const Client client({.address = server.grpc_address()});
  Must(client.Publish(Parse<v1::PublishRequest>(
      "puts {name: 't' track {wrap: LOOP keys {value: 0} keys {time_ms: 1 value: 1}}}")));
  // It would search for hours before its first piece.
  const auto search = Parse<v1::BakeRequest>("jobs {target {name: 't'} tolerance: 0.1 to: 1e11}");
  const auto channel =
      grpc::CreateChannel(server.grpc_address(), grpc::InsecureChannelCredentials());
  // On a busy machine a deadline may pass before its call begins.
  EXPECT_TRUE(Eventually([&] {
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::milliseconds(200));
    const auto status = v1::QueryService::NewStub(channel)->Bake(&context, search)->Finish();
    EXPECT_EQ(status.error_code(), grpc::DEADLINE_EXCEEDED);
    return Calls(server, "Bake", "CANCELLED") >= 1;
  }));
  EXPECT_TRUE(Eventually([&] { return Metric(server, "bulk_calls") == 0; }));
}

TEST(Monitoring, ReadinessFollowsTheStoreAndComesBackWithoutAPublish) {
  HttpServer server;
  // A write past the limit fails as on a full disk.
  const auto limit_files_to = [&](rlim_t bytes) {
    rlimit limit{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &limit), 0);
    limit.rlim_cur = std::min(bytes, limit.rlim_max);
    ASSERT_EQ(prlimit(server.process().pid(), RLIMIT_FSIZE, &limit, nullptr), 0);
  };
  const auto says_ready = [&](bool ready) {
    return Get(server, "/readyz").status == (ready ? 200 : 503) &&
           Metric(server, "store_healthy") == (ready ? 1 : 0) &&
           Health(server, "") == (ready ? 1 : 2) &&
           Health(server, "curvecast.v1.CatalogService") == (ready ? 1 : 2);
  };
  EXPECT_TRUE(says_ready(true));

  limit_files_to(0);
  EXPECT_THROW(server.PutLine("a", 8), std::runtime_error);
  EXPECT_TRUE(Eventually([&] { return says_ready(false); }));
  EXPECT_EQ(Get(server, "/healthz").status, 200);
  EXPECT_EQ(server.Post("List", "{}").status, 200);

  limit_files_to(RLIM_INFINITY);
  EXPECT_TRUE(Eventually([&] { return says_ready(true); }));
  server.PutLine("a", 8);
  EXPECT_EQ(Metric(server, "revision"), 1);
}

}  // namespace
}  // namespace curvecast
