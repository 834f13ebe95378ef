#pragma once

#include <sys/resource.h>

#include <boost/crc.hpp>

#include "curvecast/tests/e2e/http/websocket/websocket_client.h"
#include "curvecast/tests/support/messages.h"
#include "curvecast/v1/sync.pb.h"

namespace curvecast {

// The bytes of a SyncRequest that is written in protobuf's text format.
inline std::string SyncBytes(const std::string& text) {
  return Parse<v1::SyncRequest>(text).SerializeAsString();
}

// A WebSocket with the messages of sync.proto. A call throws if something else comes than it needs.
class SyncClient : public WebSocketClient {
 public:
  using WebSocketClient::WebSocketClient;

  void Ask(const std::string& text) { Send(SyncBytes(text)); }

  v1::SyncResponse Next() {
    const auto bytes = Read();
    v1::SyncResponse response;
    if (!bytes || !response.ParseFromString(*bytes)) throw std::runtime_error("no response came");
    boost::crc_32_type crc;
    crc.process_bytes(bytes->data(), bytes->size() - 5);
    if (response.checksum() != crc.checksum()) throw std::runtime_error("a wrong checksum came");
    return response;
  }

  v1::WatchResponse NextPiece() {
    const v1::SyncResponse response = Next();
    if (!response.has_watch()) throw std::runtime_error("got " + response.ShortDebugString());
    return response.watch();
  }

  // The next piece that is no bookmark.
  v1::WatchResponse NextCommit() {
    while (true) {
      if (v1::WatchResponse piece = NextPiece(); piece.has_commit()) return piece;
    }
  }

  // Starts a watch that is then silent until something changes. Returns its first piece.
  v1::WatchResponse WatchQuietly(const std::string& fields = "", const std::string& token = "") {
    Ask(fmt::format("token: '{}' watch {{bookmark_ms: 60000 {}}}", token, fields));
    v1::WatchResponse first = NextPiece();
    for (bool settled = first.has_settled_ms(); !settled;) settled = NextPiece().has_settled_ms();
    return first;
  }

  v1::SyncResponse Probe(const std::string& text = "probe {}") {
    Ask(text);
    v1::SyncResponse response = Next();
    if (!response.has_probe()) throw std::runtime_error("got " + response.ShortDebugString());
    return response;
  }

  // Reads on to the problem, after which the socket must close cleanly.
  Error Problem() {
    v1::SyncResponse response = Next();
    while (!response.has_problem()) response = Next();
    if (Read()) throw std::runtime_error("a message came after the problem");
    return {static_cast<ErrorCode>(response.problem().code()), response.problem().message()};
  }
};

// Raises this process's limit on open files as the server does its own, and returns it.
inline size_t AllowManySockets() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return limit.rlim_max;
}

}  // namespace curvecast
