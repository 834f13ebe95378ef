#include <spdlog/sinks/stdout_color_sinks.h>
#include <spdlog/spdlog.h>

#include <csignal>
#include <cstdio>
#include <exception>

#include "curvecast/core/world/apply.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/rpc/rpc_server.h"
#include "curvecast/server/settings.h"
#include "curvecast/server/store/sqlite_store.h"

namespace curvecast {
namespace {

// Must come before any thread starts, since threads inherit the mask.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

Result<> Serve(const Settings& settings) {
  const sigset_t stop_signals = BlockStopSignals();
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  spdlog::set_default_logger(spdlog::stderr_color_mt("curvecast"));
  spdlog::set_pattern("%Y-%m-%d %H:%M:%S.%e %^%l%$ %v");
  spdlog::set_level(spdlog::level::from_str(settings.log_level));

  if (auto ok = CheckLead(settings.lead_ms); !ok) return Forward(ok, "--lead");
  auto store = OpenSqliteStore(settings.store);
  if (!store) return Forward(store);
  const auto catalog = Catalog::Open(std::move(*store), {.default_lead_ms = settings.lead_ms});
  if (!catalog) return Forward(catalog, "cannot load the store " + settings.store);
  const auto server = RpcServer::Start(**catalog, settings.listen);
  if (!server) return Forward(server);

  spdlog::info("the store {} is at revision {}", settings.store, (*catalog)->Read().revision());
  fmt::print("listening on {}\n", (*server)->address());
  std::fflush(stdout);

  int signal = 0;
  sigwait(&stop_signals, &signal);
  spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  return {};
}

}  // namespace
}  // namespace curvecast

int main(int argc, char** argv) try {
  const auto settings = curvecast::ReadSettings(argc, argv);
  if (!settings) return settings.error();
  const auto served = curvecast::Serve(*settings);
  if (!served) std::fprintf(stderr, "curvecast-server: %s\n", served.error().message.c_str());
  return served ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "curvecast-server: %s\n", error.what());
  return 1;
}
