// Events, both kinds of queue, profiling, sub-devices and printf.
// RUN: %opencl-cc %s -o %t && env SYCL_NATIVE_CPU_HOST_THREADS=4 %t | FileCheck %s
// CHECK: from the kernel: 5
// CHECK-NEXT: from the host

#include "Inputs/host.h"

static const char SOURCE[] = "kernel void step(global int *p, int digit) { *p = 10 * *p + digit; }\n"
                             "kernel void say(global int *p) { printf(\"from the kernel: %d\\n\", *p = 5); }";
static cl_kernel step;

static cl_event append(cl_command_queue to, int *number, int digit, cl_event after) {
  cl_event event;
  OK(clSetKernelArgSVMPointer(step, 0, number));
  OK(clSetKernelArg(step, 1, sizeof digit, &digit));
  OK(clEnqueueTask(to, step, after != NULL, after ? &after : NULL, &event));
  return event;
}

static cl_int status(cl_event event) { return ASK(cl_int, clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS); }

static void CL_CALLBACK note_status(cl_event event, cl_int reached, void *place) {
  assert(status(event) <= reached);
  *(atomic_int *)place = reached;
}

static void only_an_out_of_order_queue_lets_a_command_overtake(void) {
  cl_command_queue any_order = MADE(clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, &code));
  cl_event gate = MADE(clCreateUserEvent(context, &code));
  int in_order = 0, overtaken = 0;
  append(queue, &in_order, 1, gate);
  cl_event behind = append(queue, &in_order, 2, NULL);
  append(any_order, &overtaken, 1, gate);
  OK(clWaitForEvents(1, (cl_event[]){append(any_order, &overtaken, 2, NULL)}));
  OK(clEnqueueBarrierWithWaitList(any_order, 0, NULL, NULL));
  append(any_order, &overtaken, 3, NULL);
  assert(status(behind) == CL_QUEUED);
  OK(clSetUserEventStatus(gate, CL_COMPLETE));
  OK(clFinish(queue));
  OK(clFinish(any_order));
  assert(in_order == 12 && overtaken == 213 && status(behind) == CL_COMPLETE);
}

static void a_failed_user_event_cancels_what_waits_for_it(void) {
  static atomic_int reported = 1;
  cl_event gate = MADE(clCreateUserEvent(context, &code));
  int number = 0;
  cl_event cancelled = append(queue, &number, 1, gate);
  OK(clSetEventCallback(cancelled, CL_COMPLETE, note_status, &reported));
  OK(clSetUserEventStatus(gate, -77));
  EXPECT(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, clWaitForEvents(1, &cancelled));
  while (reported == 1)
    ;
  assert(number == 0 && status(gate) == -77 && status(cancelled) < 0 && reported < 0);
  OK(clWaitForEvents(1, (cl_event[]){append(queue, &number, 4, NULL)}));
  assert(number == 4);
}

static void a_sub_device_runs_and_profiles_commands(void) {
  cl_device_id halves[2];
  OK(clCreateSubDevices(device, (cl_device_partition_property[]){CL_DEVICE_PARTITION_EQUALLY, 2, 0}, 2, halves, NULL));
  assert(ASK(cl_uint, clGetDeviceInfo, halves[1], CL_DEVICE_MAX_COMPUTE_UNITS) == 2);
  cl_context both = MADE(clCreateContext(NULL, 2, halves, NULL, NULL, &code));
  cl_program program = MADE(clCreateProgramWithSource(both, 1, (const char *[]){SOURCE}, NULL, &code));
  step = kernel_of(build(program, ""), "step");
  int number = 0;
  cl_event event = append(MADE(clCreateCommandQueue(both, halves[1], CL_QUEUE_PROFILING_ENABLE, &code)), &number, 9, NULL);
  OK(clWaitForEvents(1, &event));
  cl_ulong previous = 1;
  for (int name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_COMPLETE; name++) {
    cl_ulong time = ASK(cl_ulong, clGetEventProfilingInfo, event, name);
    assert(time >= previous);
    previous = time;
  }
  assert(number == 9);
}

int main(void) {
  start();
  cl_program program = build(from_source(SOURCE), "");
  step = kernel_of(program, "step");
  only_an_out_of_order_queue_lets_a_command_overtake();
  a_failed_user_event_cancels_what_waits_for_it();
  assert(result_of(program, "say") == 5);
  dprintf(1, "from the host\n");
  a_sub_device_runs_and_profiles_commands();
}
