#include "curvecast/client/cli/put/retry.h"

#include <charconv>
#include <chrono>

#include "curvecast/client/cli/catalog/get_assets.h"
#include "curvecast/client/cli/folder/source_files.h"

namespace curvecast::cli {
namespace {

constexpr std::chrono::days kKeepExpectations{30};

Result<Path> ExpectationsPath(const KnownVersions& known, const std::string& request_id) {
  return known.folder().map([&](const Path& folder) {
    return folder / "requests" / fmt::format("{:016x}", HashOf(request_id));
  });
}

void ForgetOldExpectations(const Path& folder) {
  const auto oldest = std::filesystem::file_time_type::clock::now() - kKeepExpectations;
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end;
       entry.increment(error)) {
    std::error_code ignored;
    if (entry->last_write_time(ignored) < oldest) std::filesystem::remove(entry->path(), ignored);
  }
}

Result<v1::PublishRequest> AsRemembered(const KnownVersions& known, v1::PublishRequest request) {
  const auto path = ExpectationsPath(known, request.request_id());
  const std::optional<std::string> bytes = path ? ReadFile(*path) : std::nullopt;
  v1::PublishRequest first;
  if (!bytes || !first.ParseFromString(*bytes)) return Fail(ErrorCode::kNotFound, "not sent here");
  request.mutable_expected_revisions()->insert(first.expected_revisions().begin(),
                                               first.expected_revisions().end());
  return request;
}

// For a retry on another machine. The expectations held when the request landed, so they are the
// assets' revisions just before. `refusal` says when that was.
Result<v1::PublishRequest> AsInHistory(const Client& client, const Error& refusal,
                                       v1::PublishRequest request) {
  constexpr std::string_view kLeadIn = "revision ";
  const std::string_view message = refusal.message;
  const size_t at = message.find(kLeadIn);
  uint64_t revision = 0;
  if (at != std::string_view::npos) {
    std::from_chars(message.data() + at + kLeadIn.size(), message.data() + message.size(),
                    revision);
  }
  if (revision == 0) return Failure(refusal);

  std::vector<std::string> names;
  auto& expected = *request.mutable_expected_revisions();
  for (const v1::Asset& asset : request.puts()) {
    if (expected.insert({asset.name(), 0}).second) names.push_back(asset.name());
  }
  const auto before = GetExisting(client, names, revision - 1);
  if (!before) return Forward(before);
  for (const v1::StoredAsset& stored : before->assets()) {
    if (stored.spec().has_clock()) {
      expected.erase(stored.spec().name());
    } else {
      expected[stored.spec().name()] = stored.revision();
    }
  }
  return request;
}

}  // namespace

Result<> RememberExpectations(const KnownVersions& known, const v1::PublishRequest& request) {
  const auto path = ExpectationsPath(known, request.request_id());
  if (!path) return Forward(path);
  ForgetOldExpectations(path->parent_path());
  v1::PublishRequest expectations;
  *expectations.mutable_expected_revisions() = request.expected_revisions();
  return WriteAtomically(*path, expectations.SerializeAsString());
}

Result<std::optional<v1::PublishResponse>> FirstAnswer(const Client& client,
                                                       const KnownVersions& known,
                                                       const v1::PublishRequest& request) {
  // A dry run never lands, so with an id that has landed it is always a different request.
  v1::PublishRequest probe;
  probe.set_request_id(request.request_id());
  probe.set_dry_run(true);
  const auto probed = client.Publish(probe);
  if (probed) return std::nullopt;
  if (probed.error().code != ErrorCode::kAlreadyExists) return Forward(probed);

  const auto repeat = [&](const Result<v1::PublishRequest>& first) {
    return first ? client.Publish(*first) : probed;
  };
  const auto differs = [](const Result<v1::PublishResponse>& answer) {
    return !answer && answer.error().code == ErrorCode::kAlreadyExists;
  };
  auto answer = repeat(AsRemembered(known, request));
  if (differs(answer)) answer = repeat(AsInHistory(client, probed.error(), request));
  if (differs(answer)) answer = repeat(request);  // It was forced.
  if (!answer) return Forward(answer);
  return std::move(*answer);
}

}  // namespace curvecast::cli
