#include "curvecast/client/formats/json/asset_json.h"

#include "curvecast/client/formats/json/message_reader.h"

namespace curvecast {
namespace {

bool IsBareAsset(const JsonToken* start) {
  if (FindJsonMember(start, "assets")) return false;
  const google::protobuf::Descriptor& type = *v1::Asset::descriptor();
  for (const JsonMember& member : JsonMembersOf(start)) {
    const std::string key(member.key);
    if (type.FindFieldByName(key) != nullptr || type.FindFieldByCamelcaseName(key) != nullptr)
      return true;
  }
  return false;
}

}  // namespace

Result<Imported> ReadAssetJson(std::string_view text) {
  const JsonTokens tokens(text);
  MessageReader reader(tokens);
  v1::AssetFile file;
  Result<> read;
  if (tokens.first()->Is('[')) {
    read = reader.Read(file, v1::AssetFile::descriptor()->FindFieldByName("assets"));
  } else if (IsBareAsset(tokens.first())) {
    read = reader.Read(*file.add_assets());
  } else {
    read = reader.Read(file);
  }
  if (!read) return Forward(read);

  Imported imported{.lines = reader.asset_lines()};
  for (v1::Asset& asset : *file.mutable_assets()) imported.assets.push_back(std::move(asset));
  return imported;
}

std::string WriteAssetJson(std::span<const v1::Asset> assets) {
  if (assets.empty()) return "{\"assets\": []}\n";
  v1::AssetFile file;
  for (const v1::Asset& asset : assets) *file.add_assets() = asset;
  return WriteMessageJson(file);
}

}  // namespace curvecast
