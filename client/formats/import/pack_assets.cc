#include "curvecast/client/formats/import/pack_assets.h"

#include <map>

#include "curvecast/core/world/assets/name.h"
#include "curvecast/core/world/assets/references.h"
#include "curvecast/core/world/sync/pack.h"

namespace curvecast {
namespace {

// Sets the string at `path`, such as "track.clock" or "route.legs[2].spline".
void SetText(google::protobuf::Message& message, std::string_view path, const std::string& text) {
  const size_t end = path.find_first_of(".[");
  const auto* const field =
      message.GetDescriptor()->FindFieldByName(std::string(path.substr(0, end)));
  const auto* const reflection = message.GetReflection();
  if (end == std::string_view::npos) return reflection->SetString(&message, field, text);
  google::protobuf::Message* const inner =
      path[end] == '[' ? reflection->MutableRepeatedMessage(
                             &message, field, std::stoi(std::string(path.substr(end + 1))))
                       : reflection->MutableMessage(&message, field);
  SetText(*inner, path.substr(path.find('.') + 1), text);
}

// A pack holds all that its assets refer to, so every target but "main" moves too.
void MoveUnder(std::string_view prefix, v1::Asset& asset) {
  const std::vector<Reference> before = ReferencesOf(asset);
  asset.set_name(JoinName(prefix, asset.name()));
  const std::vector<Reference> after = ReferencesOf(asset);
  for (size_t i = 0; i < before.size(); ++i) {
    const std::string& old = before[i].target;
    const std::string target = old == kMainClock ? old : JoinName(prefix, old);
    // A relative reference has followed by itself, and stays as it was written.
    if (after[i].target != target) SetText(asset, after[i].field, target);
  }
}

}  // namespace

Result<Imported> ReadPackAssets(std::string_view bytes, const ImportOptions& options) {
  if (!options.name.empty()) {
    return InvalidArgument("--name is not for a pack, whose assets keep their names; use --prefix");
  }
  const auto pack = DecodePack(bytes);
  if (!pack) return Forward(pack);

  std::map<std::string_view, const v1::Asset*> specs;
  const auto follow = [&](const v1::Commit& commit) {
    for (const std::string& name : commit.deletes()) specs.erase(name);
    for (const v1::StoredAsset& put : commit.puts()) specs[put.spec().name()] = &put.spec();
  };
  follow(pack->snapshot());
  for (const v1::Commit& commit : pack->commits()) follow(commit);
  specs.erase(kMainClock);

  Imported imported;
  for (const auto& [name, spec] : specs) {
    v1::Asset& asset = imported.assets.emplace_back(*spec);
    MoveUnder(options.prefix, asset);
    if (auto valid = CheckName(asset.name()); !valid) {
      return Forward(valid, AssetLabel(name) + ": name");
    }
  }
  imported.lines.resize(imported.assets.size());
  if (!pack->commits().empty()) {
    imported.notes.push_back(
        fmt::format("this is a replay; its assets are taken from its last "
                    "revision, {}",
                    pack->commits().rbegin()->revision()));
  }
  return imported;
}

}  // namespace curvecast
