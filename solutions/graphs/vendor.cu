// The peer: three plain launches a step, which is the lab's starter. Its time depends on the
// host's processor.
#include "starter.cu"
