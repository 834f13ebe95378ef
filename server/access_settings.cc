#include "curvecast/server/access_settings.h"

#include <arpa/inet.h>
#include <spdlog/spdlog.h>

#include <algorithm>
#include <chrono>
#include <vector>

#include "curvecast/core/world/revisions/commit.h"
#include "curvecast/core/world/sync/waiting.h"
#include "curvecast/server/api/address.h"
#include "curvecast/server/watched_files.h"

namespace curvecast {
namespace {

// Any name but localhost counts as beyond, since it may come to mean anything. What is no address
// at all is left for its port to refuse.
bool IsBeyondLoopback(const std::string& text) {
  const auto address = SplitAddress(text);
  if (!address || address->host == "localhost") return false;
  const std::string host = address->BareHost();
  in_addr four{};
  if (inet_pton(AF_INET, host.c_str(), &four) == 1) return ntohl(four.s_addr) >> 24U != 127;
  in6_addr six{};
  return inet_pton(AF_INET6, host.c_str(), &six) != 1 || !IN6_IS_ADDR_LOOPBACK(&six);
}

Result<> CheckExposure(const Settings& settings) {
  const bool has_tls = !settings.tls_cert.empty();
  if (settings.allow_anonymous && !settings.tokens.empty()) {
    return InvalidArgument("--allow-anonymous: cannot go with --tokens");
  }
  for (const auto& [flag, address] :
       {std::pair("--listen", settings.listen), std::pair("--http", settings.http)}) {
    if (!IsBeyondLoopback(address) || settings.allow_anonymous) continue;
    if (settings.tokens.empty()) {
      return InvalidArgument(
          "{} {}: beyond loopback, anyone could change the catalog; give --tokens FILE, or "
          "--allow-anonymous to accept that",
          flag, address);
    }
    if (!has_tls) spdlog::warn("{} {} has no TLS, so tokens can be overheard", flag, address);
  }
  return {};
}

Result<double> MaxPrefixLead(const Settings& settings) {
  constexpr double kUsualMs = 500;
  const double lead_ms = settings.max_prefix_lead_ms.value_or(std::max(kUsualMs, settings.lead_ms));
  if (auto ok = CheckLead(lead_ms); !ok) return Forward(ok);
  if (lead_ms >= settings.lead_ms) return lead_ms;
  return InvalidArgument("must be at least --lead, which is {}, got {}", settings.lead_ms, lead_ms);
}

WatchedFiles TokenFile(const Settings& settings, double max_lead_ms,
                       const std::shared_ptr<CurrentTokens>& current) {
  const auto apply = [=](const std::vector<std::string>& contents) -> Result<> {
    auto tokens = Tokens::Parse(contents[0], max_lead_ms);
    if (!tokens) return Forward(tokens, "--tokens");
    current->Store(std::make_shared<Tokens>(std::move(*tokens)));
    return {};
  };
  return {"the tokens", {{"--tokens", settings.tokens}}, apply};
}

WatchedFiles CertificateFiles(const Settings& settings,
                              const std::shared_ptr<CurrentCertificate>& current) {
  std::vector<WatchedFiles::File> files = {{"--tls-cert", settings.tls_cert},
                                           {"--tls-key", settings.tls_key}};
  const bool checks_clients = !settings.tls_client_ca.empty();
  if (checks_clients) files.push_back({"--tls-client-ca", settings.tls_client_ca});
  const auto apply = [=](const std::vector<std::string>& contents) -> Result<> {
    // No authorities would mean that no client is asked for a certificate.
    if (checks_clients && contents[2].empty()) {
      return InvalidArgument("--tls-client-ca: the file holds no PEM certificate");
    }
    auto made = Certificate::Create({contents[0], contents[1], checks_clients ? contents[2] : ""});
    if (!made) return Forward(made);
    current->Store(std::make_shared<Certificate>(std::move(*made)));
    return {};
  };
  return {"the certificate", std::move(files), apply};
}

// Reading the files again also notices a link that is moved, and a change on a network disk.
std::jthread StartReloading(std::vector<WatchedFiles> watched) {
  return std::jthread([all = std::move(watched)](const std::stop_token& stop) mutable {
    constexpr std::chrono::milliseconds kLookEvery(500);
    while (SleepUnlessStopped(stop, kLookEvery)) {
      for (WatchedFiles& files : all) files.Look();
    }
  });
}

}  // namespace

Result<AccessSettings> ReadAccessSettings(const Settings& settings) {
  if (auto ok = CheckExposure(settings); !ok) return Forward(ok);
  const auto max_lead_ms = MaxPrefixLead(settings);
  if (!max_lead_ms) return Forward(max_lead_ms, "--max-prefix-lead");
  AccessSettings access;
  std::vector<WatchedFiles> watched;
  if (!settings.tokens.empty()) {
    const auto tokens = std::make_shared<CurrentTokens>();
    watched.push_back(TokenFile(settings, *max_lead_ms, tokens));
    access.tokens = tokens;
  }
  if (!settings.tls_cert.empty() || !settings.tls_key.empty() || !settings.tls_client_ca.empty()) {
    if (settings.tls_cert.empty() || settings.tls_key.empty()) {
      return InvalidArgument("TLS needs both --tls-cert and --tls-key");
    }
    const auto tls = std::make_shared<CurrentCertificate>();
    watched.push_back(CertificateFiles(settings, tls));
    access.tls = tls;
  }
  for (WatchedFiles& files : watched) {
    if (auto ok = files.Load(); !ok) return Forward(ok);
  }
  if (!watched.empty()) access.reloader = StartReloading(std::move(watched));
  return access;
}

}  // namespace curvecast
