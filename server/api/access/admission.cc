#include "curvecast/server/api/access/admission.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "curvecast/core/world/name.h"
#include "curvecast/server/api/access/limited_publish.h"
#include "curvecast/server/api/access/read_check.h"
#include "curvecast/v1/bake.pb.h"
#include "curvecast/v1/camera.pb.h"
#include "curvecast/v1/events.pb.h"
#include "curvecast/v1/measure.pb.h"
#include "curvecast/v1/nearest.pb.h"
#include "curvecast/v1/ribbon.pb.h"
#include "curvecast/v1/sample.pb.h"
#include "curvecast/v1/scene.pb.h"
#include "curvecast/v1/simplify.pb.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {
namespace {

using google::protobuf::Message;

// The rule for each request. Those named Limit apply only to a limited grant.
class Rules {
 public:
  Rules(Admission& admission, const Catalog& catalog, const Limits& limits)
      : admission_(admission),
        grant_(admission.grant),
        catalog_(catalog),
        limits_(limits),
        reads_(grant_) {}

  template <typename Request>
  Result<> Check(const Request& request) {
    return grant_.limited() ? Limit(request) : Result<>();
  }

  Result<> Check(const v1::PublishRequest& request) {
    if (!grant_.writes) return ReadOnly();
    if (!grant_.limited()) return {};
    if (auto ok = CheckWrites(grant_, request); !ok) return ok;
    // Each prefix has request ids of its own. One that is too long is left to be refused.
    if (const std::string& id = request.request_id(); !id.empty() && id.size() <= kMaxNameBytes) {
      std::string own;
      for (const unsigned char byte : Sha256(grant_.prefix + '\n' + id)) {
        own += fmt::format("{:02x}", byte);
      }
      Edit(request).set_request_id(own);
    }
    return {};
  }

  Result<> Check(const v1::CompactRequest& /*request*/) {
    if (!grant_.writes) return ReadOnly();
    if (!grant_.limited()) return {};
    return Fail(ErrorCode::kPermissionDenied,
                "the token is limited to {}, and compacting forgets the whole catalog's history",
                Quoted(grant_.prefix));
  }

  Result<> Check(const v1::WatchRequest& request) {
    OwnWatcherId(request);
    if (!grant_.limited()) return {};
    DropClock(request);
    if (request.prefixes().empty()) Edit(request).add_prefixes(grant_.prefix);
    for (int i = 0; i < request.prefixes_size(); ++i) {
      const auto narrowed = Narrowed(request.prefixes(i));
      if (!narrowed) return Forward(narrowed);
      Edit(request).set_prefixes(i, *narrowed);
    }
    return {};
  }

  Result<> Check(const v1::ProbeRequest& request) {
    OwnWatcherId(request);
    return {};
  }

 private:
  Result<> Limit(const v1::GetStatusRequest& /*request*/) { return {}; }
  Result<> Limit(const v1::ListRevisionsRequest& request) { return Narrow(request); }
  Result<> Limit(const v1::DiffRequest& request) { return Narrow(request); }
  Result<> Limit(const v1::MeasureRequest& request) { return Read(request.target(), request); }
  Result<> Limit(const v1::NearestRequest& request) { return Read(request.target(), request); }
  Result<> Limit(const v1::SimplifyRequest& request) { return Read(request.target(), request); }
  Result<> Limit(const v1::StepCameraRequest& request) { return Read(request.rig(), request); }
  Result<> Limit(const v1::BakeRequest& request) { return ReadJobs(request); }
  Result<> Limit(const v1::BakeRibbonsRequest& request) { return ReadJobs(request); }

  Result<> Limit(const v1::ListRequest& request) {
    DropClock(request);
    return Narrow(request);
  }

  Result<> Limit(const v1::BakeCameraRequest& request) {
    reads_.Add(request.follow());
    return Read(request.rig(), request);
  }

  Result<> Limit(const v1::GetRequest& request) {
    for (const std::string& name : request.names()) reads_.AddName(name);
    return reads_.AtChosen(history(), request.moment());
  }

  // A query for now uses the revision in effect, and the others may use a newer one.
  Result<> Limit(const v1::SampleRequest& request) {
    ReadCheck now(grant_);
    int for_now = 0;
    for (const v1::SampleQuery& query : request.queries()) {
      (query.now() ? now : reads_).Add(query.target());
      for_now += query.now() ? 1 : 0;
    }
    if (for_now > 0) {
      auto ok = now.InScenes(history(), request.moment());
      if (!ok || for_now == request.queries_size()) return ok;
    }
    return reads_.AtChosen(history(), request.moment());
  }

  Result<> Limit(const v1::SampleSceneRequest& request) {
    return AddScene(request).and_then([&] { return reads_.InScenes(history(), request.moment()); });
  }

  Result<> Limit(const v1::EventsRequest& request) {
    if (auto ok = AddScene(request); !ok) return ok;
    for (const v1::Target& target : request.targets()) reads_.Add(target);
    if (!request.server_time()) return reads_.AtChosen(history(), request.moment());
    if (auto ok = CheckServerTime(request.from_ms()); !ok) return Forward(ok, "from_ms");
    v1::Moment start = request.moment();
    start.set_server_ms(request.from_ms());
    return reads_.InScenes(history(), start, request.to_ms(), limits_.revisions_per_window);
  }

