// The stand-in has NVSHMEM's extensions together with the rest.
#pragma once

#include "nvshmem.h"
