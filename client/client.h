#pragma once

#include <functional>
#include <memory>
#include <stop_token>
#include <string>
#include <string_view>

#include "curvecast/core/result.h"
#include "curvecast/core/world/sync/refusal.h"
#include "curvecast/v1/bake.pb.h"
#include "curvecast/v1/camera.pb.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/events.pb.h"
#include "curvecast/v1/find_route.pb.h"
#include "curvecast/v1/late.pb.h"
#include "curvecast/v1/measure.pb.h"
#include "curvecast/v1/nearest.pb.h"
#include "curvecast/v1/probe.pb.h"
#include "curvecast/v1/revisions.pb.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/sample.pb.h"
#include "curvecast/v1/scene.pb.h"
#include "curvecast/v1/simplify.pb.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

class Connection;

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:7420";

struct ClientOptions {
  // HOST:PORT of the server, or of several nodes with commas between.
  std::string address{kDefaultAddress};
  // How long a call may take before it fails with kDeadlineExceeded. Streams have no limit.
  double timeout_ms = 60'000;
  // How long a call waits for a server that neither accepts nor refuses the connection.
  double connect_timeout_ms = 3'000;

  // For a server with tokens: the token, or else a file that holds it. Files are read once, when
  // the client is made. If one is bad, every call fails with kInvalidArgument.
  std::string token;
  std::string token_file;
  // Whether to use TLS. Any of the PEM files below also turns it on.
  bool tls = false;
  // The authorities that may have signed the server's certificate. Empty means the system's.
  std::string tls_ca_file;
  // For a server that asks for a certificate.
  std::string client_cert_file;
  std::string client_key_file;
};

// Makes calls to a Curvecast server and waits for their answers. The messages and the errors of
// each call are described in the .proto files.
//
// It connects on first use, and again whenever the connection is lost. While there is no server,
// calls fail at once with kUnavailable. Any number of threads may use it; copies share a
// connection.
//
// With several nodes, a call that finds one unavailable goes on to the next. No call gets an older
// catalog than one before it did. If the nodes' database has lost a commit that this client has
// seen, one call fails with kDataLoss.
class Client {
 public:
  explicit Client(ClientOptions options = {});

  [[nodiscard]] Result<v1::PublishResponse> Publish(const v1::PublishRequest& request) const;
  [[nodiscard]] Result<v1::GetResponse> Get(const v1::GetRequest& request) const {
    return Ask<v1::GetResponse>(request);
  }

  // Follows the pages to the last, and returns them as one.
  [[nodiscard]] Result<v1::ListResponse> List(v1::ListRequest request) const;

  [[nodiscard]] Result<v1::ListRevisionsResponse> ListRevisions(
      const v1::ListRevisionsRequest& request) const {
    return Ask<v1::ListRevisionsResponse>(request);
  }
  // Follows the pages, as List does.
  [[nodiscard]] Result<v1::DiffResponse> Diff(v1::DiffRequest request) const;
  [[nodiscard]] Result<v1::CompactResponse> Compact(const v1::CompactRequest& request) const {
    return Ask<v1::CompactResponse>(request);
  }

  [[nodiscard]] Result<v1::SampleResponse> Sample(const v1::SampleRequest& request) const {
    return Ask<v1::SampleResponse>(request);
  }
  [[nodiscard]] Result<v1::SampleSceneResponse> SampleScene(
      const v1::SampleSceneRequest& request) const {
    return Ask<v1::SampleSceneResponse>(request);
  }
  [[nodiscard]] Result<v1::EventsResponse> Events(const v1::EventsRequest& request) const {
    return Ask<v1::EventsResponse>(request);
  }
  [[nodiscard]] Result<v1::RebaseResponse> Rebase(const v1::RebaseRequest& request) const {
    return Ask<v1::RebaseResponse>(request);
  }
  [[nodiscard]] Result<v1::FindRouteResponse> FindRoute(const v1::FindRouteRequest& request) const {
    return Ask<v1::FindRouteResponse>(request);
  }
  [[nodiscard]] Result<v1::SimplifyResponse> Simplify(const v1::SimplifyRequest& request) const {
    return Ask<v1::SimplifyResponse>(request);
  }
  [[nodiscard]] Result<v1::MeasureResponse> Measure(const v1::MeasureRequest& request) const {
    return Ask<v1::MeasureResponse>(request);
  }
  [[nodiscard]] Result<v1::NearestResponse> Nearest(const v1::NearestRequest& request) const {
    return Ask<v1::NearestResponse>(request);
  }

