#include "curvecast/core/world/publish/checks.h"

#include <set>
#include <string_view>

#include "curvecast/core/world/assets/known_fields.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/publish/overlay_checks.h"
#include "curvecast/core/world/revisions/commit.h"

namespace curvecast {
namespace {

constexpr size_t kMaxNoteBytes = 4096;

Result<> CheckNames(const v1::PublishRequest& publish) {
  std::set<std::string_view> seen;
  for (const v1::Asset& spec : publish.puts()) {
    if (auto ok = CheckName(spec.name()); !ok) {
      return Forward(ok, fmt::format("assets[{}].name", seen.size()));
    }
    if (!seen.insert(spec.name()).second) {
      return InvalidArgument("{}: is put twice in one publish", AssetLabel(spec.name()));
    }
  }
  for (const std::string& name : publish.deletes()) {
    if (!seen.insert(name).second) {
      return InvalidArgument("{}: is deleted twice, or both put and deleted", AssetLabel(name));
    }
  }
  for (int i = 0; i < publish.replacements_size(); ++i) {
    const std::string& name = publish.replacements(i).items().name();
    if (auto ok = CheckName(name); !ok)
      return Forward(ok, fmt::format("replacements[{}].items.name", i));
    if (seen.contains(name)) {
      return InvalidArgument("{}: has a replacement, and is also put or deleted", AssetLabel(name));
    }
    // After another's edit, the same index may be another point.
    if (!publish.expected_revisions().contains(name)) {
      return InvalidArgument("{}: has a replacement, so it must be in expected_revisions",
                             AssetLabel(name));
    }
  }
  if (publish.has_rollback() && !seen.empty()) {
    return InvalidArgument("rollback: cannot go with puts or deletes");
  }
  if (publish.has_rollback() && !publish.replacements().empty())
    return InvalidArgument("rollback: cannot go with replacements");
  return {};
}

Result<> CheckSize(const char* field, const std::string& text, size_t most) {
  if (text.size() <= most) return {};
  return InvalidArgument("{}: must be at most {} bytes, got {}", field, most, text.size());
}

}  // namespace

Result<> CheckRequest(const v1::PublishRequest& publish) {
  if (auto ok = CheckFieldsKnown(publish); !ok) return ok;
  if (publish.has_rollback() && !publish.rollback().has_revision()) {
    return InvalidArgument("rollback.revision: is required");
  }
  if (auto ok = CheckPrefix(publish.rollback().prefix()); !ok) return Forward(ok, "rollback");
  if (auto ok = CheckLead(publish.lead_ms()); !ok) return Forward(ok, "lead_ms");
  constexpr double kMaxBlendMs = 600'000;
  if (!(publish.blend_ms() >= 0 && publish.blend_ms() <= kMaxBlendMs)) {
    return InvalidArgument("blend_ms: must be from 0 to {}, got {}", kMaxBlendMs,
                           publish.blend_ms());
  }
  if (auto ok = CheckSize("author", publish.author(), kMaxNameBytes); !ok) return ok;
  if (auto ok = CheckSize("note", publish.note(), kMaxNoteBytes); !ok) return ok;
  if (auto ok = CheckSize("request_id", publish.request_id(), kMaxNameBytes); !ok) return ok;
  return CheckNames(publish);
}

Result<> CheckExpectations(const Snapshot& base, const v1::PublishRequest& publish) {
  for (const auto& [name, expected] : publish.expected_revisions()) {
    const EntryPtr& entry = base.Find(name);
    const uint64_t actual = entry ? entry->stored().revision() : 0;
    if (expected == 0 ? !entry : actual == expected) continue;
    // An overlay and the shared level do not list each other's assets, so no retry would get past
    // this.
    const auto put = std::ranges::find(publish.puts(), name, &v1::Asset::name);
    if (expected == 0 && put != publish.puts().end()) {
      if (auto ok = CheckOverlayPut(*put, base); !ok) return ok;
    }
    return Fail(ErrorCode::kAborted, "{}: conflict: expected {}, but it {}", AssetLabel(name),
                expected == 0 ? "it not to exist" : fmt::format("revision {}", expected),
                entry ? fmt::format("was changed at revision {}", actual) : "does not exist");
  }
  return {};
}

Result<> CheckReferrers(const Snapshot& before, const Snapshot& after) {
  Result<> ok;
  const auto check = [&](const EntryPtr& entry) {
    ok = CheckReferencesOf(entry->key(), entry->references(), after);
    return ok.has_value();
  };
  for (const v1::Change& change : after.header().changes()) {
    const EntryPtr& old = before.Find(change.name());
    const EntryPtr& now = after.Find(change.name());
    const bool same_kind = old && now && old->spec().kind_case() == now->spec().kind_case();
    if (!same_kind) after.ForEachReferrer(change.name(), check);
    if (!ok) break;
  }
  return ok;
}

}  // namespace curvecast
