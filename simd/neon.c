#include "vec_neon.h"

#include "kernels/backend_table.h"

const Backend neon_backend = VECTOR_BACKEND("neon", 48);
