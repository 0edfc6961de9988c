// Serves the users' kernels to `samebits run --worker`.
#include "user_kernels.hpp"

int main(int argc, char** argv) { return samebits::worker_main(argc, argv, user_kernels()); }
