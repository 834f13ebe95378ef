#include "curvecast/server/http/guard.h"

#include <arpa/inet.h>

#include <algorithm>

#include "curvecast/server/api/address.h"

namespace curvecast::http {
namespace {

std::string WithoutPort(const std::string& host) {
  const auto address = SplitAddress(host);
  return address ? address->host : host;
}

bool IsIpAddress(const std::string& host) {
  in6_addr parsed{};
  if (host.starts_with('[') && host.ends_with(']')) {
    return inet_pton(AF_INET6, host.substr(1, host.size() - 2).c_str(), &parsed) == 1;
  }
  return inet_pton(AF_INET, host.c_str(), &parsed) == 1;
}

bool IsName(std::string_view text) {
  return !text.empty() && text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._") ==
                              std::string_view::npos;
}

bool IsHost(const std::string& text) { return IsName(text) || IsIpAddress(text); }

// The origin as a browser would write it.
Result<std::string> ReadOrigin(const std::string& text) {
  std::string origin = Lowered(text);
  if (origin.ends_with('/')) origin.pop_back();
  const size_t mark = origin.find("://");
  // This rules out "*", and "null", which any site can send from a sandboxed frame.
  if (mark == std::string::npos || !IsName(origin.substr(0, mark)) ||
      !IsHost(WithoutPort(origin.substr(mark + 3)))) {
    return InvalidArgument(
        R"(--allow-origin: must be SCHEME://HOST[:PORT], as in http://localhost:5173, got "{}")",
        text);
  }
  const bool usual_port = (origin.starts_with("http:") && origin.ends_with(":80")) ||
                          (origin.starts_with("https:") && origin.ends_with(":443"));
  if (usual_port) origin.resize(origin.rfind(':'));
  return origin;
}

// A link on another site may open the viewer, which that site can then neither read nor frame.
bool OpensTheViewer(const Request& request) {
  return request.method == "GET" && !request.path.starts_with("/v1/") &&
         request.Header("sec-fetch-mode") == "navigate";
}

// These take no token and tell nothing of the catalog, and what asks them seldom has certificates.
bool IsHealthCheck(const Request& request) {
  return request.path == "/healthz" || request.path == "/readyz";
}

}  // namespace

Result<Guard> Guard::Create(const std::vector<std::string>& origins,
                            const std::vector<std::string>& hosts,
                            std::shared_ptr<const CurrentCertificate> tls) {
  Guard guard;
  guard.tls_ = std::move(tls);
  for (const std::string& text : origins) {
    const auto origin = ReadOrigin(text);
    if (!origin) return Forward(origin);
    guard.origins_.push_back(*origin);
  }
  for (const std::string& host : hosts) {
    if (!IsHost(guard.hosts_.emplace_back(Lowered(host)))) {
      return InvalidArgument(
          R"(--allow-host: must be a name without a port, as in devbox.lan, got "{}")", host);
    }
  }
  return guard;
}

Result<> Guard::Check(const Request& request) const {
  if (tls_ && !request.is_tls && !IsHealthCheck(request)) {
    return InvalidArgument("this port has TLS: use https://, not http://");
  }
  const std::string host = Lowered(request.Header("host").value_or(""));
  if (auto ok = CheckHost(host); !ok) return ok;
  if (const auto origin = request.Header("origin")) {
    if (*origin == (request.is_tls ? "https://" : "http://") + host || Allows(*origin)) return {};
    return Fail(ErrorCode::kPermissionDenied,
                R"(Origin: pages from "{}" may not use this server; see its flag --allow-origin)",
                *origin);
  }
  // Browsers send no Origin for an image, a script or a link. "same-site" includes other ports.
  const std::string_view site = request.Header("sec-fetch-site").value_or("none");
  if (site == "none" || site == "same-origin" || OpensTheViewer(request)) return {};
  return Fail(ErrorCode::kPermissionDenied,
              "Sec-Fetch-Site: a request from another site must have an allowed Origin");
}

bool Guard::Allows(std::string_view origin) const {
  return std::find(origins_.begin(), origins_.end(), origin) != origins_.end();
}

// A site can point its own name at this machine, and so become the same origin. It cannot do that
// with an IP address. The port is not checked, since tunnels and containers change it.
Result<> Guard::CheckHost(const std::string& host) const {
  if (host.empty()) return InvalidArgument("Host: the header is missing");
  const std::string name = WithoutPort(host);
  if (IsIpAddress(name) || std::find(hosts_.begin(), hosts_.end(), name) != hosts_.end()) return {};
  if (tls_ && tls_->Load()->Names(name)) return {};
  return Fail(ErrorCode::kPermissionDenied,
              R"(Host: "{}" is not a name of this server; see its flag --allow-host)", name);
}

}  // namespace curvecast::http
