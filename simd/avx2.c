#include "vec_avx2.h"

#include "kernels/backend_table.h"

const Backend avx2_backend = VECTOR_BACKEND("avx2", 96);
