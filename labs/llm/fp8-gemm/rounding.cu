// What does it cost a layer to round its factors to 8 bits? This runs on the host, and adds in
// double, so all the error that it prints is that of the factors.
#include <cuda_bf16.h>
#include <cuda_fp8.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <numeric>
#include <vector>

#include <warpcamp/lab/random.hpp>

using Matrix = std::vector<float>;  // of k columns
constexpr int m = 16;
constexpr int n = 128;
constexpr int k = 512;

struct Format {
  const char* name;
  float (*round)(float);
  float largest = 0;  // to which a scale takes the largest value; 0 for no scales
  bool in_groups = false;
};

// Twelve uniform numbers add up to nearly a normal one.
Matrix normal(int rows, float deviation, warpcamp::harness::Random& random) {
  const auto uniform = random.reals(-deviation / 2, deviation / 2);
  Matrix x(size_t{1} * rows * k);
  for (size_t i = 0; i < 12 * x.size(); ++i) x[i / 12] += static_cast<float>(uniform(i));
  return x;
}

// What x stands for once it is stored. In groups, `rows` x 128 values share a scale.
Matrix stored(Matrix x, const Format& format, int rows) {
  const auto group_of = [&](size_t i) {
    return format.in_groups ? i / k / rows * (k / 128) + i % k / 128 : 0;
  };
  std::vector<float> largest(group_of(x.size() - 1) + 1);
  for (size_t i = 0; i < x.size(); ++i)
    largest[group_of(i)] = std::max(largest[group_of(i)], std::abs(x[i]));
  for (size_t i = 0; i < x.size(); ++i) {
    const float scale = format.largest == 0 ? 1 : largest[group_of(i)] / format.largest;
    x[i] = format.round(x[i] / scale) * scale;
  }
  return x;
}

// The length of the error in a row of the product over that of the row, on average.
double error_of(const Matrix& a, const Matrix& b, const Format& format) {
  const Matrix stored_a = stored(a, format, 1);
  const Matrix stored_b = stored(b, format, 128);
  double total = 0;
  for (size_t row = 0; row < m; ++row) {
    double wrong = 0;
    double whole = 0;
    for (size_t col = 0; col < n; ++col) {
      const auto dot = [&](const Matrix& left, const Matrix& right) {
        return std::inner_product(&left[row * k], &left[row * k] + k, &right[col * k], 0.0);
      };
      const double exact = dot(a, b);
      wrong += std::pow(dot(stored_a, stored_b) - exact, 2);
      whole += exact * exact;
    }
    total += std::sqrt(wrong / whole);
  }
  return total / m;
}

int main() {
  const auto bf16 = [](float x) { return float(__nv_bfloat16(x)); };
  const auto e4m3 = [](float x) { return float(__nv_fp8_e4m3(x)); };
  const Format formats[] = {{"bf16", bf16},
                            {"int8, one scale", std::rint, 127},
                            {"e4m3, no scale", e4m3},
                            {"e4m3, one scale", e4m3, 448},
                            {"e4m3, in groups", e4m3, 448, true}};
  warpcamp::harness::Random random(1);
  Matrix activations = normal(m, 1, random);
  const Matrix weights = normal(n, 0.01F, random);

  std::printf("%-20s%10s%10s%10s%10s\n", "one activation is", "1", "100", "10,000", "1,000,000");
  for (const Format& format : formats) {
    std::printf("%-20s", format.name);
    for (const float outlier : {1.F, 1e2F, 1e4F, 1e6F}) {
      activations[0] = outlier;
      std::printf("%9.1f%%", 100 * error_of(activations, weights, format));
    }
    std::printf("\n");
  }
}
