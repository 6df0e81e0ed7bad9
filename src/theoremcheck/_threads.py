"""The environment in which every BLAS starts with one thread."""

# threadpoolctl cannot reach Apple's Accelerate, which reads the last of these as it loads.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
