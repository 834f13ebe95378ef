// Sends every call requests that are mutated, damaged or made at random. Each run has its own
// seed under --gtest_shuffle, which `./dev soak` and `./dev sanitize` use, and otherwise the same.

#include <gmock/gmock.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/impl/codegen/proto_utils.h>
#include <grpcpp/support/sync_stream.h>

#include <csignal>
#include <map>

#include "curvecast/client/client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/tests/support/mutator.h"
#include "curvecast/tests/support/server_process.h"

namespace curvecast {
namespace {

using google::protobuf::Message;
using google::protobuf::MethodDescriptor;

const std::string kRoad = R"(spline {closed: true markers {name: 'm' point: 1}
  points {position: [0, 0] width_left: 1 width_right: 1} points {position: [9, 1]}
  points {position: [7, 8]} points {position: [-1, 6]}})";
const std::string kRail = R"(spline {kind: HERMITE framing: MINIMAL_TWIST
  points {position: [0, 0, 0] tangent: [1, 0, 0] roll: 1} points {position: [4, 5, 6] tangent: [0, 9, 0]}})";
const std::string kDoor = R"(track {wrap: LOOP markers {name: 'm' time_ms: 5}
  keys {value: 0 interp: CUBIC} keys {time_ms: 40 value: 1 interp: HERMITE out_slope: 0.1}
  keys {time_ms: 70 value: 0.5 interp: EASED ease: BACK_IN} keys {time_ms: 100 value: 1}})";
const std::string kCar =
    "mover {spline: 'road' speed: 30 wrap: PING_PONG side_offset: 1 stops {point: 2 wait_ms: 9}}";
const std::string kRig = R"(camera_rig {view_size: [32, 18] box_size: [4, 4] half_life_ms: 50
  pixel_size: 1 triggers {from: [5, -9] to: [5, 9] increasing: Y_LOCKED}})";

const std::string kTour =
    "route {closed: true legs {spline: 'road' from_marker: 'm' to_distance: 20} "
    "legs {spline: 'road' from_distance: 20 to_point: 1}}";
const std::string kDriver =
    "mover {" + kTour + " drive {top_speed: 9 acceleration: 5 cornering: 3}}";
const std::string kCutscene =
    R"(sequence {wrap: LOOP markers {name: 'm' time_ms: 5} cuts {camera: 'eye'}
  nodes {name: 'eye' parent: '' scale: 2 camera {fov: 1}} nodes {rotation: 1}
  clips {asset: 'car' rate: 2 start_ms: 9} clips {asset: 'walk' duration_ms: 50}
  clips {asset: 'door' from_ms: 3 drives {node: 'eye' property: 'euler.x'}}})";

const std::string kLevel = fmt::format(
    "puts {{name: 'road' {}}} puts {{name: 'rail' {}}} puts {{name: 'door' {}}} "
    "puts {{name: 'car' {}}} puts {{name: 'rig' {}}} puts {{name: 'match' clock {{}}}} "
    "puts {{name: 'walk' frame_track {{wrap: PING_PONG strip {{count: 4 frame_ms: 10}}}}}}",
    kRoad, kRail, kDoor, kCar, kRig);

