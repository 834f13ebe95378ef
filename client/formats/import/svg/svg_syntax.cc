#include "curvecast/client/formats/import/svg/svg_syntax.h"

#include <algorithm>
#include <span>

#include "curvecast/client/formats/text/text.h"
#include "curvecast/core/world/assets/name.h"

namespace curvecast {
namespace {

struct Unit {
  std::string_view name;
  double size;
};

constexpr Unit kDegrees[] = {{"", 1}, {"deg", 1}, {"grad", 0.9}, {"rad", 180 / kPi}, {"turn", 360}};
constexpr Unit kFactors[] = {{"", 1}, {"%", 0.01}};

constexpr bool IsLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Reads an attribute from left to right. The first failure sticks and skips the rest of the text,
// so a caller reads on and asks once, at the end.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text) { SkipSeparators(); }

  [[nodiscard]] size_t position() const { return at_; }
  [[nodiscard]] bool AtEnd() const { return at_ == text_.size(); }
  [[nodiscard]] char Peek() const { return AtEnd() ? '\0' : text_[at_]; }

  bool Take(char c) {
    if (Peek() != c) return false;
    ++at_;
    SkipSeparators();
    return true;
  }

  // Letters and digits, in lower case.
  std::string Word() {
    const size_t start = at_;
    while (IsLetter(Peek()) || IsDigit(Peek())) ++at_;
    std::string word = Lower(text_.substr(start, at_ - start));
    SkipSeparators();
    return word;
  }

  double Number() {
    const double number = BareNumber();
    SkipSeparators();
    return number;
  }

  Vec2 Pair() { return {Number(), Number()}; }

  bool Flag() {
    if (Take('1')) return true;
    if (!Take('0')) Expected("an arc flag, 0 or 1", at_);
    return false;
  }

  double Quantity(std::span<const Unit> units) {
    const double number = BareNumber();
    const size_t start = at_;
    const std::string name = Take('%') ? "%" : Word();
    for (const Unit& unit : units) {
      if (unit.name == name) return number * unit.size;
    }
    Expected("a known unit", start);
    return 0;
  }

  // Sizes relative to the font are refused, since finding the font takes all of CSS.
  double Length(double whole) {
    const Unit units[] = {{"", 1},           {"px", 1},          {"in", 96},
                          {"cm", 96 / 2.54}, {"mm", 96 / 25.4},  {"q", 96 / 101.6},
                          {"pt", 96.0 / 72}, {"pc", 96.0 / 6.0}, {"%", whole / 100}};
    return Quantity(units);
  }

  void Expected(std::string_view what, size_t where) {
    if (status_) {
      const std::string_view found = text_.substr(where, 12);
      status_ = InvalidArgument("character {}: expected {}, got {}", where + 1, what,
                                found.empty() ? "the end" : Quoted(found));
    }
    at_ = text_.size();
  }

  // `value`, if the whole text was read without a failure.
  template <typename T>
  Result<T> Finish(T value) {
    if (!AtEnd()) Expected("nothing more", at_);
    if (!status_) return Forward(status_);
    return value;
  }

 private:
  void SkipSeparators() {
    at_ = std::min(text_.find_first_not_of(" \t\n\r\f,", at_), text_.size());
  }

  void SkipSign() {
    if (Peek() == '+' || Peek() == '-') ++at_;
  }

  bool SkipDigits() {
    const size_t start = at_;
    while (IsDigit(Peek())) ++at_;
    return at_ > start;
  }

  // Greedy, and needs no separator: "1-2" and "0.6.5" are two numbers each.
  double BareNumber() {
    const size_t start = at_;
    SkipSign();
    SkipDigits();
    if (Peek() == '.') ++at_;
    SkipDigits();
    if (const size_t mantissa_end = at_; Peek() == 'e' || Peek() == 'E') {
      ++at_;
      SkipSign();
      if (!SkipDigits()) at_ = mantissa_end;
    }
    const std::optional<double> number = ParseDecimal(text_.substr(start, at_ - start));
    if (!number) Expected("a finite number", start);
    return number.value_or(0);
  }

  std::string_view text_;
  size_t at_ = 0;
  Result<> status_;
};

// Follows path commands, one group of arguments at a time.
class Pen {
 public:
  Pen(Scanner& scanner, double rounding) : scanner_(scanner), rounding_(rounding) {}

