#pragma once

void saxpy(const float* x, float* y, int n);

/// c = a * b, with `rows` rows and all other sides `sgemm_side`. `rows` is a multiple of 16.
inline constexpr int sgemm_side = 128;
void sgemm(const float* a, const float* b, float* c, int rows);
