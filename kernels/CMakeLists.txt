# The built-in kernels, and the worker program that holds them.
samebits_add_folders(dot primes bool_power hamming probes)
