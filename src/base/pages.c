#include "base/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

static size_t page_size(void) { return (size_t)sysconf(_SC_PAGESIZE); }

bool pages_reserve(Pages *pages, size_t size) {
    if (size <= pages->size)
        return true;
    if (size > SIZE_MAX / 2)
        return false;
    if (size < pages->size + pages->size / 4)
        size = pages->size + pages->size / 4;
    const size_t unit = size >= HUGE_PAGE ? HUGE_PAGE : page_size();
    size = (size + unit - 1) / unit * unit;

    void *data = pages->data
                     ? mremap(pages->data, pages->size, size, MREMAP_MAYMOVE)
                     : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (data == MAP_FAILED)
        return false;
    if (size >= HUGE_PAGE)
        (void)madvise(data, size, MADV_HUGEPAGE);
    *pages = (Pages){data, size};
    return true;
}

void pages_discard(Pages *pages, size_t size) {
    if (size > pages->size)
        size = pages->size;
    size -= size % page_size();
    if (size > 0)
        (void)madvise(pages->data, size, MADV_DONTNEED);
}

void pages_free(Pages *pages) {
    if (pages->data)
        (void)munmap(pages->data, pages->size);
    *pages = (Pages){0};
}
