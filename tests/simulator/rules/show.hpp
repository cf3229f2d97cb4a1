#pragma once

#include <cstdio>

#define SHOW(call) printf("%-72s %s\n", #call, cudaGetErrorName(call))
