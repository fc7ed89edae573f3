#pragma once

// ISOBIT_HD marks a function that is compiled for both host and device.
// ISOBIT_INLINE also forces it inline, which a loop needs in order to vectorise.
#ifdef __CUDACC__
#define ISOBIT_HD __host__ __device__
#define ISOBIT_INLINE __host__ __device__ __forceinline__
#else
#define ISOBIT_HD
#define ISOBIT_INLINE inline __attribute__((always_inline))
#endif
