#pragma once

#include <functional>
#include <string>
#include <variant>

#include "curvecast/client/cli/catalog/requests.h"
#include "curvecast/client/cli/parsing/arguments.h"
#include "curvecast/client/client.h"
#include "curvecast/core/world/view.h"

namespace curvecast::cli {

inline constexpr Flag kPack{"pack", Flag::kPath, "FILE",
                            "Take the assets from a pack that `export` wrote, with no server."};

// Answers a command's queries, from a server or from a pack. The calls are those of Client.
class Source {
 public:
  explicit Source(Client client) : from_(std::move(client)) {}
  // `newest` is the last revision of the pack that `view` is of.
  Source(View view, uint64_t newest) : from_(std::move(view)), newest_(newest) {}

  // From --revision and --at.
  [[nodiscard]] Result<v1::Moment> MomentOf(const Arguments& arguments) const;

  // As the free TargetsOf. With --recursive, each word is a folder, and `moment` is pinned to the
  // revision that was listed. Only the assets whose kind passes `wanted` are taken from a folder.
  [[nodiscard]] Result<Targets> TargetsOf(const Arguments& arguments, v1::Moment& moment,
                                          bool (*wanted)(std::string_view kind)) const;

  [[nodiscard]] Result<v1::GetResponse> Get(const v1::GetRequest& request) const;
  [[nodiscard]] Result<v1::SimplifyResponse> Simplify(const v1::SimplifyRequest& request) const {
    return std::visit([&](const auto& from) { return from.Simplify(request); }, from_);
  }
  [[nodiscard]] Result<v1::FindRouteResponse> FindRoute(const v1::FindRouteRequest& request) const {
    return std::visit([&](const auto& from) { return from.FindRoute(request); }, from_);
  }
  [[nodiscard]] Result<> Bake(
      const v1::BakeRequest& request,
      const std::function<Result<>(const v1::BakeResponse&)>& on_piece) const {
    return std::visit([&](const auto& from) { return from.Bake(request, on_piece); }, from_);
  }
  [[nodiscard]] Result<> BakeRibbons(
      const v1::BakeRibbonsRequest& request,
      const std::function<Result<>(const v1::BakeRibbonsResponse&)>& on_piece) const {
    return std::visit([&](const auto& from) { return from.BakeRibbons(request, on_piece); }, from_);
  }

  [[nodiscard]] Result<v1::ListResponse> List(const std::string& prefix,
                                              const v1::Moment& moment) const;

 private:
  std::variant<Client, View> from_;
  uint64_t newest_ = 0;
};

// The pack that --pack names, or else the server. A command that calls this lists kPack.
[[nodiscard]] Result<Source> SourceOf(const Arguments& arguments);

}  // namespace curvecast::cli