  template <typename Request>
  Result<> Read(const v1::Target& target, const Request& request) {
    reads_.Add(target);
    return reads_.AtChosen(history(), request.moment());
  }

  template <typename Request>
  Result<> ReadJobs(const Request& request) {
    for (const auto& job : request.jobs()) reads_.Add(job.target());
    return reads_.AtChosen(history(), request.moment());
  }

  template <typename Request>
  Result<> AddScene(const Request& request) {
    for (const v1::Instance& instance : request.instances()) reads_.Add(instance);
    if (!request.has_prefix()) return {};
    if (auto ok = Narrow(request); !ok) return ok;
    reads_.AddPlayed(*Narrowed(request.prefix()));
    return {};
  }

  // The part of `prefix` that lies within the grant's.
  [[nodiscard]] Result<std::string> Narrowed(const std::string& prefix) const {
    if (IsUnder(FolderOf(prefix), grant_.prefix)) return prefix;
    if (IsUnder(grant_.prefix, prefix)) return grant_.prefix;
    return Fail(ErrorCode::kPermissionDenied,
                "the token may not read under {}: it is limited to {}", Quoted(prefix),
                Quoted(grant_.prefix));
  }

  template <typename Request>
  Result<> Narrow(const Request& request) {
    return Narrowed(request.prefix()).map([&](const std::string& prefix) {
      if (prefix != request.prefix()) Edit(request).set_prefix(prefix);
    });
  }

  // For a call that plays nothing, and would only tell whether the clock exists.
  template <typename Request>
  void DropClock(const Request& request) {
    if (!request.moment().clock().empty()) Edit(request).mutable_moment()->clear_clock();
  }

  // Each token has watcher ids of its own, so that it cannot report in another's name.
  template <typename Request>
  void OwnWatcherId(const Request& request) {
    uint64_t id = request.watcher_id();
    if (id == 0) return;
    const std::string token(grant_.digest.begin(), grant_.digest.end());
    std::memcpy(&id, Sha256(token + std::to_string(id)).data(), sizeof id);
    Edit(request).set_watcher_id(id);
  }

  template <typename Request>
  Request& Edit(const Request& request) {
    if (!admission_.request) admission_.request = std::make_unique<Request>(request);
    return static_cast<Request&>(*admission_.request);
  }

  const History& history() {
    if (!admission_.history) admission_.history = catalog_.Read();
    return *admission_.history;
  }

  static Failure ReadOnly() { return Fail(ErrorCode::kPermissionDenied, "the token is read-only"); }

  Admission& admission_;
  const Grant& grant_;
  const Catalog& catalog_;
  const Limits& limits_;
  ReadCheck reads_;
};

template <typename Request>
Result<> Apply(Rules& rules, const Message& request) {
  return rules.Check(static_cast<const Request&>(request));
}

template <typename... Requests>
auto RulesFor() {
  using Rule = Result<> (*)(Rules&, const Message&);
  return std::unordered_map<const google::protobuf::Descriptor*, Rule>{
      {Requests::descriptor(), &Apply<Requests>}...};
}

}  // namespace

Result<Admission> Authorize(const Grant& grant, const Catalog& catalog, const Limits& limits,
                            const Message& request) {
  static const auto known =
      RulesFor<v1::PublishRequest, v1::GetRequest, v1::ListRequest, v1::ListRevisionsRequest,
               v1::DiffRequest, v1::CompactRequest, v1::SampleRequest, v1::SampleSceneRequest,
               v1::EventsRequest, v1::NearestRequest, v1::MeasureRequest, v1::BakeRequest,
               v1::BakeRibbonsRequest, v1::SimplifyRequest, v1::StepCameraRequest,
               v1::BakeCameraRequest, v1::WatchRequest, v1::ProbeRequest, v1::GetStatusRequest>();
  const auto rule = known.find(request.GetDescriptor());
  if (rule == known.end()) return Fail(ErrorCode::kPermissionDenied, "no token allows this call");
  Admission admission{grant};
  Rules rules(admission, catalog, limits);
  if (auto ok = rule->second(rules, request); !ok) return Forward(ok);
  return admission;
}

void Redact(const Grant& /*grant*/, v1::ListRevisionsResponse& response) {
  for (v1::Commit& commit : *response.mutable_commits()) {
    commit.clear_request_id();
    commit.clear_request_hash();
  }
}

void Redact(const Grant& grant, v1::GetStatusResponse& response) {
  const auto outside = [&](const std::string& prefix) {
    return !IsUnder(FolderOf(prefix), grant.prefix);
  };
  const auto hidden = [&](const v1::Watcher& watcher) {
    const auto& prefixes = watcher.prefixes();
    return prefixes.empty() || std::any_of(prefixes.begin(), prefixes.end(), outside);
  };
  auto& watchers = *response.mutable_watchers();
  watchers.erase(std::remove_if(watchers.begin(), watchers.end(), hidden), watchers.end());
  for (v1::Watcher& watcher : watchers) watcher.clear_peer();
  // The reason may name a path or a host.
  if (!response.store_problem().empty()) response.set_store_problem("the store does not work");
}

}  // namespace curvecast
