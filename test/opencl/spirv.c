// Programs from SPIR-V take specialization constants. A damaged module is refused, and the application lives.
// RUN: spirv-as --target-env spv1.2 %S/Inputs/constants.spvasm -o %t.spv
// RUN: %opencl-cc %s -o %t && %t %t.spv

#include "Inputs/host.h"

int main(int count, char **arguments) {
  size_t size;
  unsigned char *module = read_file(arguments[count - 1], &size);
  start();
  cl_program program = MADE(clCreateProgramWithIL(context, module, size, &code));
  assert(result_of(build(program, ""), "k") == 1);
  OK(clSetProgramSpecializationConstant(program, 3, 1, &(char){1}));
  assert(result_of(build(program, ""), "k") == 2);
  OK(clSetProgramSpecializationConstant(program, 7, sizeof(int), &(int){-9}));
  assert(result_of(build(program, ""), "k") == -9);
  cl_kernel kernel = kernel_of(program, "k");
  assert(ASK(size_t, clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_COMPILE_NUM_SUB_GROUPS, 0, NULL) == 1);
  EXPECT(CL_INVALID_SPEC_ID, clSetProgramSpecializationConstant(program, 4, 1, &(char){1}));
  EXPECT(CL_INVALID_VALUE, clSetProgramSpecializationConstant(program, 7, 1, &(char){1}));

  for (size_t length = size / 2; length < size; length++)
    NOT_MADE(CL_INVALID_VALUE, clCreateProgramWithIL(context, module, length, &code));

  // The value of the last store becomes an id that nothing defines, which only the reader notices.
  ((uint32_t *)(module + size))[-3] = 999;
  program = MADE(clCreateProgramWithIL(context, module, size, &code));
  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, "", NULL, NULL));
  assert(strstr(build_log(program), "cannot read the SPIR-V module"));
}