// Good requests for each call.
std::multimap<std::string, std::string> Seeds() {
  const std::string instance = "instances {target {name: 'car'} rate: 2 transform {scale: 2}}";
  std::multimap<std::string, std::string> seeds = {
      {"Publish", "blend_ms: 100 " + kLevel},
      {"Publish", "clock_operations {rate: 2 seek_ms: 5} request_id: 'car'"},
      {"Publish", "rollback {revision: 1}"},
      {"Get", "names: ['road', 'car'] moment {revision: 1}"},
      {"List", "page_size: 2"},
      {"ListRevisions", "page_size: 2"},
      {"Diff", "to_revision: 1"},
      {"Compact", "before_revision: 1"},
      {"Sample", "queries {target {name: 'car'} now: true all_columns: true}"},
      {"SampleScene", "prefix: '' " + instance},
      {"Rebase", "instances {target {name: 'car'} revision: 1 blend {duration_ms: 9}} " + instance},
      {"Rebase",
       "keep_ms: 5 instances {target {name: 'car'} revision: 1 start_distance: 3 changes {time_ms: "
       "1 " +
           kTour +
           "} changes {time_ms: 2 rate: -1 ramp_ms: 9} changes {time_ms: 3 spline: 'road'}}"},
      {"SampleScene",
       "world: true instances {target {asset {" + kCutscene + "}} transform {rotation: 1}}"},
      {"FindRoute",
       "start {spline: 'road' marker: 'm'} end {spline: 'road' distance: 3} max_turn: 1"},
      {"Bake",
       "jobs {target {asset {" + kCutscene + "}} count: 9 world: true nodes: 'eye' floats: true}"},
      {"Events", "prefix: '' to_ms: 900 " + instance},
      {"Nearest", "target {asset {" + kRoad + "}} points: [3, 3] around: 5 reach: 4"},
      {"Nearest", "target {asset {" + kRail + "}} points: [3, 3, 3] all_columns: true"},
      {"Bake",
       "jobs {target {name: 'road'} nodes_between: 2} jobs {target {name: 'walk'} fps: 60}"},
      {"BakeRibbons", "jobs {target {asset {" + kRoad + "}} count: 30 smoothing: 1}"},
      {"Simplify", "target {asset {" + kDoor + "}} tolerance: 0.1"},
      {"Simplify", "target {asset {" + kRoad + "}} tolerance: 0.1"},
      {"Reshape", "target {name: 'road'} split {u: 0.5 exact: true}"},
      {"Reshape", "target {asset {" + kRoad + "}} delete_points {indices: 1}"},
      {"Reshape", "target {asset {" + kRail + "}} extend {position: [9, 9, 9] at_start: true}"},
      {"Reshape", "target {name: 'road'} move_points {moves {point: 1 position: [3, 4]}}"},
      {"Reshape", "target {asset {" + kDoor + "}} add_key {time_ms: 7}"},
      {"Reshape", "target {asset {" + kDoor + "}} delete_keys {indices: 1}"},
      {"Reshape",
       "target {asset {" + kDoor + "}} move_keys {moves {time_ms: -5 value: 1 component: 0}}"},
      {"StepCamera", "rig {asset {" + kRig + "}} targets {time_ms: [0, 9] position: [0, 0, 9, 1]}"},
      {"BakeCamera", "rig {name: 'rig'} follow {asset {" + kCar + "}} fps: 30 to_ms: 500"},
      {"Watch", "prefixes: 'car' bookmark_ms: 10"},
      {"Probe", "watcher_id: 1 report {revision: 1}"},
      {"GetStatus", ""},
      {"ListLate", "replica: 'a' revision: 1 from_ms: 0 to_ms: 1e13"}};
  for (const std::string& kind : {kRoad, kRail, kDoor, kCar, kTour, kDriver}) {
    const std::string target = "target {asset {" + kind + "}}";
    seeds.emplace("Sample", "queries {" + target + " at: [0, 7] all_columns: true}");
    seeds.emplace("Measure", target + (kind.starts_with("spline") ? " from: 1 to: 5" : ""));
    seeds.emplace(
        "Bake",
        fmt::format("jobs {{{0} count: 9 floats: true}} jobs {{{0} tolerance: 0.1}}", target));
  }
  return seeds;
}

std::vector<const MethodDescriptor*> AllMethods() {
  const auto* file =
      v1::Asset::descriptor()->file()->pool()->FindFileByName("curvecast/v1/service.proto");
  std::vector<const MethodDescriptor*> methods;
  for (int i = 0; i < file->service_count(); ++i) {
    for (int j = 0; j < file->service(i)->method_count(); ++j) {
      methods.push_back(file->service(i)->method(j));
    }
  }
  return methods;
}

std::unique_ptr<Message> NewMessage(const google::protobuf::Descriptor* type) {
  auto* factory = google::protobuf::MessageFactory::generated_factory();
  return std::unique_ptr<Message>(factory->GetPrototype(type)->New());
}

