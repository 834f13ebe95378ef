#include <malloc.h>
#include <spdlog/spdlog.h>
#include <sys/resource.h>

#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <thread>

#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/server/access_settings.h"
#include "curvecast/server/api/api.h"
#include "curvecast/server/catalog/catalog.h"
#include "curvecast/server/http/http_server.h"
#include "curvecast/server/log.h"
#include "curvecast/server/rpc/rpc_server.h"
#include "curvecast/server/settings.h"
#include "curvecast/server/store/location.h"

namespace curvecast {
namespace {

// Must come before any thread starts, since threads inherit the mask.
sigset_t BlockStopSignals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return signals;
}

// Each of glibc's arenas grows to the largest bake that a thread ever made in it. With its default
// of eight a core, memory creeps up for a long time. Must come before any thread starts.
void LimitArenas() {
  if (std::getenv("MALLOC_ARENA_MAX") != nullptr) return;
  mallopt(M_ARENA_MAX, 2 * static_cast<int>(std::thread::hardware_concurrency()));
}

void PutBack(Store& store) {
  const Result<> done = store.PutBack();
  if (done) return spdlog::info("the store is in its place");
  spdlog::error("cannot write the store back: {}", done.error().message);
}

// Returns the signal. Meanwhile it gives free memory back to the system, which glibc would keep,
// and answers SIGUSR1.
int AwaitStop(const sigset_t& signals, Store& store) {
  constexpr timespec kTrimEvery{.tv_sec = 10};
  for (;;) {
    const int signal = sigtimedwait(&signals, nullptr, &kTrimEvery);
    if (signal == SIGINT || signal == SIGTERM) return signal;
    if (signal == SIGUSR1) PutBack(store);
    malloc_trim(0);
  }
}

// A database that has frozen would hold up the calls that wait for it, and closing. Nothing is lost
// by not waiting: a publish is acknowledged only once it is durable.
void EndSoonRegardless() {
  std::thread([] {
    std::this_thread::sleep_for(std::chrono::milliseconds(1'600));
    spdlog::warn("stopping without waiting any longer for the store, or for a compile");
    std::_Exit(0);
  }).detach();
}

// Each watcher and each call has a thread, and a limit on the address space counts their stacks.
void LimitStacks() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, size_t{1} << 20);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

// Each client takes a descriptor, and the usual soft limit is only 1,024.
void RaiseDescriptorLimit() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

// Null if the port is off.
Result<std::unique_ptr<http::Server>> StartHttp(Api& api, const Settings& settings,
                                                const AccessSettings& access) {
  if (settings.http == "off") return nullptr;
  return http::Server::Start(api, {.address = settings.http,
                                   .allowed_origins = settings.allowed_origins,
                                   .allowed_hosts = settings.allowed_hosts,
                                   .web_root = settings.web_root,
                                   .tls = access.tls});
}

Result<> Serve(const Settings& settings) {
  const sigset_t stop_signals = BlockStopSignals();
  std::signal(SIGPIPE, SIG_IGN);  // Whoever reads the log may go away.
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on the size of files then acts as a full disk.
  RaiseDescriptorLimit();
  LimitArenas();
  LimitStacks();

  if (auto ok = CheckLead(settings.lead_ms); !ok) return Forward(ok, "--lead");
  const auto access = ReadAccessSettings(settings);
  if (!access) return Forward(access);
  const std::string label = StoreLabel(settings.store);
  auto store = OpenStore(settings.store);
  if (!store) return Forward(store);
  Store& opened = **store;
  const auto catalog = Catalog::Open(
      std::move(*store),
      {.default_lead_ms = settings.lead_ms, .most_asset_bytes = settings.limits.publish_bytes});
  if (!catalog) return Forward(catalog, "cannot load the store " + label);
  Api api(**catalog, settings.limits, access->tokens);
  auto server = RpcServer::Start(api, settings.listen, access->tls);
  if (!server) return Forward(server);
  const auto viewer = StartHttp(api, settings, *access);
  if (!viewer) return Forward(viewer);

  spdlog::info("the store {} is at revision {}", label, (*catalog)->Read().revision());
  if (*viewer)
    fmt::print("viewer on {}://{}\n", access->tls ? "https" : "http", (*viewer)->address());
  fmt::print("listening on {}\n", (*server)->address());
  std::fflush(stdout);

  const int signal = AwaitStop(stop_signals, opened);
  spdlog::info("stopping on {}", signal == SIGINT ? "SIGINT" : "SIGTERM");
  EndSoonRegardless();
  // In this order, the two ports' grace periods run side by side.
  if (*viewer) (*viewer)->BeginStop();
  server->reset();
  return {};
}

Result<> Copy(const std::string& from, const std::string& to) {
  return CopyStore(from, to).map([&](const RevisionRange& copied) {
    fmt::print("copied revisions {} to {} from {} to {}\n", copied.oldest, copied.newest,
               StoreLabel(from), StoreLabel(to));
  });
}

Result<> Run(const Settings& settings) {
  StartLog(settings);
  if (!settings.backup_to.empty()) return Copy(settings.store, settings.backup_to);
  if (!settings.restore_from.empty()) return Copy(settings.restore_from, settings.store);
  return Serve(settings);
}

}  // namespace
}  // namespace curvecast

int main(int argc, char** argv) try {
  const auto settings = curvecast::ReadSettings(argc, argv);
  if (!settings) return settings.error();
  const auto served = curvecast::Run(*settings);
  if (!served) curvecast::LogFatal(*settings, served.error().message);
  return served ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "curvecast-server: %s\n", error.what());
  return 1;
}
