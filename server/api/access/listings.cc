#include "curvecast/server/api/access/listings.h"

#include <algorithm>
#include <charconv>
#include <map>
#include <optional>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/v1/catalog.pb.h"
#include "curvecast/v1/revisions.pb.h"

namespace curvecast {
namespace {

// Replies are joined only up to this size, so a page fits wherever that of one prefix does.
constexpr size_t kMostJoinedBytes = 1 << 20;

template <typename Reply>
Result<Reply> PageOf(const AskListing& ask, const Message& request) {
  Reply page;
  const auto keep = [&](const Message& reply) -> Result<> {
    page.CopyFrom(reply);
    return {};
  };
  if (auto ok = ask(request, keep); !ok) return Forward(ok);
  return page;
}

// These are the sizes that the protos promise.
uint32_t PageSizeOf(const v1::ListRequest& request) {
  return request.page_size() == 0 ? 1'000 : std::min(request.page_size(), 10'000U);
}
uint32_t PageSizeOf(const v1::DiffRequest& request) {
  return request.page_size() == 0 ? UINT32_MAX : request.page_size();
}
uint32_t PageSizeOf(const v1::ListRevisionsRequest& request) {
  return request.page_size() == 0 ? 100 : std::min(request.page_size(), 1'000U);
}

void PinListing(v1::ListRequest& request, uint64_t revision) {
  request.mutable_moment()->set_revision(revision);
}
void PinListing(v1::DiffRequest& request, uint64_t revision) { request.set_to_revision(revision); }

auto& RowsOf(v1::ListResponse& page) { return *page.mutable_assets(); }
auto& RowsOf(v1::DiffResponse& page) { return *page.mutable_changes(); }

// Where a listing of several prefixes goes on. As a page token it is three lines, since a name
// holds no line break.
struct ListingPlace {
  uint64_t revision = 0;
  std::string prefix;
  // That prefix's own page token.
  std::string inner;

  [[nodiscard]] std::string Text() const {
    return fmt::format("{}\n{}\n{}", revision, prefix, inner);
  }

  [[nodiscard]] static Result<ListingPlace> Parse(const std::string& token) {
    ListingPlace place;
    const char* stop =
        std::from_chars(token.data(), token.data() + token.size(), place.revision).ptr;
    const auto first = static_cast<size_t>(stop - token.data());
    const size_t second = token.find('\n', first + 1);
    if (first == 0 || *stop != '\n' || second == std::string::npos) {
      return InvalidArgument("page_token: must come from an earlier reply, got {}", Quoted(token));
    }
    place.prefix = token.substr(first + 1, second - first - 1);
    place.inner = token.substr(second + 1);
    return place;
  }
};

// A List or a Diff, one prefix after another.
template <typename Reply, typename Request>
Result<Reply> ListInTurn(std::span<const std::string> prefixes, Request request,
                         const AskListing& ask) {
  ListingPlace start;
  if (!request.page_token().empty()) {
    auto place = ListingPlace::Parse(request.page_token());
    if (!place) return Forward(place);
    start = std::move(*place);
    PinListing(request, start.revision);
  }
  uint32_t room = PageSizeOf(request);
  Reply joined;
  const auto ending_at = [&](const std::string& prefix, const std::string& inner) {
    joined.set_next_page_token(ListingPlace{joined.stamp().revision(), prefix, inner}.Text());
    return std::move(joined);
  };
  for (const std::string& prefix : prefixes) {
    if (prefix < start.prefix) continue;
    request.set_prefix(prefix);
    request.set_page_token(prefix == start.prefix ? start.inner : "");
    request.set_page_size(std::max(room, 1U));
    auto page = PageOf<Reply>(ask, request);
    if (!page) return page;
    if (!joined.has_stamp()) {
      *joined.mutable_stamp() = page->stamp();
      PinListing(request, page->stamp().revision());
    }
    const bool fits = room > 0 && joined.ByteSizeLong() + page->ByteSizeLong() <= kMostJoinedBytes;
    if (!fits && !RowsOf(joined).empty() && !RowsOf(*page).empty()) return ending_at(prefix, "");
    RowsOf(joined).MergeFrom(RowsOf(*page));
    room -= std::min<uint32_t>(room, RowsOf(*page).size());
    if (!page->next_page_token().empty()) return ending_at(prefix, page->next_page_token());
  }
  return joined;
}

// Adds to `commit` the changes that the same revision made under a later prefix.
void JoinChanges(v1::Commit& commit, const v1::Commit& later) {
  uint64_t left_out = commit.more_changes() + later.more_changes();
  if (commit.ByteSizeLong() + later.ByteSizeLong() <= kMostJoinedBytes) {
    commit.mutable_changes()->MergeFrom(later.changes());
  } else {
    left_out += later.changes_size();
  }
  commit.set_more_changes(left_out);
}

Result<v1::ListRevisionsResponse> MergeRevisions(std::span<const std::string> prefixes,
                                                 v1::ListRevisionsRequest request,
                                                 const AskListing& ask) {
  v1::ListRevisionsResponse merged;
  std::map<uint64_t, v1::Commit, std::greater<>> commits;
  // Every prefix has been read down to this revision.
  uint64_t floor = 0;
  for (const std::string& prefix : prefixes) {
    request.set_prefix(prefix);
    auto page = PageOf<v1::ListRevisionsResponse>(ask, request);
    if (!page) return page;
    if (!merged.has_stamp()) {
      *merged.mutable_stamp() = page->stamp();
      const uint64_t end = page->stamp().revision() + 1;
      if (!request.has_before_revision() || request.before_revision() > end) {
        request.set_before_revision(end);
      }
    }
    merged.set_oldest_revision(page->oldest_revision());
    floor = std::max(floor, page->next_before_revision());
    for (const v1::Commit& commit : page->commits()) {
      const auto [same, added] = commits.try_emplace(commit.revision(), commit);
      if (!added) JoinChanges(same->second, commit);
    }
    size_t count = 0;
    size_t bytes = 0;
    for (const auto& [revision, commit] : commits) {
      bytes += commit.ByteSizeLong();
      if (++count == 1 || (count <= PageSizeOf(request) && bytes <= kMostJoinedBytes)) continue;
      floor = std::max(floor, revision + 1);
      break;
    }
    commits.erase(commits.upper_bound(floor), commits.end());
  }
  for (auto& [revision, commit] : commits) *merged.add_commits() = std::move(commit);
  if (floor > 0) merged.set_next_before_revision(floor);
  return merged;
}

}  // namespace

Result<> ListAcross(std::span<const std::string> prefixes, const Message& request,
                    const AskListing& ask, const MessageSink& sink) {
  if (const auto* list = dynamic_cast<const v1::ListRequest*>(&request)) {
    return ListInTurn<v1::ListResponse>(prefixes, *list, ask).and_then(sink);
  }
  if (const auto* diff = dynamic_cast<const v1::DiffRequest*>(&request)) {
    return ListInTurn<v1::DiffResponse>(prefixes, *diff, ask).and_then(sink);
  }
  return MergeRevisions(prefixes, dynamic_cast<const v1::ListRevisionsRequest&>(request), ask)
      .and_then(sink);
}

}  // namespace curvecast