class RandomRequests : public testing::Test {
 protected:
  // Reads at most the first reply, and returns whether there was one.
  bool Send(const MethodDescriptor& method, const std::string& bytes, grpc::StatusCode& code,
            Message& reply) {
    using Stream = grpc::ClientReaderWriter<grpc::ByteBuffer, Message>;
    const std::string path = fmt::format("/{}/{}", method.service()->full_name(), method.name());
    grpc::ClientContext context;
    context.set_deadline(std::chrono::system_clock::now() + std::chrono::seconds(5));
    const std::unique_ptr<Stream> stream(
        grpc::internal::ClientReaderWriterFactory<grpc::ByteBuffer, Message>::Create(
            channel_.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
    const grpc::Slice slice(bytes);
    stream->WriteLast(grpc::ByteBuffer(&slice, 1), {});
    const bool answered = stream->Read(&reply);
    if (answered) context.TryCancel();
    code = stream->Finish().error_code();
    return answered;
  }

  ServerProcess server_;
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(server_.address(), grpc::InsecureChannelCredentials());
};

TEST_F(RandomRequests, GetAnAnswerOrARefusalAndHarmNothing) {
  const Client client({.address = server_.address()});
  Must(client.Publish(Parse<v1::PublishRequest>(kLevel)));
  const int seed = GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0;
  Mutator mutator(seed, {"",
                         "road",
                         "rail",
                         "door",
                         "car",
                         "rig",
                         "walk",
                         "match",
                         "main",
                         "./car",
                         "a//b",
                         "..",
                         {"\0", 1},
                         std::string(300, 'x')});
  const auto seeds = Seeds();
  for (const MethodDescriptor* method : AllMethods()) {
    const auto [first, last] = seeds.equal_range(std::string(method->name()));
    ASSERT_NE(first, last) << "no good request for " << method->name();
  }

  constexpr int kRounds = 60;
  for (int round = 0; round < kRounds; ++round) {
    for (const MethodDescriptor* method : AllMethods()) {
      const auto [first, last] = seeds.equal_range(std::string(method->name()));
      for (auto good = first; good != last; ++good) {
        const auto request = NewMessage(method->input_type());
        ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString(good->second, request.get()));
        const bool from_nothing = round % 10 == 9;
        if (from_nothing) request->Clear();
        const int changes = round == 0 ? 0 : 1 + mutator.Below(from_nothing ? 30 : 3);
        for (int i = 0; i < changes; ++i) mutator.Mutate(*request);
        std::string bytes = request->SerializeAsString();
        const bool damaged = round % 10 == 5;
        if (damaged) mutator.Damage(bytes);

        const auto reply = NewMessage(method->output_type());
        grpc::StatusCode code = grpc::OK;
        const bool answered = Send(*method, bytes, code, *reply);
        const auto sent = [&] {
          return std::string(method->name()) + ' ' + request->ShortDebugString();
        };
        ASSERT_TRUE(answered || round > 0) << code << " for " << sent();
        if (code == grpc::UNAVAILABLE) server_.process().Signal(SIGKILL);
        ASSERT_NE(code, grpc::UNAVAILABLE) << sent() << server_.process().Wait().err;
        EXPECT_TRUE(damaged || (code != grpc::INTERNAL && code != grpc::UNKNOWN)) << sent();
        if (reply->ByteSizeLong() > 1 << 16) continue;
        EXPECT_THAT(reply->ShortDebugString(),
                    testing::Not(testing::ContainsRegex("[a-z]: -?(nan|inf)")))
            << sent();
      }
    }
  }

  // A sanitizer's finding, a leak included, shows in the status.
  server_.process().Signal(SIGTERM);
  const Finished ended = server_.process().Wait();
  EXPECT_EQ(ended.status, 0) << ended.err;
  server_.Restart();
  EXPECT_TRUE(Client({.address = server_.address()}).List({}));
}

}  // namespace
}  // namespace curvecast