  void Follow(char command) {
    const bool relative = command >= 'a';
    const char kind = relative ? static_cast<char>(command - 'a' + 'A') : command;
    const Vec2 base = relative ? here_ : Vec2{};
    if (kind == 'M') {
      outlines_.emplace_back(base + scanner_.Pair()).set_rounding(rounding_);
    } else if (kind == 'Z') {
      outlines_.back().Close();
    } else {
      if (outlines_.back().closed()) outlines_.emplace_back(here_).set_rounding(rounding_);
      Draw(kind, base, outlines_.back());
    }
    here_ = outlines_.back().end();
    last_kind_ = kind;
  }

  std::vector<Outline> TakeOutlines() { return std::move(outlines_); }

 private:
  void Draw(char kind, Vec2 base, Outline& outline) {
    const auto point = [&] { return base + scanner_.Pair(); };
    switch (kind) {
      case 'H':
        return outline.LineTo({base[0] + scanner_.Number(), here_[1]});
      case 'V':
        return outline.LineTo({here_[0], base[1] + scanner_.Number()});
      case 'C':
      case 'S': {
        const Vec2 first = kind == 'C' ? point() : MirroredAfter('C', 'S');
        control_ = point();
        return outline.CubicTo(first, control_, point());
      }
      case 'Q':
      case 'T':
        control_ = kind == 'Q' ? point() : MirroredAfter('Q', 'T');
        return outline.QuadraticTo(control_, point());
      case 'A': {
        const Vec2 radii = scanner_.Pair();
        const double rotation = scanner_.Number();
        const bool large = scanner_.Flag();
        const bool rising = scanner_.Flag();
        return outline.ArcTo(radii, rotation, large, rising, point());
      }
      default:
        return outline.LineTo(point());
    }
  }

  [[nodiscard]] Vec2 MirroredAfter(char plain, char smooth) const {
    return last_kind_ == plain || last_kind_ == smooth ? here_ + (here_ - control_) : here_;
  }

  Scanner& scanner_;
  double rounding_;
  std::vector<Outline> outlines_;
  Vec2 here_{};
  Vec2 control_{};
  char last_kind_ = 0;
};

double TanOfDegrees(double degrees) {
  const Vec2 unit = UnitAtDegrees(degrees);
  return unit[1] / unit[0];
}

Affine Skew(double x_degrees, double y_degrees) {
  return {{1, TanOfDegrees(y_degrees)}, {TanOfDegrees(x_degrees), 1}};
}

// Reads the arguments of the transform `name`, or gives nothing if there is no such transform.
std::optional<Affine> ReadTransform(std::string_view name, Scanner& in, Vec2 viewport) {
  const auto more = [&] { return in.Peek() != ')'; };
  const auto x = [&] { return in.Length(viewport[0]); };
  const auto y = [&] { return in.Length(viewport[1]); };
  const auto angle = [&] { return in.Quantity(kDegrees); };
  const auto factor = [&] { return in.Quantity(kFactors); };
  if (name == "matrix") return Affine{in.Pair(), in.Pair(), in.Pair()};
  if (name == "translate") return Affine::Shift({x(), more() ? y() : 0});
  if (name == "translatex") return Affine::Shift({x(), 0});
  if (name == "translatey") return Affine::Shift({0, y()});
  if (name == "translatez" || name == "translate3d") {
    const Vec2 offset = name == "translate3d" ? Vec2{x(), y()} : Vec2{};
    in.Length(0);
    return Affine::Shift(offset);
  }
  if (name == "scalex") return Affine::Scale({factor(), 1});
  if (name == "scaley") return Affine::Scale({1, factor()});
  if (name == "skewx") return Skew(angle(), 0);
  if (name == "skewy") return Skew(0, angle());
  if (name == "skew") {
    const double first = angle();
    return Skew(first, more() ? angle() : 0);
  }
  if (name == "scale") {
    const double first = factor();
    return Affine::Scale({first, more() ? factor() : first});
  }
  if (name == "rotate" || name == "rotatez") {
    const Affine turn = Affine::Turn(angle());
    return more() ? turn.About(in.Pair()) : turn;
  }
  return std::nullopt;
}

}  // namespace

