#include "curvecast/server/api/access/admission.h"

#include <algorithm>
#include <cstring>
#include <set>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/server/api/access/limited_publish.h"
#include "curvecast/server/api/access/read_check.h"
#include "curvecast/server/api/find_in_request.h"
#include "curvecast/v1/events.pb.h"
#include "curvecast/v1/sample.pb.h"
#include "curvecast/v1/watch.pb.h"

namespace curvecast {

// What the rules work with. The methods named Limit are for a grant that may not read all.
class Gate {
 public:
  Gate(Admission& admission, const Catalog& catalog, const Limits& limits)
      : admission_(admission),
        grant_(admission.grant),
        catalog_(catalog),
        limits_(limits),
        reads_(grant_.reads) {}

  [[nodiscard]] bool limited() const { return !grant_.reads.whole(); }

  Result<> Check(const v1::PublishRequest& request) {
    if (grant_.writes.whole()) return {};
    const auto folder = CheckWrites(grant_, request);
    if (!folder) return Forward(folder);
    // Each prefix has request ids of its own, so a retry is known even if its token has been
    // replaced, or given other prefixes. An id that is too long is left to be refused.
    if (const std::string& id = request.request_id(); !id.empty() && id.size() <= kMaxNameBytes) {
      std::string own;
      for (const unsigned char byte : Sha256(*folder + '\n' + id)) {
        own += fmt::format("{:02x}", byte);
      }
      Edit(request).set_request_id(own);
    }
    return {};
  }

  Result<> Check(const v1::CompactRequest& /*request*/) {
    if (grant_.writes.whole()) return {};
    return Fail(ErrorCode::kPermissionDenied,
                "the token may write only {}, and compacting forgets the whole catalog's history",
                grant_.writes.Text());
  }

  Result<> Check(const v1::WatchRequest& request) {
    OwnWatcherId(request);
    if (!limited()) return {};
    if (auto ok = reads_.AddOverlay(request.overlay()); !ok) return ok;
    DropClock(request);
    return NarrowAll(*Edit(request).mutable_prefixes());
  }

  // A replica is on record with the prefixes that its watch has. It gets the time in any case.
  Result<> Check(const v1::ProbeRequest& request) {
    OwnWatcherId(request);
    if (!limited() || !request.has_late()) return {};
    if (!NarrowAll(*Edit(request).mutable_late()->mutable_prefixes())) Edit(request).clear_late();
    return {};
  }

  Result<> LimitRevision(const Message& request) {
    FindInRequest<v1::Target>(request, [&](const v1::Target& target) { reads_.Add(target); });
    return reads_.AtChosen(history(), MomentIn(request));
  }

  Result<> LimitInstant(const Message& request) {
    return AddScene(request).and_then(
        [&] { return reads_.InScenes(history(), MomentIn(request)); });
  }

  // The prefix is not narrowed, since names in the request may be relative to it.
  Result<> LimitFolder(const Message& request) {
    const std::string prefix =
        request.GetReflection()->GetString(request, Field(request, "prefix"));
    if (grant_.reads.Holds(FolderOf(prefix))) return reads_.AtChosen(history(), MomentIn(request));
    return Fail(ErrorCode::kPermissionDenied,
                "the token may not read all that is under {}: it is limited to {}", Quoted(prefix),
                grant_.reads.Text());
  }

  Result<> LimitListing(const Message& request) {
    if (auto ok = reads_.AddOverlay(MomentIn(request).overlay()); !ok) return ok;
    DropClock(request);
    return Narrow(request).map([&](std::vector<std::string>&& parts) {
      if (parts.size() > 1) admission_.prefixes = std::move(parts);
    });
  }

  Result<> Limit(const v1::GetRequest& request) {
    for (const std::string& name : request.names()) reads_.AddName(name);
    return reads_.AtChosen(history(), request.moment());
  }

