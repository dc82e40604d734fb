#include "io/image/transfer.h"

#include "base/srgb.h"

#include <math.h>

static double decode(Transfer transfer, double encoded) {
    if (transfer == TRANSFER_SRGB)
        return srgb_to_linear(encoded);
    return transfer == TRANSFER_GAMMA2 ? encoded * encoded : encoded;
}

void transfer_table_init(TransferTable *table, Transfer transfer) {
    for (int level = 0; level < 255; level++) {
        const double step = decode(transfer, (level + 0.5) / 255);
        FloatBits least = {.value = (float)step};
        least.bits += least.value < step;
        table->next_level_from[level] = least.value;
    }
    table->next_level_from[255] = NAN; /* which no value reaches */

    uint8_t level = 0;
    for (uint32_t bucket = FIRST_BUCKET; bucket <= LAST_BUCKET; bucket++) {
        const float least = (FloatBits){.bits = bucket << BUCKET_SHIFT}.value;
        while (least >= table->next_level_from[level])
            level++;
        table->bucket_level[bucket - FIRST_BUCKET] = level;
    }
}
