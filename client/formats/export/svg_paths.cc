#include "curvecast/client/formats/export/svg_paths.h"

#include <algorithm>

#include "curvecast/client/formats/export/chart.h"

namespace curvecast {
namespace {

std::string PathDataOf(const CubicChain& chain) {
  const auto pair = [](const Vec3& point) {
    return fmt::format("{},{}", point[0] + 0.0, point[1] + 0.0);
  };
  std::string data = "M" + pair(chain.links[0].curve.p0);
  for (const CubicChain::Link& link : chain.links) {
    const CubicBezier<Vec3>& curve = link.curve;
    if (!link.is_line) {
      data += fmt::format(" C{} {} {}", pair(curve.p1), pair(curve.p2), pair(curve.p3));
    } else if (!chain.closed || &link != &chain.links.back()) {
      data += " L" + pair(curve.p3);
    }
  }
  return chain.closed ? data + " Z" : data;
}

}  // namespace

std::string WriteSvgPaths(std::span<const SvgPath> paths) {
  Vec2 low = {HUGE_VAL, HUGE_VAL};
  Vec2 high = low * -1;
  std::string elements;
  for (const SvgPath& path : paths) {
    elements +=
        fmt::format("  <path id=\"{}\" d=\"{}\"/>\n", XmlText(path.id), PathDataOf(path.chain));
    for (const CubicChain::Link& link : path.chain.links) {
      for (int i = 0; i <= 16; ++i) {
        const Vec3 point = link.curve.At(i / 16.0);
        low = {std::min(low[0], point[0]), std::min(low[1], point[1])};
        high = {std::max(high[0], point[0]), std::max(high[1], point[1])};
      }
    }
  }
  const double longer = std::max(high[0] - low[0], high[1] - low[1]);
  const double margin = longer > 0 ? longer / 20 : 1;
  return fmt::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"{:.9g} {:.9g} {:.9g} {:.9g}\" "
      "fill=\"none\" stroke=\"black\" stroke-width=\"{:.3g}\">\n{}</svg>\n",
      low[0] - margin, low[1] - margin, high[0] - low[0] + 2 * margin,
      high[1] - low[1] + 2 * margin, margin / 20, elements);
}

}  // namespace curvecast
