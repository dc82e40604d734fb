#include "vec_sse4.h"

#include "kernels/backend_table.h"

const Backend sse4_backend = VECTOR_BACKEND("sse4", 48);
