/* Memory between two pages that fault.
 *
 * A block can touch only one of them. The slack at its other end holds a pattern, which is checked
 * when the block is freed. */
#ifndef GUARDED_H
#define GUARDED_H

#include <stddef.h>

/* Fills all memory and fields whose contents a kernel must not rely on. */
enum { POISON = 0xa5 };

typedef enum { AT_START, AT_END } Placement;

typedef struct {
  char *pages;
  size_t page_bytes;
  char *data;
  size_t size;
  const char *what;
  size_t index;
} Guarded;

/* `size` poisoned bytes. `what` and `index` name the block in messages. */
Guarded guarded_allocate(size_t size, size_t alignment, Placement placement, const char *what, size_t index);
void guarded_make_read_only(const Guarded *block);
void guarded_free(const Guarded *block);

#endif
