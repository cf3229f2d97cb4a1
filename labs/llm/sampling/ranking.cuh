// A token and its logit as one integer, such that a lower key means an earlier rank.
#pragma once

using Key = unsigned long long;

constexpr int token_bits = 18;
constexpr int key_bits = 32 + token_bits;
constexpr Key past_all_keys = Key{1} << key_bits;

/// As integers, the bits of negative floats already rise as the value falls, and lie above those of
/// positive ones. This reverses the positive ones too. It is its own inverse.
__device__ inline unsigned falling(unsigned bits) { return bits >> 31 ? bits : bits ^ 0x7fffffff; }

__device__ inline Key key_of(float logit, int token) {
  // Adding 0 turns -0 into 0, which it equals.
  return Key{falling(__float_as_uint(logit + 0.0F))} << token_bits | token;
}

__device__ inline float logit_of(Key key) { return __uint_as_float(falling(key >> token_bits)); }
__device__ inline int token_of(Key key) { return static_cast<int>(key % (1 << token_bits)); }
