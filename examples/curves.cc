// The curve library alone, with no server: a parabola, measured and cut into equal parts.

#include <curvecast/core/curves/spline.h>

#include <array>
#include <cstdio>

int main() try {
  using curvecast::Vec2;
  // This is y = x², from x = -1 to 1.
  const auto bowl = curvecast::Spline<Vec2>::Create(
      {.kind = curvecast::SplineKind::kQuadratic, .points = {{-1, 1}, {0, -1}, {1, 1}}});
  if (!bowl) {
    std::fprintf(stderr, "%s\n", bowl.error().message.c_str());
    return 1;
  }
  std::printf("length %.8f\n", bowl->length());

  std::array<Vec2, 5> posts{};
  bowl->BakeEven(0, bowl->length(), posts.size(), 0, posts);
  for (const Vec2& post : posts) std::printf("post %.4f %.4f\n", post[0], post[1]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
