#pragma once

#include <gmock/gmock.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/generic/generic_stub.h>
#include <grpcpp/support/sync_stream.h>

#include <nlohmann/json.hpp>

#include "curvecast/client/client.h"
#include "curvecast/tests/e2e/http/http_server.h"
#include "curvecast/tests/support/messages.h"

namespace curvecast {

inline constexpr const char* kAdmin = "admin-0123456789abcdef";
inline constexpr const char* kReader = "reader-0123456789abcdef";
// These two are limited to "a", and the last to "b".
inline constexpr const char* kWriterA = "writer-a-0123456789abcdef";
inline constexpr const char* kReaderA = "reader-a-0123456789abcdef";
inline constexpr const char* kWriterB = "writer-b-0123456789abcdef";
// It writes "a" and "match 7", and reads "b" and "lib" too.
inline constexpr const char* kMatch = "match-0123456789abcdef";
// It writes "a", and reads everything.
inline constexpr const char* kOverseer = "overseer-0123456789abcdef";

inline constexpr ErrorCode kOk{};
inline constexpr ErrorCode kDenied = ErrorCode::kPermissionDenied;

// A real server with tokens. In its revision 1, a/cart refers to lib/rail and lib/clock, and b/cart
// to a/lane. Nothing under "a" refers to "b", "ab" or lib/spare.
class Access : public testing::Test {
 protected:
  using Method = google::protobuf::MethodDescriptor;

  Access() {
    Must(Publish(kAdmin, fmt::format("puts [{}, {}, {}, {}, {}, {}]", Line("a/lane", 8),
                                     Line("ab/lane", 8), Line("b/lane", 8), Line("lib/rail", 8),
                                     Line("lib/spare", 8), Ramp("b/ramp", 1)) +
                             R"(
        puts {name: 'lib/clock' clock {}} puts {name: 'a/clock' clock {}}
        puts {name: 'b/clock' clock {}} request_id: 'first'
        puts {name: 'a/cart' mover {spline: 'lib/rail' clock: 'lib/clock' speed: 1}}
        puts {name: 'b/cart' mover {spline: 'a/lane' speed: 1 stops {point: 1 wait_ms: 5}}})"));
  }

  // Every call in service.proto.
  static std::vector<const Method*> Methods() {
    const auto* file =
        v1::Asset::descriptor()->file()->pool()->FindFileByName("curvecast/v1/service.proto");
    if (file == nullptr) throw std::runtime_error("service.proto is not linked");
    std::vector<const Method*> methods;
    for (int i = 0; i < file->service_count(); ++i) {
      const auto* service = file->service(i);
      for (int j = 0; j < service->method_count(); ++j) methods.push_back(service->method(j));
    }
    return methods;
  }

  Client With(const std::string& token) const {
    return Client({.address = server_.grpc_address(), .token = token});
  }

  Result<v1::PublishResponse> Publish(const std::string& token, const std::string& text) const {
    return With(token).Publish(Parse<v1::PublishRequest>(text));
  }

  // Makes a call on both ports, which must agree, and returns how it began.
  ErrorCode Ask(const std::string& token, std::string_view name, const std::string& text) const {
    for (const Method* method : Methods()) {
      if (method->name() != name) continue;
      const auto* type =
          google::protobuf::MessageFactory::generated_factory()->GetPrototype(method->input_type());
      const std::unique_ptr<google::protobuf::Message> request(type->New());
      std::string json;
      if (!google::protobuf::TextFormat::ParseFromString(text, request.get()) ||
          !google::protobuf::util::MessageToJsonString(*request, &json).ok()) {
        break;
      }
      const ErrorCode code =
          OverGrpc(token, fmt::format("/{}/{}", method->service()->full_name(), name),
                   request->SerializeAsString());
      EXPECT_EQ(OverHttp(token, std::string(name), json), code) << name << " " << text;
      return code;
    }
    throw std::invalid_argument("not a request: " + text);
  }

  ErrorCode OverGrpc(const std::string& token, const std::string& path,
                     const std::string& bytes) const {
    using grpc::ByteBuffer;
    grpc::ClientContext context;
    if (!token.empty()) context.AddMetadata("authorization", "Bearer " + token);
    const std::unique_ptr<grpc::ClientReaderWriter<ByteBuffer, ByteBuffer>> stream(
        grpc::internal::ClientReaderWriterFactory<ByteBuffer, ByteBuffer>::Create(
            channel_.get(), {path.c_str(), grpc::internal::RpcMethod::BIDI_STREAMING}, &context));
    const grpc::Slice slice(bytes);
    stream->WriteLast(ByteBuffer(&slice, 1), {});
    ByteBuffer reply;
    const bool answered = stream->Read(&reply);
    if (answered) context.TryCancel();
    const grpc::Status status = stream->Finish();
    return answered ? kOk : static_cast<ErrorCode>(status.error_code());
  }

  ErrorCode OverHttp(const std::string& token, const std::string& name,
                     const std::string& json) const {
    HttpClient client(server_.port());
    client.Send(PostText(name, json, token.empty() ? "" : Bearer(token)));
    if (name == "Watch") {
      const std::map<int, ErrorCode> codes = {
          {200, kOk}, {401, ErrorCode::kUnauthenticated}, {403, kDenied}};
      return codes.at(client.ReadHead().status);
    }
    const HttpResponse response = client.Read();
    if (response.status == 200) return kOk;
    return nlohmann::json::parse(response.body).at("error").at("code").get<ErrorCode>();
  }

  static std::string Bearer(const std::string& token) {
    return "Authorization: Bearer " + token + "\r\n";
  }

  ScratchFolder folder_;
  const std::string token_lines_ =
      fmt::format(
          "read-only {0} lib\nread-write {0} match 7\nread-write {0} a\nread-only {0} b\n"
          "read-write {1} a\nread-only {1}\n",
          kMatch, kOverseer) +
      fmt::format(
          "# Who may do what.\n\nread-write {}\n  read-only\t{}\r\nread-write {} "
          "a\nread-only {}  a/\nread-write {} b",
          kAdmin, kReader, kWriterA, kReaderA, kWriterB);
  HttpServer server_{{"--tokens", folder_.Write("tokens", token_lines_)}};
  std::shared_ptr<grpc::Channel> channel_ =
      grpc::CreateChannel(server_.grpc_address(), grpc::InsecureChannelCredentials());
};

}  // namespace curvecast
