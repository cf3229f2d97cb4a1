// The peer: three plain launches a step, which is the lab's starter.
#include "starter.cu"
