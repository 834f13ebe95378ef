#include "curvecast/server/http/import_call.h"

#include <nlohmann/json.hpp>

#include "curvecast/client/formats/import/given_files.h"
#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"
#include "curvecast/server/api/api.h"
#include "curvecast/server/api/request_size.h"
#include "curvecast/server/catalog/cancellable.h"
#include "curvecast/server/http/import_request.h"

namespace curvecast::http {
namespace {

// About the most that a reader takes for each byte of a file. Those that can make much from little
// report that themselves.
constexpr size_t kReadingBytesPerByte = 150;

struct ImportOutcome {
  v1::PublishRequest publish;
  std::vector<std::string> notes;
};

Result<Imported> ImportMetered(const std::string& name, const std::string& bytes,
                               const ImportOptions& options) {
  internal::HeldMemory reading;
  internal::Hold(kReadingBytesPerByte * bytes.size());
  Result<Imported> imported = ImportBytes(bytes, name, options);
  reading.Close();
  if (!imported) return imported;
  for (const v1::Asset& asset : imported->assets) internal::Hold(asset.SpaceUsedLong());
  return imported;
}

// A file that another refers to is only that one's side file, whatever it would make by itself.
Result<ImportOutcome> ImportTogether(const ImportRequest& request) {
  const GivenFiles given(request.bytes_by_name);
  std::map<std::string, Result<Imported>> by_file;
  for (const auto& [name, bytes] : request.bytes_by_name) {
    // Lets the meter end the call if the client has gone.
    internal::Spend(kReadingBytesPerByte * bytes.size());
    by_file.emplace(name, ImportMetered(name, bytes, request.options));
  }
  ImportOutcome outcome;
  std::vector<std::string> faults;
  std::map<std::string, std::string> file_of_asset;
  for (auto& [name, imported] : by_file) {
    if (given.WasRead(name)) continue;
    if (!imported) {
      faults.push_back(imported.error().message);
      continue;
    }
    for (v1::Asset& asset : imported->assets) {
      const std::string& first = file_of_asset.try_emplace(asset.name(), name).first->second;
      if (first != name) {
        return InvalidArgument("{} and {} both make {}", first, name, AssetLabel(asset.name()));
      }
      *outcome.publish.add_puts() = std::move(asset);
    }
    outcome.notes.insert(outcome.notes.end(), imported->notes.begin(), imported->notes.end());
  }
  if (!faults.empty()) return InvalidArgument("{}", Join(faults, "\n"));
  for (const std::string& name : given.missing()) {
    outcome.notes.push_back(
        fmt::format("{} is not among the files; import them together", Quoted(name)));
  }
  return outcome;
}

Result<std::string> ImportAsJson(const Exchange& exchange, const Route& publish,
                                 std::string_view body) {
  auto outcome = RunCancellable([&] { return exchange.socket.cancelled(); },
                                [&](const std::stop_token& /*stop*/) {
                                  return ReadImportRequest(body).and_then(ImportTogether);
                                });
  if (!outcome) return Forward(outcome);
  if (auto fits = CheckRequestSize(publish, outcome->publish, exchange.api.limits()); !fits) {
    return Forward(fits);
  }
  v1::AssetFile file;
  file.mutable_assets()->Swap(outcome->publish.mutable_puts());
  auto text = ReplyAsJson(exchange, file);
  if (!text) return text;
  const std::string notes =
      nlohmann::json(outcome->notes).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  text->insert(text->size() - 1, R"(,"notes":)" + notes);
  return text;
}

}  // namespace

void AnswerImport(const Exchange& exchange, std::string_view body) {
  const Route& publish = *FindRoute("Publish");
  std::string text;
  const auto answered = exchange.api.Metered(publish, HttpCall(exchange), body.size(), [&] {
    return ImportAsJson(exchange, publish, body).map([&](std::string&& json) { text.swap(json); });
  });
  if (answered) return exchange.reply.Send(200, kJsonType, std::move(text += '\n'));
  exchange.reply.Refuse(Refusal(Forward(answered)));
}

}  // namespace curvecast::http
