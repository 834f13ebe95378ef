// The real server process, over a real channel.

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/sync_stream.h>

#include <csignal>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/server_process.h"
#include "curvecast/v1/service.grpc.pb.h"

namespace curvecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kEndlessBake = "jobs {target {name: 'a'} count: 1000000000000000}";

class Server : public testing::Test {
 protected:
  Result<v1::PublishResponse> Publish(const std::string& text) {
    return client_.Publish(Parse<v1::PublishRequest>(text));
  }

  // A channel with gRPC's default settings.
  std::shared_ptr<grpc::Channel> StockChannel() {
    return grpc::CreateChannel(server_.address(), grpc::InsecureChannelCredentials());
  }

  // Sends one message of raw bytes to any method, and returns the first reply or the status code.
  std::string RawCall(const char* name, const std::string& bytes) {
    using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;
    const auto channel = StockChannel();
    grpc::ClientContext context;
    const std::unique_ptr<Stream> stream(
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, grpc::ByteBuffer>::Create(
            channel.get(), {name, grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
    grpc::Slice slice(bytes);
    stream->WriteLast(grpc::ByteBuffer(&slice, 1), {});
    grpc::ByteBuffer reply;
    const bool answered = stream->Read(&reply) && reply.DumpToSingleSlice(&slice).ok();
    const grpc::Status status = stream->Finish();
    return answered ? std::string(slice.begin(), slice.end())
                    : "code " + std::to_string(status.error_code());
  }

  ServerProcess server_{{"--lead=0", "--max-bake-samples=1000000000000000"}};
  Client client_{{.address = server_.address()}};
};

TEST_F(Server, StoresMeasuresAndSamples) {
  EXPECT_EQ(Must(Publish("puts " + Line("a", 8))).stamp().revision(), 1);
  EXPECT_EQ(Must(Publish("puts " + Line("a", 16))).stamp().revision(), 2);
  const auto got = Must(client_.Get(Parse<v1::GetRequest>("names: 'a'")));
  EXPECT_EQ(got.assets(0).spec().DebugString(),
            Parse<v1::PublishRequest>("puts " + Line("a", 16)).puts(0).DebugString());
  EXPECT_EQ(Must(client_.Measure(Parse<v1::MeasureRequest>("target {name: 'a'}"))).length(), 16);
  const auto old = Must(client_.Sample(Parse<v1::SampleRequest>(
      "moment {revision: 1} queries {target {name: 'a'} axis: U at: [0.5, 1]}")));
  EXPECT_THAT(old.results(0).samples().value(), ElementsAre(4, 0, 8, 0));
}

TEST_F(Server, ListFollowsThePages) {
  std::string puts;
  for (int i = 0; i < 25; ++i) puts += " puts " + Line(fmt::format("f/{:02}", i), 1);
  Must(Publish(puts));
  const auto all = Must(client_.List(Parse<v1::ListRequest>("prefix: 'f' page_size: 10")));
  ASSERT_EQ(all.assets_size(), 25);
  EXPECT_EQ(all.assets(24).name(), "f/24");
  EXPECT_EQ(all.assets(24).kind(), "spline");
}

TEST_F(Server, GivesTheDocumentedCodesAndChangesNothing) {
  const auto ignore = [](const v1::BakeResponse&) -> Result<> { return {}; };
  EXPECT_EQ(ErrorOf(Publish("puts " + Line("good", 1) + " puts {name: 'bad' track {}}")).code,
            ErrorCode::kInvalidArgument);
  EXPECT_EQ(ErrorOf(Publish("deletes: 'a' puts " + Line("good", 1))).code, ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(client_.Get(Parse<v1::GetRequest>("names: 'good'"))).code,
            ErrorCode::kNotFound);
  EXPECT_EQ(ErrorOf(client_.List(Parse<v1::ListRequest>("moment {revision: 1}"))).code,
            ErrorCode::kOutOfRange);
  EXPECT_EQ(ErrorOf(client_.Measure({})).code, ErrorCode::kInvalidArgument);
  EXPECT_EQ(ErrorOf(client_.Bake(Parse<v1::BakeRequest>(kEndlessBake), ignore)).code,
            ErrorCode::kNotFound);
  v1::SampleRequest huge;
  auto& query = *huge.add_queries();
  for (int i = 0; i < 1'000'001; ++i) query.add_at(0);
  EXPECT_EQ(ErrorOf(client_.Sample(huge)).code, ErrorCode::kResourceExhausted);
  EXPECT_THAT(ErrorOf(Publish("puts " + Line(std::string(100'000, 'x'), 1))).message,
              HasSubstr("1 to 255 bytes"));
  EXPECT_EQ(RawCall("/curvecast.v1.CatalogService/Publish", "\xff\xff\xff"), "code 13");
  EXPECT_EQ(Must(client_.List({})).stamp().revision(), 0);
}

TEST_F(Server, ABakeFitsAStockClientAndKeepsItsRevision) {
  Must(Publish("puts " + Line("a", 499'999)));
  grpc::ClientContext context;
  const auto stub = v1::QueryService::NewStub(StockChannel());
  const auto reader = stub->Bake(
      &context, Parse<v1::BakeRequest>("jobs {target {name: 'a'} count: 500000 all_columns: true} "
                                       "jobs {target {name: 'a'} count: 500000}"));
  uint64_t count = 0;
  for (v1::BakeResponse piece; reader->Read(&piece); count += piece.samples().count()) {
    if (count == 0) Must(Publish("deletes: 'a'"));
    ASSERT_NEAR(piece.samples().value(0), piece.first(), 1e-6);
    ASSERT_EQ(piece.stamp().revision(), 1);
  }
  EXPECT_TRUE(reader->Finish().ok());
  EXPECT_EQ(count, 1'000'000);
}

TEST_F(Server, ACancelledBakeStopsAndSoDoesTheServer) {
  Must(Publish("puts " + Line("a", 1)));
  const auto enough = [](const v1::BakeResponse&) -> Result<> { return InvalidArgument("enough"); };
  EXPECT_EQ(ErrorOf(client_.Bake(Parse<v1::BakeRequest>(kEndlessBake), enough)).message, "enough");
  // The server joins its handlers on the way out, so it could not end if the bake still ran.
  server_.process().Signal(SIGTERM);
  EXPECT_EQ(server_.process().Wait().status, 0);
}

TEST_F(Server, StopsCleanlyUnderAStalledStream) {
  Must(Publish("puts " + Line("a", 1)));
  int status = -1;
  const auto stop_once = [&](const v1::BakeResponse& piece) -> Result<> {
    if (piece.first() > 0) return {};
    server_.process().Signal(SIGTERM);
    status = server_.process().Wait().status;
    return {};
  };
  EXPECT_FALSE(client_.Bake(Parse<v1::BakeRequest>(kEndlessBake), stop_once));
  EXPECT_EQ(status, 0);
}

TEST_F(Server, OffersHealthAndReflection) {
  const std::string serving = "\x08\x01";
  EXPECT_EQ(RawCall("/grpc.health.v1.Health/Check", ""), serving);
  const std::string list_services = "\x3a\x01*";
  EXPECT_THAT(
      RawCall("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo", list_services),
      HasSubstr("curvecast.v1.QueryService"));
  const std::string file_containing_symbol = "\x22\x19" + std::string("curvecast.v1.QueryService");
  EXPECT_THAT(RawCall("/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo",
                      file_containing_symbol),
              HasSubstr("BakeRibbons"));
}

TEST_F(Server, RefusesToShareItsPortOrItsStore) {
  const ScratchFolder other;
  const auto start = [](const std::string& address, const std::string& store) {
    const Finished done = RunProgram(
        {ProgramPath("curvecast-server"), "--listen", address, "--store", store, "--http=off"});
    EXPECT_EQ(done.status, 1);
    return done.err;
  };
  EXPECT_THAT(start(server_.address(), other.path()), HasSubstr("the port is in use"));
  EXPECT_THAT(start("127.0.0.1:0", server_.store()), HasSubstr("another server is using it"));
  EXPECT_THAT(start("127.0.0.1:99999", other.path()), HasSubstr("must be HOST:PORT"));
}

TEST_F(Server, AClientSaysWhenThereIsNoneAndFindsItAgain) {
  server_.Kill();
  const Error error = ErrorOf(client_.List({}));
  EXPECT_EQ(error.code, ErrorCode::kUnavailable);
  EXPECT_THAT(error.message, HasSubstr("No server at " + server_.address()));
  server_.Restart();
  int tries = 0;
  while (!client_.List({})) ASSERT_LT(++tries, 1000);
}

}  // namespace
}  // namespace curvecast
