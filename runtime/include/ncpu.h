/* ncpu's runtime: finds kernels that the `ncpu` pipeline has lowered and runs them on all cores.
 *
 *   ncpu_program *program;
 *   const ncpu_kernel *kernel;
 *   ncpu_argument arguments[] = {ncpu_pointer(data), ncpu_value(&factor, sizeof factor)};
 *   ncpu_range range = {.dimensions = 1, .global_size = {count}};
 *   if (ncpu_program_linked(&program) || ncpu_program_find(program, "scale", &kernel) ||
 *       ncpu_launch(kernel, arguments, 2, &range))
 *     fprintf(stderr, "%s\n", ncpu_error_message());
 *
 * Any thread may call any function at any time. In every array of three, index 0 is x.
 */
#ifndef NCPU_H
#define NCPU_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Errors ---- */

typedef enum ncpu_status {
  NCPU_SUCCESS = 0,
  NCPU_ERROR_INVALID_VALUE = 1,    /* a null pointer, or an index out of range */
  NCPU_ERROR_LIBRARY = 2,          /* the shared library cannot be loaded */
  NCPU_ERROR_KERNEL_NOT_FOUND = 3, /* the program has no kernel of that name */
  NCPU_ERROR_KERNEL_FORMAT = 4,    /* no descriptor, or one from a newer release */
  NCPU_ERROR_CPU_FEATURES = 5,     /* built for instructions that this processor lacks */
  NCPU_ERROR_ARGUMENT_COUNT = 6,
  NCPU_ERROR_ARGUMENT = 7,         /* the wrong kind or size for its parameter */
  NCPU_ERROR_DIMENSIONS = 8,       /* not 1, 2 or 3 */
  NCPU_ERROR_GLOBAL_SIZE = 9,      /* the number of work-items or an id overflows */
  NCPU_ERROR_LOCAL_SIZE = 10,      /* does not divide, is too large, or is not the required one */
  NCPU_ERROR_LOCAL_MEMORY = 11,    /* more than a group may have */
  NCPU_ERROR_OUT_OF_MEMORY = 12,
  NCPU_ERROR_SETTING = 13          /* an environment variable has a bad value */
} ncpu_status;

/* The cause of this thread's latest failure, with its numbers. Valid until its next failure. */
const char *ncpu_error_message(void);

/* ---- Programs: sets of kernels, indexed by name ---- */

typedef struct ncpu_program ncpu_program;

/* `K.SYCLNCPU`, which runs one work-group. */
typedef void (*ncpu_subhandler)(void *const *arguments, void *state);

typedef struct ncpu_image_entry {
  const char *name;
  ncpu_subhandler subhandler;
} ncpu_image_entry;

/* Indexes the entries from `first` up to `end` or a null subhandler, whichever comes first. `end`
 * may be null. The names must outlive the program. */
ncpu_status ncpu_program_from_image(const ncpu_image_entry *first, const ncpu_image_entry *end,
                                    ncpu_program **program);

/* The linker defines these in each executable or shared library that holds a lowered object. */
extern const ncpu_image_entry __start_ncpu_kernels[] __attribute__((weak, visibility("hidden")));
extern const ncpu_image_entry __stop_ncpu_kernels[] __attribute__((weak, visibility("hidden")));

/* Indexes the kernels that are linked into the caller's own executable or shared library. */
static inline ncpu_status ncpu_program_linked(ncpu_program **program) {
  return ncpu_program_from_image(__start_ncpu_kernels, __stop_ncpu_kernels, program);
}

/* Loads a shared library, as `dlopen` finds it, and indexes its kernels. */
ncpu_status ncpu_program_load(const char *path, ncpu_program **program);

/* Frees the index and closes the library that `ncpu_program_load` opened. Null is allowed. */
void ncpu_program_release(ncpu_program *program);

/* The name of the program's kernel number `index`, or null past the last. */
const char *ncpu_program_kernel_name(const ncpu_program *program, size_t index);

/* ---- Kernels ---- */

/* A kernel that this processor can run. It needs no release, and is valid while its code is loaded. */
typedef struct ncpu_kernel ncpu_kernel;

ncpu_status ncpu_program_find(const ncpu_program *program, const char *name, const ncpu_kernel **kernel);
ncpu_status ncpu_kernel_from_subhandler(ncpu_subhandler subhandler, const ncpu_kernel **kernel);

typedef enum ncpu_argument_kind {
  NCPU_ARGUMENT_VALUE = 0,   /* a scalar, vector or struct */
  NCPU_ARGUMENT_POINTER = 1, /* global or constant memory */
  NCPU_ARGUMENT_LOCAL = 2    /* local memory, which the runtime provides */
} ncpu_argument_kind;

size_t ncpu_kernel_parameter_count(const ncpu_kernel *kernel);

/* What parameter `index` takes. A value's size includes its padding: 16 for a `float3`. */
ncpu_status ncpu_kernel_parameter(const ncpu_kernel *kernel, size_t index, ncpu_argument_kind *kind,
                                  size_t *size);

/* The work-items in each of the kernel's full sub-groups. */
uint32_t ncpu_kernel_sub_group_size(const ncpu_kernel *kernel);

/* ---- Launching ---- */

/* Make one with the three functions below. */
typedef struct ncpu_argument {
  ncpu_argument_kind kind;
  const void *address;
  size_t size;
} ncpu_argument;

/* The `size` bytes at `value`, which are read during the launch. */
static inline ncpu_argument ncpu_value(const void *value, size_t size) {
  ncpu_argument argument = {NCPU_ARGUMENT_VALUE, value, size};
  return argument;
}

static inline ncpu_argument ncpu_pointer(const void *pointer) {
  ncpu_argument argument = {NCPU_ARGUMENT_POINTER, pointer, 0};
  return argument;
}

/* `size` bytes for each running group, aligned to 128. */
static inline ncpu_argument ncpu_local(size_t size) {
  ncpu_argument argument = {NCPU_ARGUMENT_LOCAL, NULL, size};
  return argument;
}

/* Only the first `dimensions` elements of each array are read. */
typedef struct ncpu_range {
  uint32_t dimensions;
  uint64_t global_size[3];
  uint64_t local_size[3]; /* all 0: the kernel's required size, or else the runtime's choice */
  uint64_t global_offset[3];
} ncpu_range;

/* Runs the kernel over the range and returns when it is done. After an error nothing has run.
 * An empty range succeeds. */
ncpu_status ncpu_launch(const ncpu_kernel *kernel, const ncpu_argument *arguments, size_t argument_count,
                        const ncpu_range *range);

/* The most threads that one launch runs on, the caller included. 0 if the setting is invalid. */
size_t ncpu_thread_count(void);

#ifdef __cplusplus
}
#endif

#endif
