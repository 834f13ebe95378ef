#include "curvecast/server/settings.h"

#include <CLI/CLI.hpp>

#include "curvecast/server/setting_sources.h"

namespace curvecast {

tl::expected<Settings, int> ReadSettings(int argc, char** argv) {
  Settings settings;
  CLI::App app("Holds tracks and splines, and answers questions about them over gRPC and HTTP.",
               "curvecast-server");
  app.option_defaults()->always_capture_default();
  app.set_version_flag("--version", "curvecast-server " CURVECAST_VERSION);
  app.add_option("--listen", settings.listen, "Where to serve gRPC; port 0 picks a free one")
      ->type_name("HOST:PORT");
  app.add_option("--store", settings.store,
                 "The catalog's folder, made if missing, or a database that nodes share")
      ->type_name("DIR|postgresql://...");
  app.add_option("--http", settings.http, "Where to serve the viewer and the JSON API")
      ->type_name("HOST:PORT|off");
  app.add_option("--allow-origin", settings.allowed_origins,
                 "Let pages from this origin use the JSON API; may be repeated")
      ->type_name("ORIGIN")
      ->default_str("");
  app.add_option("--allow-host", settings.allowed_hosts,
                 "Answer HTTP requests for this host name; may be repeated")
      ->type_name("NAME")
      ->default_str("");
  app.add_option("--web-root", settings.web_root, "Serve the viewer's files from this folder")
      ->type_name("DIR");
  const CLI::Validator not_empty(
      [](const std::string& text) { return text.empty() ? "must not be empty" : ""; }, "");
  const auto add_file = [&](const char* flag, std::string& path, const char* help) {
    app.add_option(flag, path, help)->type_name("FILE")->check(not_empty);
  };
  add_file("--tokens", settings.tokens, "Answer only calls with one of this file's tokens");
  add_file("--tls-cert", settings.tls_cert,
           "Serve both ports over TLS, with this PEM certificate chain");
  add_file("--tls-key", settings.tls_key, "The certificate's PEM key");
  add_file("--tls-client-ca", settings.tls_client_ca,
           "Require client certificates that this authority has signed");
  app.add_flag("--allow-anonymous", settings.allow_anonymous,
               "Allow listening beyond loopback without --tokens");
  app.add_option("--lead", settings.lead_ms, "How long a publish that does not say takes to land")
      ->type_name("MS");
  app.add_option_function<double>(
         "--max-prefix-lead", [&](double lead_ms) { settings.max_prefix_lead_ms = lead_ms; },
         "The longest lead for a token with a prefix; by default 500, or --lead if that is more")
      ->type_name("MS");
  app.add_option("--log-level", settings.log_level, "The least level logged to standard error")
      ->check(CLI::IsMember({"debug", "info", "warn", "error", "off"}));
  app.add_option("--log-format", settings.log_format, "How the log is written")
      ->check(CLI::IsMember({"text", "json"}));
  AddOtherSources(app);
  for (const LimitFlag& each : LimitFlags()) {
    app.add_option(std::string(each.flag), settings.limits.*each.limit,
                   fmt::format("The most {}", each.what))
        ->type_name("N")
        ->check(CLI::Range(int64_t{1}, static_cast<int64_t>(each.ceiling)).description(""))
        ->group("Limits");
  }
  app.require_subcommand(0, 1)->fallthrough();
  app.add_subcommand("backup", "Copy --store, which may be in use, with its history")
      ->add_option("TO", settings.backup_to, "A new folder, or an empty database")
      ->required()
      ->check(not_empty);
  app.add_subcommand("restore", "Fill a new --store from a backup or another store")
      ->add_option("FROM", settings.restore_from, "A folder or a database")
      ->required()
      ->check(not_empty);
  app.footer("Example:\n  curvecast-server --listen 127.0.0.1:7420 --store ~/playtest");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return tl::unexpected(app.exit(error));
  }
  return settings;
}

}  // namespace curvecast
