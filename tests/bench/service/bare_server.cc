#include "curvecast/tests/bench/service/bare_server.h"

#include <grpcpp/create_channel.h>

#include <stdexcept>

#include "curvecast/tests/support/server_process.h"

namespace curvecast::bench {
namespace {

void Require(const grpc::Status& status) {
  if (!status.ok()) throw std::runtime_error("bare server: " + status.error_message());
}

bare::Order OrderOf(size_t reply_bytes) {
  bare::Order order;
  order.set_reply_bytes(reply_bytes);
  return order;
}

}  // namespace

std::shared_ptr<grpc::Channel> PlainChannel(const std::string& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  // Retries cost time on every call, and the client library turns them off too.
  arguments.SetInt(GRPC_ARG_ENABLE_RETRIES, 0);
  return grpc::CreateCustomChannel(address, grpc::InsecureChannelCredentials(), arguments);
}

BareServer::BareServer()
    : process_({ProgramPath("curvecast-bare-server"), folder_.path() / "log.sqlite"}),
      address_(process_.AwaitOut("listening on ")),
      stub_(bare::Bare::NewStub(PlainChannel(address_))) {}

void BareServer::Call(size_t request_bytes, size_t reply_bytes, size_t names,
                      size_t name_bytes) const {
  bare::Order order = OrderOf(reply_bytes);
  order.set_names(names);
  order.set_name_bytes(name_bytes);
  order.mutable_padding()->resize(request_bytes);
  grpc::ClientContext context;
  bare::Payload reply;
  Require(stub_->Call(&context, order, &reply));
}

void BareServer::Stream(size_t count, size_t bytes_each) const {
  bare::Order order = OrderOf(bytes_each);
  order.set_count(count);
  grpc::ClientContext context;
  const auto reader = stub_->Stream(&context, order);
  for (bare::Payload piece; reader->Read(&piece);) {
  }
  Require(reader->Finish());
}

void BareServer::Announce(size_t bytes) const {
  grpc::ClientContext context;
  bare::Payload reply;
  Require(stub_->Announce(&context, OrderOf(bytes), &reply));
}

void BareServer::Publish(const std::string& points) const {
  bare::Order order;
  order.set_padding(points);
  grpc::ClientContext context;
  bare::Payload reply;
  Require(stub_->Publish(&context, order, &reply));
}

}  // namespace curvecast::bench
