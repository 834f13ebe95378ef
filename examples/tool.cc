// A content tool: it publishes a square circuit, and has the server measure and bake it.
//
//   curvecast-example-tool [ADDRESS]

#include <curvecast/client/client.h>

#include <cstdio>

namespace {

namespace v1 = curvecast::v1;
using curvecast::Result;

constexpr const char* kName = "example/square";

v1::PublishRequest Square() {
  v1::PublishRequest request;
  v1::Asset& asset = *request.add_puts();
  asset.set_name(kName);
  v1::Spline& spline = *asset.mutable_spline();
  spline.set_kind(v1::Spline::LINEAR);
  spline.set_closed(true);
  for (const auto& [x, y] : {std::pair(0, 0), {100, 0}, {100, 100}, {0, 100}}) {
    v1::SplinePoint& point = *spline.add_points();
    point.add_position(x);
    point.add_position(y);
  }
  return request;
}

Result<> Run(const curvecast::Client& client) {
  if (const auto published = client.Publish(Square()); !published) return Forward(published);

  v1::MeasureRequest measure;
  measure.mutable_target()->set_name(kName);
  const auto measured = client.Measure(measure);
  if (!measured) return Forward(measured);
  std::printf("length %g\n", measured->length());

  v1::BakeRequest bake;
  v1::BakeJob& job = *bake.add_jobs();
  job.mutable_target()->set_name(kName);
  job.set_spacing(150);
  return client.Bake(bake, [](const v1::BakeResponse& piece) -> Result<> {
    const auto& value = piece.samples().value();
    for (int i = 0; i < value.size(); i += 2) std::printf("post %g %g\n", value[i], value[i + 1]);
    return {};
  });
}

}  // namespace

int main(int argc, char** argv) try {
  curvecast::ClientOptions options;
  if (argc > 1) options.address = argv[1];
  const Result<> done = Run(curvecast::Client(options));
  if (!done) std::fprintf(stderr, "%s\n", done.error().message.c_str());
  return done ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
