// The peer: upload, compute and download in turn, which is the lab's starter. The ratio to it is
// what overlap gains.
#include "starter.cu"
