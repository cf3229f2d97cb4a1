// The peer: upload, compute and download in turn, which is the lab's starter.
#include "starter.cu"
