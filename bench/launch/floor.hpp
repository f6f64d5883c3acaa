// Measures the SYCL library alone. The program takes the place of the Unified Runtime functions that a
// launch calls. They pass each call on, or, while `at_floor` is set, return at once.
#pragma once

#include <cstring>
#include <dlfcn.h>
#include <ur_api.h>

inline bool at_floor;
inline const auto floor_event = reinterpret_cast<ur_event_handle_t>(&at_floor);

#define PASS_ON_UNLESS(skip, function, ...)                                                          \
  static auto next = reinterpret_cast<decltype(&function)>(dlsym(RTLD_NEXT, #function));             \
  return (skip) ? UR_RESULT_SUCCESS : next(__VA_ARGS__)

ur_result_t urKernelSetArgValue(ur_kernel_handle_t kernel, uint32_t index, size_t size,
                                const ur_kernel_arg_value_properties_t *properties, const void *value) {
  PASS_ON_UNLESS(at_floor, urKernelSetArgValue, kernel, index, size, properties, value);
}

ur_result_t urKernelSetArgPointer(ur_kernel_handle_t kernel, uint32_t index,
                                  const ur_kernel_arg_pointer_properties_t *properties, const void *value) {
  PASS_ON_UNLESS(at_floor, urKernelSetArgPointer, kernel, index, properties, value);
}

// Each launch asks for the required local size. All 0 means none.
ur_result_t urKernelGetGroupInfo(ur_kernel_handle_t kernel, ur_device_handle_t device, ur_kernel_group_info_t name,
                                 size_t capacity, void *value, size_t *size) {
  if (at_floor)
    std::memset(value, 0, capacity);
  PASS_ON_UNLESS(at_floor, urKernelGetGroupInfo, kernel, device, name, capacity, value, size);
}

ur_result_t urEnqueueKernelLaunch(ur_queue_handle_t queue, ur_kernel_handle_t kernel, uint32_t dimensions,
                                  const size_t *offset, const size_t *global, const size_t *local,
                                  uint32_t property_count, const ur_kernel_launch_property_t *properties,
                                  uint32_t wait_count, const ur_event_handle_t *waits, ur_event_handle_t *event) {
  if (at_floor && event)
    *event = floor_event;
  PASS_ON_UNLESS(at_floor, urEnqueueKernelLaunch, queue, kernel, dimensions, offset, global, local,
                 property_count, properties, wait_count, waits, event);
}

ur_result_t urQueueFinish(ur_queue_handle_t queue) { PASS_ON_UNLESS(at_floor, urQueueFinish, queue); }

ur_result_t urEventWait(uint32_t count, const ur_event_handle_t *events) {
  PASS_ON_UNLESS(at_floor, urEventWait, count, events);
}

ur_result_t urEventRelease(ur_event_handle_t event) { PASS_ON_UNLESS(event == floor_event, urEventRelease, event); }