  // Hands each piece to `on_piece` as it arrives, on the calling thread, and keeps none. If
  // `on_piece` fails, the bake is cancelled and that error is returned.
  [[nodiscard]] Result<> Bake(
      const v1::BakeRequest& request,
      const std::function<Result<>(const v1::BakeResponse&)>& on_piece) const {
    return Stream(request, Piecewise(on_piece));
  }
  [[nodiscard]] Result<> BakeRibbons(
      const v1::BakeRibbonsRequest& request,
      const std::function<Result<>(const v1::BakeRibbonsResponse&)>& on_piece) const {
    return Stream(request, Piecewise(on_piece));
  }

  // The same for a watch, which goes on until it fails, `on_message` does, or `stop` is requested
  // (kCancelled). A Replica does this for you.
  [[nodiscard]] Result<> Watch(const v1::WatchRequest& request,
                               const std::function<Result<>(const v1::WatchResponse&)>& on_message,
                               const std::stop_token& stop = {}) const {
    return Stream(request, Piecewise(on_message), stop);
  }

  // The bake hands over its pieces as Bake does.
  [[nodiscard]] Result<v1::StepCameraResponse> StepCamera(
      const v1::StepCameraRequest& request) const {
    return Ask<v1::StepCameraResponse>(request);
  }
  [[nodiscard]] Result<> BakeCamera(
      const v1::BakeCameraRequest& request,
      const std::function<Result<>(const v1::BakeCameraResponse&)>& on_piece) const {
    return Stream(request, Piecewise(on_piece));
  }

  [[nodiscard]] Result<v1::ProbeResponse> Probe(const v1::ProbeRequest& request) const {
    return Ask<v1::ProbeResponse>(request);
  }
  [[nodiscard]] Result<v1::GetStatusResponse> GetStatus() const {
    return Ask<v1::GetStatusResponse>(v1::GetStatusRequest());
  }
  // Follows the pages, as List does.
  [[nodiscard]] Result<v1::ListLateResponse> ListLate(v1::ListLateRequest request) const;

 private:
  template <typename Reply, typename Request>
  [[nodiscard]] Result<Reply> AllPages(Request request) const;
  // The type of the request decides which call is made.
  template <typename Reply>
  [[nodiscard]] Result<Reply> Ask(const google::protobuf::Message& request) const {
    Reply reply;
    if (auto answered = Answer(request, reply); !answered) return Forward(answered);
    return reply;
  }
  [[nodiscard]] Result<> Answer(const google::protobuf::Message& request,
                                google::protobuf::Message& reply) const;

  using AnySink = std::function<Result<>(const google::protobuf::Message&)>;
  template <typename Piece>
  [[nodiscard]] static AnySink Piecewise(const std::function<Result<>(const Piece&)>& on_piece) {
    return [&](const google::protobuf::Message& piece) {
      return on_piece(static_cast<const Piece&>(piece));
    };
  }
  [[nodiscard]] Result<> Stream(const google::protobuf::Message& request, const AnySink& sink,
                                const std::stop_token& stop = {}) const;

  std::shared_ptr<Connection> connection_;
};

// Sleeps until the revision that a publish has just returned is in effect.
void WaitUntilInEffect(const v1::PublishResponse& published);

}  // namespace curvecast
