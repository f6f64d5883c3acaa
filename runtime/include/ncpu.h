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
 * `ncpu_launch` returns when the kernel is done. A queue runs kernels and copies while the program goes on.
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
  NCPU_ERROR_SETTING = 13,         /* an environment variable has a bad value */
  NCPU_ERROR_CANCELLED = 14,       /* a user event or a call, which the command waited for or was, failed */
  NCPU_ERROR_FORKED = 15           /* the command had not finished when this process was forked */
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

/* Frees the index. A library that `ncpu_program_load` opened is closed once the commands that run its kernels
 * have finished. For any other program this waits for them, so release it before its code is unloaded. Null is
 * allowed. */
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

/* The `size` bytes at `value`, which are read during `ncpu_launch` or `ncpu_submit_launch`. */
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

/* ---- Images and samplers ----
 *
 * A kernel takes both by value: `ncpu_value(&image, sizeof image)`. */

/* BGRA, ARGB and ABGR need channels of 8 bits. INTENSITY and LUMINANCE take no integers, and DEPTH only UNORM16 or
 * FLOAT. */
typedef enum ncpu_channel_order {
  NCPU_ORDER_R = 0, NCPU_ORDER_A = 1, NCPU_ORDER_RG = 2, NCPU_ORDER_RA = 3, NCPU_ORDER_RGBA = 5,
  NCPU_ORDER_BGRA = 6, NCPU_ORDER_ARGB = 7, NCPU_ORDER_INTENSITY = 8, NCPU_ORDER_LUMINANCE = 9,
  NCPU_ORDER_DEPTH = 13, NCPU_ORDER_ABGR = 19
} ncpu_channel_order;

typedef enum ncpu_channel_type {
  NCPU_CHANNEL_SNORM8 = 0, NCPU_CHANNEL_SNORM16 = 1, NCPU_CHANNEL_UNORM8 = 2, NCPU_CHANNEL_UNORM16 = 3,
  NCPU_CHANNEL_INT8 = 7, NCPU_CHANNEL_INT16 = 8, NCPU_CHANNEL_INT32 = 9,
  NCPU_CHANNEL_UINT8 = 10, NCPU_CHANNEL_UINT16 = 11, NCPU_CHANNEL_UINT32 = 12,
  NCPU_CHANNEL_HALF = 13, NCPU_CHANNEL_FLOAT = 14
} ncpu_channel_type;

/* It owns nothing, and needs no release. */
typedef struct ncpu_image {
  void *pixels;
  uint64_t row_pitch, slice_pitch;
  uint32_t size[3];
  uint32_t order, type, version;
  uint64_t format; /* follows from the order and the type */
} ncpu_image;

/* Describes an image in the caller's memory. `size` counts pixels, and is 1 along an axis that the image lacks. The
 * layers of an array are its last axis, so those of a 1-D array are rows. A pitch of 0 means no gaps. */
ncpu_status ncpu_image_describe(void *pixels, ncpu_channel_order order, ncpu_channel_type type,
                                const size_t size[3], size_t row_pitch, size_t slice_pitch, ncpu_image *image);

/* An addressing mode, a filter and perhaps NCPU_SAMPLER_NORMALIZED, joined with `|`. */
typedef uint32_t ncpu_sampler;

enum {
  NCPU_SAMPLER_NORMALIZED = 1, /* coordinates run from 0 to 1 */
  NCPU_SAMPLER_CLAMP_TO_EDGE = 2, NCPU_SAMPLER_CLAMP_TO_BORDER = 4, NCPU_SAMPLER_REPEAT = 6, NCPU_SAMPLER_MIRROR = 8,
  NCPU_SAMPLER_NEAREST = 0x10, NCPU_SAMPLER_LINEAR = 0x20
};

/* ---- Devices ---- */

/* Some of the threads. Wherever a device is taken, null stands for all of them. */
typedef struct ncpu_device ncpu_device;

/* Makes `count` sub-devices with these numbers of threads, which share none. */
ncpu_status ncpu_device_split(const ncpu_device *device, const size_t *threads, size_t count,
                              ncpu_device **parts);

/* Makes a sub-device for each NUMA node, up to `capacity` of them. `count` gets the number of nodes. */
ncpu_status ncpu_device_split_by_node(const ncpu_device *device, size_t capacity, ncpu_device **parts,
                                      size_t *count);

size_t ncpu_device_thread_count(const ncpu_device *device);

/* Its queues and sub-devices stay usable. */
void ncpu_device_release(ncpu_device *device);

/* ---- Memory ---- */

/* Commands can use any memory. This is aligned to at least 128 bytes, and a large block gets huge pages.
 * `alignment` is a power of two, or 0. */
ncpu_status ncpu_allocate(size_t size, size_t alignment, void **address);

/* First waits for the commands whose arguments point into the block. Any other may reach the block through a
 * pointer in other memory, so the memory stays until those have finished too. Null is allowed. */
ncpu_status ncpu_free(void *address);

