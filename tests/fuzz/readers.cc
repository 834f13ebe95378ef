#include "curvecast/tests/fuzz/readers.h"

#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <functional>
#include <utility>

#include "curvecast/client/cli/folder/settings.h"
#include "curvecast/client/formats/import/given_files.h"
#include "curvecast/client/formats/json/message_json.h"
#include "curvecast/client/formats/text/decode_text.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/canonical_bytes.h"
#include "curvecast/server/api/request_weight.h"
#include "curvecast/server/http/import_request.h"
#include "curvecast/server/http/json.h"
#include "curvecast/server/http/sync_messages.h"
#include "curvecast/server/http/websocket.h"
#include "curvecast/server/http/websocket_handshake.h"
#include "curvecast/server/store/postgres_url.h"
#include "curvecast/tests/fuzz/require.h"
#include "curvecast/tests/support/scratch_folder.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/instance.pb.h"

namespace curvecast {
namespace {

// Calls `serve` with the server's end of a connection, over which a client has sent `input`.
void ServeOnce(std::string_view input, const std::function<void(http::Socket&)>& serve) {
  std::array<int, 2> ends{};
  Require(socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) == 0, "there is a pair of sockets");
  Require(std::cmp_equal(write(ends[0], input.data(), input.size()), input.size()),
          "the input fits its buffer");
  shutdown(ends[0], SHUT_WR);
  {
    http::Connections connections(/*capacity=*/4, /*max_waiting_bytes=*/1 << 20);
    connections.Admit(ends[1], [&](http::Connections::Seat& seat) {
      http::Socket socket(seat, nullptr);
      serve(socket);
    });
    for (std::array<char, 4096> block{}; read(ends[0], block.data(), block.size()) > 0;) {
    }
  }
  close(ends[0]);
}

// Sends each message back until the socket fails. True if there was one.
bool EchoMessages(http::Socket& socket, const http::Request& request, std::string received) {
  http::Reply reply(socket, request);
  if (!http::AcceptWebSocket(request, /*has_body=*/false, reply)) return false;
  http::WebSocket web_socket(socket, std::move(received));
  bool echoed = false;
  auto message = web_socket.Receive(/*spared=*/false);
  for (; message; message = web_socket.Receive(/*spared=*/true)) {
    echoed = web_socket.Send(std::move(message->bytes)).has_value();
  }
  const ErrorCode code = message.error().code;
  Require(code == ErrorCode::kCancelled || code == ErrorCode::kInvalidArgument ||
              code == ErrorCode::kResourceExhausted,
          "reading fails with a code that websocket.h lists");
  web_socket.Close();
  return echoed;
}

}  // namespace

bool FuzzSettings(std::string_view input) {
  static const ScratchFolder kFolder;
  const std::filesystem::path path = kFolder.Write(cli::kSettingsFile, input);
  const auto settings = cli::FolderSettings::Read(kFolder.path());
  if (!settings) {
    Require(settings.error().message.starts_with(path.string()), "an error starts with the path");
    return false;
  }
  const cli::Listing files = {{"tracks/lap.csv", {}}, {"ui/menu.svg", {}}};
  for (const auto& [file, stamp] : files) std::ignore = settings->OptionsFor(file, {});
  std::ignore = settings->Notes({}, files);
  return true;
}

bool FuzzInstances(std::string_view input) {
  v1::RebaseRequest request;
  const auto text = DecodeText(input);
  if (!text || !ReadMessageJson(*text, request)) return false;
  Require(v1::RebaseRequest().ParseFromString(request.SerializeAsString()),
          "what was read can be sent");
  return true;
}

bool FuzzSyncRequest(std::string_view input) {
  // The server weighs only what is longer than the fuzzer's inputs.
  google::protobuf::io::ArrayInputStream stream(input.data(), static_cast<int>(input.size()));
  Require(Weigh(stream, *v1::SyncRequest::descriptor()).bytes == input.size(),
          "a request weighs as many bytes as it has");
  const auto envelope = http::ReadEnvelope(input);
  const auto request = http::ParseSyncRequest(input, {});
  if (!envelope || !request) return false;
  // The token and the rule of access are chosen by the envelope.
  Require(envelope->token == request->token(), "the envelope has the request's token");
  Require(envelope->is_watch == request->has_watch(), "the envelope has the request's call");
  return true;
}

bool FuzzWebSocket(std::string_view input) {
  http::Request request{.method = "GET", .path = "/v1/sync"};
  for (const char* name : {"upgrade", "connection", "sec-websocket-version", "sec-websocket-key"}) {
    request.headers[name] = TakeLine(input);
  }
  // Some of the frames come with the request, and the rest over the socket.
  const std::string early(input.substr(0, input.size() % 16));
  input.remove_prefix(early.size());

  bool echoed = false;
  ServeOnce(input, [&](http::Socket& socket) { echoed = EchoMessages(socket, request, early); });
  return echoed;
}

bool FuzzHttpJson(std::string_view input) {
  const ServerLimits limits;
  http::JsonCodec codec(limits);
  bool accepted = false;
  ServeOnce("", [&](const http::Socket& socket) {
    v1::PublishRequest request;
    accepted = codec.Read(socket, std::string(input), request).has_value();
    if (!accepted) return;
    const auto text = codec.Write(socket, request);
    v1::PublishRequest again;
    Require(text && codec.Read(socket, *text, again) &&
                CanonicalBytes(again) == CanonicalBytes(request),
            "what was read is written, and read again with the same bits");
  });
  return accepted;
}

bool FuzzImportRequest(std::string_view input) {
  const auto request = http::ReadImportRequest(input);
  if (!request) return false;
  const GivenFiles given(request->bytes_by_name);
  return std::ranges::all_of(request->bytes_by_name, [&](const auto& file) {
    return ImportBytes(file.second, file.first, request->options).has_value();
  });
}

bool FuzzPostgresUrl(std::string_view input) {
  const std::string url = "postgresql://" + std::string(input);
  if (!CheckPostgresUrl(url)) return false;
  Require(WithoutSecrets(url).find_first_of("@?") == std::string::npos,
          "a URL is shown with no user, password or parameters");
  return true;
}

}  // namespace curvecast
