#pragma once

// A kernel with one way of reaching memory.
struct Pattern {
  const char* name;
  void (*kernel)(const char* in, char* out);
};

extern const Pattern patterns[];  // Ended by a null kernel.

// Runs it once and waits. Returns false on any CUDA error.
bool run(const Pattern& pattern);
