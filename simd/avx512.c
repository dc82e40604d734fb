#include <immintrin.h>

#include "vec_avx512.h"

#include "kernels/backend_table.h"

const Backend avx512_backend = VECTOR_BACKEND("avx512", 128);