/* ---- Queues ---- */

typedef struct ncpu_queue ncpu_queue;
typedef struct ncpu_event ncpu_event;

enum {
  NCPU_QUEUE_OUT_OF_ORDER = 1, /* a command waits only for the events that it is given, and for barriers */
  NCPU_QUEUE_PROFILING = 2     /* events have times */
};

ncpu_status ncpu_queue_create(const ncpu_device *device, uint32_t flags, ncpu_queue **queue);

/* Its commands go on. Null is allowed. */
void ncpu_queue_release(ncpu_queue *queue);

/* Waits for all its commands. It gives the first of their failures that no wait has given yet. */
ncpu_status ncpu_queue_finish(ncpu_queue *queue);

/* Whether all its commands have finished. */
int ncpu_queue_is_empty(ncpu_queue *queue);

/* ---- Commands ----
 *
 * Each of these checks a command and has it run in its turn. After an error nothing has been submitted. Values
 * and patterns are copied at once; all other memory must stay valid until the command has finished.
 *
 * A command fails without running if an event that it waits for has failed, or if the command before it in
 * order has failed and no wait has given that failure yet. */

/* A null order waits for no event and wants none. */
typedef struct ncpu_order {
  ncpu_event *const *after; /* the events to wait for, of any queue */
  size_t after_count;
  ncpu_event **event; /* if not null, gets the command's event, which must be released */
} ncpu_order;

ncpu_status ncpu_submit_launch(ncpu_queue *queue, const ncpu_kernel *kernel, const ncpu_argument *arguments,
                               size_t argument_count, const ncpu_range *range, const ncpu_order *order);

/* The two may overlap. */
ncpu_status ncpu_submit_copy(ncpu_queue *queue, void *target, const void *source, size_t size,
                             const ncpu_order *order);

/* A box's first byte, and the bytes from each row and slice to the next. A pitch of 0 means no gaps. */
typedef struct ncpu_rectangle {
  void *address;
  size_t row_pitch, slice_pitch;
} ncpu_rectangle;

/* `size` counts bytes, rows and slices. The two boxes share no byte. */
ncpu_status ncpu_submit_copy_rectangle(ncpu_queue *queue, ncpu_rectangle target, ncpu_rectangle source,
                                       const size_t size[3], const ncpu_order *order);

/* `size` is a multiple of `pattern_size`. */
ncpu_status ncpu_submit_fill(ncpu_queue *queue, void *target, size_t size, const void *pattern,
                             size_t pattern_size, const ncpu_order *order);

/* Calls a function on some thread. The command fails unless it returns 0. */
ncpu_status ncpu_submit_call(ncpu_queue *queue, int (*function)(void *data), void *data,
                             const ncpu_order *order);

/* Does nothing. If it is given no events, it waits for all earlier commands of its queue. */
ncpu_status ncpu_submit_marker(ncpu_queue *queue, const ncpu_order *order);

/* A marker that all later commands of its queue wait for. */
ncpu_status ncpu_submit_barrier(ncpu_queue *queue, const ncpu_order *order);

/* ---- Events ---- */

typedef enum ncpu_stage {
  NCPU_STAGE_QUEUED = 0, /* it waits for other commands */
  NCPU_STAGE_READY = 1,  /* it waits for a thread, or is a user event */
  NCPU_STAGE_RUNNING = 2,
  NCPU_STAGE_FINISHED = 3 /* it has completed or failed, as `ncpu_event_wait` tells */
} ncpu_stage;

ncpu_stage ncpu_event_stage(const ncpu_event *event);

/* Waits until the command has finished, and takes part in it meanwhile. It gives the command's failure. */
ncpu_status ncpu_event_wait(const ncpu_event *event);

/* Nanoseconds on the clock of `ncpu_now`, which is `CLOCK_MONOTONIC`. */
typedef struct ncpu_times {
  uint64_t submitted, ready, started, ended;
} ncpu_times;

uint64_t ncpu_now(void);

/* The command must have finished, on a queue that profiles. */
ncpu_status ncpu_event_times(const ncpu_event *event, ncpu_times *times);

/* The event that it gets is valid during the call. It may submit commands, but should not wait for others. */
typedef void (*ncpu_callback)(const ncpu_event *event, void *data);

/* Calls back once the command has reached or passed a stage: now, or later on any thread. */
ncpu_status ncpu_event_on(const ncpu_event *event, ncpu_stage stage, ncpu_callback callback, void *data);

/* The command and its callbacks go on. Null is allowed. */
void ncpu_event_release(ncpu_event *event);

/* The right to finish an event that no command stands behind. */
typedef struct ncpu_user_event ncpu_user_event;

ncpu_status ncpu_user_event_create(ncpu_user_event **user, ncpu_event **event);

/* Completes the event if `code` is 0, and otherwise fails it. It frees `user`. */
void ncpu_user_event_finish(ncpu_user_event *user, int code);

#ifdef __cplusplus
}
#endif

#endif
