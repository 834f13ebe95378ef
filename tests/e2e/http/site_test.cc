// Files, the rules of HTTP, and who may ask.

#include <gmock/gmock.h>

#include "curvecast/tests/e2e/http/http_server.h"

namespace curvecast {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(HttpSite, ServesTheBuiltInViewerWithItsSafeguards) {
  const HttpServer server;
  HttpClient client(server.port());
  auto page = client.Ask(RequestText("GET /?asset=a"));
  EXPECT_EQ(page.headers["Content-Type"], "text/html; charset=utf-8");
  EXPECT_THAT(page.body, EndsWith("</html>\n"));
  EXPECT_EQ(page.headers["X-Content-Type-Options"], "nosniff");
  EXPECT_EQ(page.headers["Cache-Control"], "no-cache");
  EXPECT_THAT(page.headers["Content-Security-Policy"],
              AllOf(HasSubstr("default-src 'self'"), HasSubstr("frame-ancestors 'none'")));

  client.Send(RequestText("HEAD /") + RequestText("HEAD /v1/Watch"));
  EXPECT_EQ(client.ReadHead().headers["Content-Length"], std::to_string(page.body.size()));
  EXPECT_EQ(client.ReadHead().headers["Content-Type"], "text/event-stream");
  const std::string has_page = "If-None-Match: " + page.headers["ETag"] + "\r\n";
  EXPECT_EQ(client.Ask(RequestText("GET /", has_page)).status, 304);
  EXPECT_EQ(client.Ask(RequestText("GET /views/view.js", has_page)).headers["Content-Type"],
            "text/javascript; charset=utf-8");
}

TEST(HttpSite, ServesThePackageThatThePageImportsAlsoBesideAWebRoot) {
  const ScratchFolder folder;
  folder.Write("web/index.html", "x");
  const HttpServer server({"--web-root", folder.path() / "web"});
  auto module = server.Ask(RequestText("GET /package/generated/curvecast-tools.wasm"));
  EXPECT_EQ(module.headers["Content-Type"], "application/wasm");
  EXPECT_EQ(module.body.substr(0, 4), std::string("\0asm", 4));
  EXPECT_THAT(module.headers["Content-Security-Policy"],
              HasSubstr("script-src 'self' 'wasm-unsafe-eval';"));
  EXPECT_EQ(server.Ask(RequestText("GET /package/generated/schema.js")).status, 200);
  EXPECT_EQ(server.Ask(RequestText("GET /package/entries/node.js")).status, 404);
}

TEST(HttpSite, AWebRootIsReadAfreshAndNothingElseIs) {
  const ScratchFolder folder;
  for (const char* name : {"outside.js", "web/.hidden.js", "web/notes.txt", "web/a.js/b.js"})
    folder.Write(name, "x");
  const HttpServer server({"--web-root", folder.path() / "web"});
  for (const char* text : {"one", "two"}) {
    folder.Write("web/index.html", text);
    EXPECT_EQ(server.Ask(RequestText("GET /")).body, text);
  }
  const std::string outside = folder.path() / "outside.js";
  for (const std::string& path :
       std::vector<std::string>{"/../outside.js", "/%2e%2e/outside.js", "/a.js/../../outside.js",
                                "/" + outside, "/.hidden.js", "/notes.txt", "/a.js", "/dom.js"}) {
    EXPECT_EQ(server.Ask(RequestText("GET " + path)).status, 404) << path;
  }
}

TEST(HttpSite, RefusesWhatItCannotTakeBeforeReadingTheBody) {
  const HttpServer server;
  const auto post = [](const std::string& headers) {
    return RequestText("POST /v1/List", headers);
  };
  const std::string json = "Content-Type: application/json\r\n";
  const std::string chunked = json + "Transfer-Encoding: chunked\r\n";
  std::string many_headers;
  for (int i = 0; i < 10'000; ++i) many_headers += "A: b\r\n";
  const struct {
    const char* promise;
    std::string request;
    int status;
  } cases[] = {
      {"a type may have parameters", post("Content-Type: Application/JSON ; charset=utf-8\r\n"),
       200},
      {"a body may come in chunks", post(chunked) + "1\r\n{\r\n1\r\n}\r\n0\r\n\r\n", 200},
      {"no type", post("Content-Length: 2\r\n"), 415},
      {"a form's type", post("Content-Type: text/plain; application/json\r\n"), 415},
      {"two types", post("Content-Type: application/json;a=b, text/plain\r\n"), 415},
      {"a large body", post(json + "Content-Length: 16777217\r\n"), 413},
      {"a large body, sent anyway", PostText("List", std::string(17 << 20, ' ')), 413},
      {"a large chunk", post(chunked) + "1000001\r\n", 413},
      {"a chunk's line with no end", post(chunked) + "1;" + std::string(70'000, 'a'), 431},
      {"a long header with no end", "GET / HTTP/1.1\r\nA: " + std::string(70'000, 'a'), 431},
      {"many headers", post(many_headers), 431},
      {"an unknown coding", post(json + "Transfer-Encoding: gzip\r\n"), 400},
      {"two lengths", post(json + "Content-Length: 2\r\nContent-Length: 3\r\n"), 400},
      {"not HTTP/1", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n", 400},
      {"no host", "GET / HTTP/1.1\r\n\r\n", 400},
      {"a call is not a GET", RequestText("GET /v1/Publish"), 405},
      {"a file is not written", RequestText("PUT /dom.js"), 405},
      {"no such file", RequestText("GET /\xff.js"), 404},
  };
  for (const auto& c : cases) EXPECT_EQ(server.Ask(c.request).status, c.status) << c.promise;
  EXPECT_EQ(server.Ask(RequestText("GET /v1/List")).headers["Allow"], "POST");
}

TEST(HttpSite, KeepsRequestsApartOnOneConnection) {
  const HttpServer server;
  server.PutLine("a", 8);
  HttpClient client(server.port());
  const std::string asking = PostText("List", "{}", "Expect: 100-continue\r\n");
  EXPECT_EQ(client.Ask(asking.substr(0, asking.size() - 2)).status, 100);
  EXPECT_EQ(client.Ask("{}" + PostText("Get", R"({"names": ["b"]})")).status, 200);
  EXPECT_EQ(client.Read().status, 404);
  // The body of a refused request is never taken for a request.
  EXPECT_EQ(client.Ask(PostText("Nothing", PostText("List", "{}"))).headers["Connection"], "close");
  EXPECT_EQ(client.ReadToEnd(), "");

  HttpClient old(server.port());
  std::string bake = PostText("Bake", R"({"jobs": [{"target": {"name": "a"}, "count": 2}]})");
  old.Send(bake.replace(bake.find("1.1"), 3, "1.0"));
  EXPECT_THAT(old.ReadToEnd(),
              AllOf(HasSubstr("\r\n\r\n{"), EndsWith("}\n"), Not(HasSubstr("chunked"))));
}

TEST(HttpSite, ChecksHostAndOriginEverywhere) {
  const HttpServer server({"--allow-origin=http://localhost:5173/",
                           "--allow-origin=https://Game.test:443", "--allow-host=Devbox.test"});
  const struct {
    std::string headers;
    bool allowed;
  } cases[] = {
      {"Host: LOCALHOST", true},
      {"Host: 127.0.0.1:8000", true},
      {"Host: [::1]", true},
      {"Host: devbox.test:7\r\nOrigin: http://devbox.test:7", true},
      {"Host: other.test:7\r\nOrigin: http://other.test:7", false},
      {"Host: localhost.other.test", false},
      {"Host: 127.0.0.1.other.test", false},
      {"Host: localhost\r\nHost: other.test", false},
      {"Origin: http://localhost:7\r\nSec-Fetch-Site: same-origin", true},
      {"Origin: http://localhost:5173\r\nSec-Fetch-Site: same-site", true},
      {"Origin: https://game.test\r\nSec-Fetch-Site: cross-site", true},
      {"Origin: http://localhost:8", false},
      {"Origin: http://game.test", false},
      {"Origin: https://game.test.other.test", false},
      {"Origin: null", false},
      {"Sec-Fetch-Site: none", true},
      {"Sec-Fetch-Site: same-site", false},
      {"Sec-Fetch-Site: cross-site", false},
  };
  for (const auto& c : cases) {
    const std::string headers = c.headers + "\r\n";
    for (const std::string& request :
         {RequestText("GET /dom.js", headers), RequestText("GET /v1/Watch", headers),
          PostText("List", "{}", headers)}) {
      HttpClient client(server.port());
      client.Send(request);
      EXPECT_EQ(client.ReadHead().status, c.allowed ? 200 : 403) << request;
    }
  }
  const std::string link = "Sec-Fetch-Site: cross-site\r\nSec-Fetch-Mode: navigate\r\n";
  EXPECT_EQ(server.Ask(RequestText("GET /", link)).status, 200);
  EXPECT_EQ(server.Ask(RequestText("GET /v1/Watch", link)).status, 403);
}

TEST(HttpSite, OnlyAnAllowedOriginGetsCors) {
  const HttpServer server({"--allow-origin=http://localhost:5173"});
  const std::string allowed = "Origin: http://localhost:5173\r\n";
  auto preflight = server.Ask(RequestText("OPTIONS /v1/Publish", allowed));
  EXPECT_EQ(preflight.status, 204);
  EXPECT_EQ(preflight.headers["Access-Control-Allow-Origin"], "http://localhost:5173");
  EXPECT_EQ(preflight.headers["Access-Control-Allow-Methods"], "POST");
  EXPECT_THAT(preflight.headers["Access-Control-Allow-Headers"], HasSubstr("Content-Type"));
  EXPECT_EQ(server.Ask(PostText("Get", "?", allowed)).headers["Access-Control-Allow-Origin"],
            "http://localhost:5173");
  const auto other =
      server.Ask(RequestText("OPTIONS /v1/Publish", "Origin: http://localhost:1\r\n"));
  EXPECT_EQ(other.status, 403);
  EXPECT_FALSE(other.headers.contains("Access-Control-Allow-Origin"));
  EXPECT_THAT(other.body, HasSubstr("--allow-origin"));
}

TEST(HttpSite, ABadFlagOrABusyPortStopsTheStart) {
  const HttpServer first;
  const ScratchFolder store;
  const std::string any = "--http=127.0.0.1:0";
  const struct {
    std::vector<std::string> flags;
    const char* says;
  } cases[] = {
      {{fmt::format("--http=127.0.0.1:{}", first.port())},
       "the port is in use; choose another address with --http"},
      {{"--http=7421"}, "--http: must be HOST:PORT"},
      {{any, "--allow-origin=*"}, "--allow-origin: must be"},
      {{any, "--allow-origin=null"}, "--allow-origin: must be"},
      {{any, "--allow-origin=http://game.test/play"}, "--allow-origin: must be"},
      {{any, "--allow-host=devbox.test:80"}, "--allow-host: must be"},
      {{any, "--web-root", store.path() / "none"}, "is not a folder"},
  };
  for (const auto& c : cases) {
    std::vector<std::string> command = {ProgramPath("curvecast-server"), "--listen=127.0.0.1:0",
                                        "--store", store.path()};
    command.insert(command.end(), c.flags.begin(), c.flags.end());
    const Finished done = RunProgram(command);
    EXPECT_EQ(done.status, 1);
    EXPECT_THAT(done.err, HasSubstr(c.says));
  }
}

}  // namespace
}  // namespace curvecast