  // A query for now uses the revision in effect, and the others may use a newer one.
  Result<> Limit(const v1::SampleRequest& request) {
    ReadCheck now(grant_.reads);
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

  Result<> Limit(const v1::EventsRequest& request) {
    if (auto ok = AddScene(request); !ok) return ok;
    if (!request.server_time()) return reads_.AtChosen(history(), request.moment());
    if (auto ok = CheckServerTime(request.from_ms()); !ok) return Forward(ok, "from_ms");
    v1::Moment start = request.moment();
    start.set_server_ms(request.from_ms());
    return reads_.InScenes(history(), start, request.to_ms(), limits_.revisions_per_window);
  }

 private:
  static const google::protobuf::FieldDescriptor* Field(const Message& request, const char* name) {
    return request.GetDescriptor()->FindFieldByName(name);
  }

  static const v1::Moment& MomentIn(const Message& request) {
    const auto* field = Field(request, "moment");
    if (field == nullptr) return v1::Moment::default_instance();
    return static_cast<const v1::Moment&>(request.GetReflection()->GetMessage(request, field));
  }

  Result<> AddScene(const Message& request) {
    FindInRequest<v1::Target>(request, [&](const v1::Target& target) { reads_.Add(target); });
    FindInRequest<v1::Instance>(request,
                                [&](const v1::Instance& instance) { reads_.Add(instance); });
    const auto* prefix = Field(request, "prefix");
    if (prefix == nullptr || !request.GetReflection()->HasField(request, prefix)) return {};
    const auto parts = Narrow(request);
    if (!parts) return Forward(parts);
    if (parts->size() > 1) {
      return Fail(ErrorCode::kPermissionDenied,
                  "prefix: this call plays one prefix, so name one of the token's: {}",
                  grant_.reads.Text());
    }
    reads_.AddPlayed(parts->front());
    return {};
  }

  // The parts of `prefix` that the grant may read. There is at least one.
  [[nodiscard]] Result<std::vector<std::string>> Narrowed(const std::string& prefix) const {
    if (auto parts = grant_.reads.SharedWith(prefix); !parts.empty()) return parts;
    return Fail(ErrorCode::kPermissionDenied,
                "the token may not read under {}: it is limited to {}", Quoted(prefix),
                grant_.reads.Text());
  }

  // The same for the prefixes of a watch, where none means everything.
  Result<> NarrowAll(google::protobuf::RepeatedPtrField<std::string>& prefixes) const {
    // A prefix may stand for many, so one that is repeated is taken once.
    std::set<std::string_view> taken;
    std::vector<std::string> parts;
    for (const std::string& prefix : prefixes) {
      if (!taken.insert(prefix).second) continue;
      const auto narrowed = Narrowed(prefix);
      if (!narrowed) return Forward(narrowed);
      parts.insert(parts.end(), narrowed->begin(), narrowed->end());
    }
    if (taken.empty()) parts = grant_.reads.list();
    prefixes.Assign(parts.begin(), parts.end());
    return {};
  }

  // Returns those parts of the request's `prefix`, and narrows it to the first.
  Result<std::vector<std::string>> Narrow(const Message& request) {
    const auto* field = Field(request, "prefix");
    const std::string asked = request.GetReflection()->GetString(request, field);
    auto parts = Narrowed(asked);
    if (parts && parts->front() != asked)
      request.GetReflection()->SetString(&Edit(request), field, parts->front());
    return parts;
  }

  // For a call that plays nothing, and would only tell whether the clock exists.
  void DropClock(const Message& request) {
    if (MomentIn(request).clock().empty()) return;
    Message* moment =
        request.GetReflection()->MutableMessage(&Edit(request), Field(request, "moment"));
    static_cast<v1::Moment*>(moment)->clear_clock();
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
    if (!admission_.request) {
      admission_.request.reset(request.New());
      admission_.request->CopyFrom(request);
    }
    return static_cast<Request&>(*admission_.request);
  }

  const History& history() {
    if (!admission_.history) admission_.history = catalog_.Read();
    return *admission_.history;
  }

  Admission& admission_;
  const Grant& grant_;
  const Catalog& catalog_;
  const Limits& limits_;
  ReadCheck reads_;
};

namespace {

template <typename Request>
Result<> LimitAs(Gate& gate, const Message& request) {
  return gate.limited() ? gate.Limit(static_cast<const Request&>(request)) : Result<>();
}

template <Result<> (Gate::*kLimit)(const Message&)>
Result<> LimitBy(Gate& gate, const Message& request) {
  return gate.limited() ? (gate.*kLimit)(request) : Result<>();
}

// Whether all that a replica follows is within the grant.
bool MaySeeReplica(const Grant& grant,
                   const google::protobuf::RepeatedPtrField<std::string>& prefixes) {
  const auto held = [&](const std::string& prefix) { return grant.reads.Holds(FolderOf(prefix)); };
  return !prefixes.empty() && std::all_of(prefixes.begin(), prefixes.end(), held);
}

}  // namespace

Rule RuleFor(Reads reads) {
  switch (reads) {
    case Reads::kRevision:
      return LimitBy<&Gate::LimitRevision>;
    case Reads::kInstant:
      return LimitBy<&Gate::LimitInstant>;
    case Reads::kFolder:
      return LimitBy<&Gate::LimitFolder>;
    case Reads::kListing:
      return LimitBy<&Gate::LimitListing>;
    case Reads::kNames:
      return LimitAs<v1::GetRequest>;
    case Reads::kEachQuery:
      return LimitAs<v1::SampleRequest>;
    case Reads::kWindow:
      break;
  }
  return LimitAs<v1::EventsRequest>;
}

Result<> AnyTokenRule(Gate& /*gate*/, const Message& /*request*/) { return {}; }

Result<> PublishRule(Gate& gate, const Message& request) {
  return gate.Check(static_cast<const v1::PublishRequest&>(request));
}

Result<> CompactRule(Gate& gate, const Message& request) {
  return gate.Check(static_cast<const v1::CompactRequest&>(request));
}

Result<> WatchRule(Gate& gate, const Message& request) {
  return gate.Check(static_cast<const v1::WatchRequest&>(request));
}

Result<> ProbeRule(Gate& gate, const Message& request) {
  return gate.Check(static_cast<const v1::ProbeRequest&>(request));
}

Result<Admission> Authorize(Rule rule, const std::shared_ptr<const Grant>& grant,
                            const Catalog& catalog, const Limits& limits, const Message& request) {
  Admission admission{*grant, grant};
  Gate gate(admission, catalog, limits);
  if (auto ok = rule(gate, request); !ok) return Forward(ok);
  return admission;
}

void Redact(const Grant& grant, v1::ListRevisionsResponse& response) {
  if (grant.reads.whole()) return;
  for (v1::Commit& commit : *response.mutable_commits()) {
    commit.clear_request_id();
    commit.clear_request_hash();
  }
}

void Redact(const Grant& grant, v1::ListLateResponse& response) {
  if (grant.reads.whole()) return;
  const auto hidden = [&](const v1::LateRecord& record) {
    return !MaySeeReplica(grant, record.prefixes());
  };
  auto& records = *response.mutable_records();
  records.erase(std::remove_if(records.begin(), records.end(), hidden), records.end());
  for (v1::LateRecord& record : records) record.clear_peer();
}

Result<> CheckListed(const Grant& grant, const History& history, const v1::ListRequest& request,
                     const v1::ListResponse& response) {
  if (grant.reads.whole()) return {};
  v1::Moment listed;
  listed.set_revision(response.stamp().revision());
  listed.set_overlay(request.moment().overlay());
  return ReadCheck(grant.reads).AtChosen(history, listed);
}

void Redact(const Grant& grant, v1::GetStatusResponse& response) {
  if (grant.reads.whole()) return;
  const auto hidden = [&](const v1::Watcher& watcher) {
    return !MaySeeReplica(grant, watcher.prefixes());
  };
  auto& watchers = *response.mutable_watchers();
  watchers.erase(std::remove_if(watchers.begin(), watchers.end(), hidden), watchers.end());
  for (v1::Watcher& watcher : watchers) watcher.clear_peer();
  // The reason may name a path or a host.
  if (!response.store_problem().empty()) response.set_store_problem("the store does not work");
}

}  // namespace curvecast
