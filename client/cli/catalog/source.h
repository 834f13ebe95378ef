#pragma once

#include <functional>
#include <string>
#include <variant>

#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"
#include "curvecast/core/world/queries/table.h"

namespace curvecast::cli {

// Answers a command's queries, from a server or from a history in memory. The calls are those of
// Client.
class Source {
 public:
  // `files` is what --file gave.
  explicit Source(std::variant<Client, History> from, AssetFiles files = {})
      : from_(std::move(from)), files_(std::move(files)) {}

  // The same catalog, for the assets of a --file to be sent to.
  [[nodiscard]] Source With(AssetFiles files) const { return Source(from_, std::move(files)); }
  [[nodiscard]] const AssetFiles& files() const { return files_; }

  // In memory, the present stands still.
  [[nodiscard]] Present present() const;
  // From --revision, --at and --overlay.
  [[nodiscard]] Result<v1::Moment> MomentOf(const Arguments& arguments) const;

  // From the words, and the flags that WithTargetFlags adds.
  [[nodiscard]] Result<Targets> TargetsOf(const Arguments& arguments) const;
  // The same, for a command that takes at most one word. Fails if a --file holds several assets.
  [[nodiscard]] Result<Targets> OneTargetOf(const Arguments& arguments) const;
  // The same, but with --recursive each word is a folder, and `moment` is pinned to the revision
  // that was listed. Only the assets whose kind passes `wanted` are taken from a folder.
  [[nodiscard]] Result<Targets> TargetsOf(const Arguments& arguments, v1::Moment& moment,
                                          bool (*wanted)(std::string_view kind)) const;

  // Each of these is of any size.
  [[nodiscard]] Result<v1::GetResponse> Get(const v1::GetRequest& request) const;
  [[nodiscard]] Result<v1::ListResponse> List(const std::string& prefix,
                                              const v1::Moment& moment) const;
  [[nodiscard]] Result<v1::DiffResponse> Diff(const v1::DiffRequest& request) const;
  // The newest `limit` revisions below `before` that changed something under `prefix`.
  [[nodiscard]] Result<v1::ListRevisionsResponse> Revisions(const std::string& prefix,
                                                            uint64_t before, uint64_t limit) const;

  [[nodiscard]] auto Sample(const v1::SampleRequest& request) const {
    return Ask(&Client::Sample, request);
  }
  [[nodiscard]] auto SampleScene(const v1::SampleSceneRequest& request) const {
    return Ask(&Client::SampleScene, request);
  }
  [[nodiscard]] auto Events(const v1::EventsRequest& request) const {
    return Ask(&Client::Events, request);
  }
  [[nodiscard]] auto Rebase(const v1::RebaseRequest& request) const {
    return Ask(&Client::Rebase, request);
  }
  [[nodiscard]] auto Measure(const v1::MeasureRequest& request) const {
    return Ask(&Client::Measure, request);
  }
  [[nodiscard]] auto Nearest(const v1::NearestRequest& request) const {
    return Ask(&Client::Nearest, request);
  }
  [[nodiscard]] auto Simplify(const v1::SimplifyRequest& request) const {
    return Ask(&Client::Simplify, request);
  }
  [[nodiscard]] auto FindRoute(const v1::FindRouteRequest& request) const {
    return Ask(&Client::FindRoute, request);
  }
  [[nodiscard]] auto StepCamera(const v1::StepCameraRequest& request) const {
    return Ask(&Client::StepCamera, request);
  }

  template <typename Piece>
  using Sink = std::function<Result<>(const Piece&)>;
  [[nodiscard]] Result<> Bake(const v1::BakeRequest& request,
                              const Sink<v1::BakeResponse>& on_piece) const {
    return Stream(&Client::Bake, request, on_piece);
  }
  [[nodiscard]] Result<> BakeRibbons(const v1::BakeRibbonsRequest& request,
                                     const Sink<v1::BakeRibbonsResponse>& on_piece) const {
    return Stream(&Client::BakeRibbons, request, on_piece);
  }
  [[nodiscard]] Result<> BakeCamera(const v1::BakeCameraRequest& request,
                                    const Sink<v1::BakeCameraResponse>& on_piece) const {
    return Stream(&Client::BakeCamera, request, on_piece);
  }

 private:
  template <typename Reply, typename Request>
  [[nodiscard]] Result<Reply> Ask(Result<Reply> (Client::*call)(const Request&) const,
                                  const Request& request) const {
    if (const Client* client = std::get_if<Client>(&from_)) return (client->*call)(request);
    return AskInMemory<Reply>(request);
  }
  template <typename Reply>
  [[nodiscard]] Result<Reply> AskInMemory(const Message& request) const {
    Reply reply;
    const Result<> answered = FindQuery(request)->answer({history(), {}}, request, reply);
    if (!answered) return Forward(answered);
    return reply;
  }
  template <typename Call, typename Request, typename Piece>
  [[nodiscard]] Result<> Stream(Call call, const Request& request, const Sink<Piece>& sink) const {
    if (const Client* client = std::get_if<Client>(&from_)) return (client->*call)(request, sink);
    return FindQuery(request)->stream({history(), {}}, request, [&](const Message& piece) {
      return sink(static_cast<const Piece&>(piece));
    });
  }
  template <typename Reply, typename Request>
  [[nodiscard]] Result<Reply> AllPagesInMemory(Request request) const;
  [[nodiscard]] const History& history() const { return std::get<History>(from_); }

  std::variant<Client, History> from_;
  AssetFiles files_;
};

// What a command asks of a --file, which decides whether the file alone can answer.
struct FileNeeds {
  enum Parts {
    kOfNamed,  // What the assets that the words name are built on, or with no such words, all.
    kOfAll,
    kNone,  // It only shows the assets as they are written.
  };

  Parts parts = kOfNamed;
  // Other assets that the query names.
  std::vector<std::string> names;
  // Whether the answer depends on what clocks read.
  bool clocks = false;
  // Whether it depends on more than one revision of a catalog, if one is used.
  bool history = false;
};

// The --pack, or else the server.
[[nodiscard]] Result<Source> PackOrServer(const Arguments& arguments);

// The --file, or else the --pack, or else the server. What a file lacks comes from the other two.
[[nodiscard]] Result<Source> SourceOf(const Arguments& arguments, const FileNeeds& needs = {});

}  // namespace curvecast::cli