Result<std::vector<Outline>> ParseSvgPath(std::string_view text) {
  constexpr std::string_view kCommands = "MmZzLlHhVvCcSsQqTtAa";
  Scanner scanner(text == "none" ? "" : text);
  Pen pen(scanner, RoundingStepOf(text));
  if (!scanner.AtEnd() && scanner.Peek() != 'M' && scanner.Peek() != 'm') {
    scanner.Expected("M or m", scanner.position());
  }
  char command = 0;
  while (!scanner.AtEnd()) {
    if (const char next = scanner.Peek(); kCommands.find(next) != std::string_view::npos) {
      command = next;
      scanner.Take(next);
    } else if (IsLetter(next) || command == 'Z' || command == 'z') {
      scanner.Expected("a path command", scanner.position());
      break;
    }
    pen.Follow(command);
    if (command == 'M') command = 'L';
    if (command == 'm') command = 'l';
  }
  return scanner.Finish(pen.TakeOutlines());
}

Result<std::vector<Vec2>> ParseSvgPairs(std::string_view text) {
  Scanner scanner(text);
  std::vector<Vec2> pairs;
  while (!scanner.AtEnd()) pairs.push_back(scanner.Pair());
  return scanner.Finish(std::move(pairs));
}

Result<Affine> ParseSvgTransform(std::string_view text, Vec2 viewport) {
  Scanner scanner(text);
  Affine whole;
  while (!scanner.AtEnd()) {
    const size_t start = scanner.position();
    const std::string name = scanner.Word();
    const std::optional<Affine> next =
        scanner.Take('(') ? ReadTransform(name, scanner, viewport) : std::nullopt;
    if (!next) scanner.Expected("a 2D transform such as translate(...)", start);
    if (!scanner.Take(')')) scanner.Expected("\")\"", scanner.position());
    whole = whole * next.value_or(Affine{});
  }
  return scanner.Finish(whole);
}

Result<double> ParseSvgLength(std::string_view text, double whole) {
  Scanner scanner(text);
  return scanner.Finish(scanner.Length(whole));
}

Result<Vec2> ParseSvgOrigin(std::string_view text, Vec2 viewport) {
  Scanner scanner(text);
  Vec2 origin = viewport / 2;
  for (int axis = 0; axis < 2 && !scanner.AtEnd(); ++axis) {
    const size_t start = scanner.position();
    if (!IsLetter(scanner.Peek())) {
      origin[axis] = scanner.Length(viewport[axis]);
    } else if (const std::string word = scanner.Word(); word == "left" || word == "right") {
      origin[0] = word == "left" ? 0 : viewport[0];
    } else if (word == "top" || word == "bottom") {
      origin[1] = word == "top" ? 0 : viewport[1];
    } else if (word != "center") {
      scanner.Expected("a length, a side or \"center\"", start);
    }
  }
  // A depth, which moves nothing in the plane.
  if (!scanner.AtEnd()) scanner.Length(0);
  return scanner.Finish(origin);
}

double RoundingStepOf(std::string_view text) {
  size_t most_places = 0;
  for (size_t point = text.find('.'); point < text.size(); point = text.find('.', point + 1)) {
    const size_t end = std::min(text.find_first_not_of("0123456789", point + 1), text.size());
    most_places = std::max(most_places, end - point - 1);
  }
  return most_places == 0 ? 0 : Pow(10, -static_cast<double>(most_places));
}

Result<Affine> ParseSvgSingleTransform(std::string_view name, std::string_view text,
                                       Vec2 viewport) {
  Scanner in(text);
  if (name == "rotate") {
    in.Take('z');
    const Affine turn = Affine::Turn(in.Quantity(kDegrees));
    in.Take('z');
    return in.Finish(turn);
  }
  const bool is_shift = name == "translate";
  const auto next = [&](double whole) {
    return is_shift ? in.Length(whole) : in.Quantity(kFactors);
  };
  const double x = next(viewport[0]);
  const double y = !in.AtEnd() ? next(viewport[1]) : is_shift ? 0 : x;
  // A depth, which moves nothing in the plane.
  if (!in.AtEnd()) next(0);
  return in.Finish(is_shift ? Affine::Shift({x, y}) : Affine::Scale({x, y}));
}

}  // namespace curvecast
