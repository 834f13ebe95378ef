#pragma once

#include <grpcpp/channel.h>

#include <memory>
#include <string>

#include "bare.grpc.pb.h"
#include "curvecast/tests/support/process.h"
#include "curvecast/tests/support/scratch_folder.h"

namespace curvecast::bench {

// A connection of its own to a server on loopback, with gRPC's default settings.
std::shared_ptr<grpc::Channel> PlainChannel(const std::string& address);

// A process that serves bare.proto, and a connection to it. Calls throw if they fail.
class BareServer {
 public:
  BareServer();

  [[nodiscard]] const std::string& address() const { return address_; }

  // One call with a request and a reply of about these sizes.
  // So many `names` in the reply add to its size.
  void Call(size_t request_bytes = 0, size_t reply_bytes = 0, size_t names = 0,
            size_t name_bytes = 0) const;
  // Reads a stream of `count` messages to its end.
  void Stream(size_t count, size_t bytes_each) const;
  void Announce(size_t bytes) const;
  void Publish(const std::string& points) const;

 private:
  ScratchFolder folder_;
  Process process_;
  std::string address_;
  std::unique_ptr<bare::Bare::Stub> stub_;
};

}  // namespace curvecast::bench
