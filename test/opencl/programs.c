// Programs from source: options, headers, linking, binaries, logs, and what a kernel says of itself.
// RUN: rm -rf %t && mkdir -p "%t/my café" %t/own/include && cd %t && %opencl-cc %s -o program
// RUN: env NCPU_CACHE_SIZE= NCPU_CACHE_DIR=%t/cache CCC_OVERRIDE_OPTIONS=+-DEXTRA=9 ./program
// RUN: not test -e injected

#include "Inputs/host.h"

static void write_file(const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  assert(file && fputs(text, file) >= 0 && !fclose(file));
}

static void write_header(const char *text) { write_file("my café/value.h", text); }

static void options_reach_the_compiler_and_no_shell(void) {
  const char *source = "#include \"value.h\"\nkernel void k(global int *p) { *p = VALUE + EXTRA; }";
  const char *options = "-I \"my café\" -D 'EXTRA=1 + 1' -DUNUSED=\"$(touch injected)\"\r\n";
  write_header("#define VALUE 10");
  assert(result_of(build(from_source(source), options), "k") == 12);
  write_header("#define VALUE 20");
  assert(result_of(build(from_source(source), options), "k") == 22);
  source = "#include <value.h>\ninline int same(int x) { return x; }\nextern inline int too(int x) { return x; }\n"
           "kernel void k(global int *p) { *p = too(same(VALUE)); }";
  assert(result_of(build(from_source(source), "-cl-opt-disable -I \"my café\""), "k") == 20);
  write_header("#define VALUE 30");
  assert(result_of(build(from_source(source), "-cl-opt-disable -I \"my café\""), "k") == 30);
  source = "#include \"opencl-c.h\"\nkernel void k(global int *p) { *p = VALUE; }";
  for (int value = 1; value <= 2; value++) {
    write_file("own/include/opencl-c.h", value == 1 ? "#define VALUE 1" : "#define VALUE 2");
    assert(result_of(build(from_source(source), "-I own/include"), "k") == value);
  }
  assert(result_of(build(from_source("\xef\xbb\xbfkernel void k(global int *p) {\r\n*p = 3;\r\n}"), "-cl-opt-disable -g"), "k") == 3);
}

static cl_program compiled(const char *source) {
  cl_program program = from_source(source), header = from_source("int twice(int);");
  OK(clCompileProgram(program, 0, NULL, "", 1, &header, (const char *[]){"my café/value.h"}, NULL, NULL));
  return program;
}

static cl_program through_binary(cl_program program) {
  size_t size = ASK(size_t, clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES);
  const unsigned char *bytes = malloc(size);
  OK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL));
  NOT_MADE(CL_INVALID_BINARY, clCreateProgramWithBinary(context, 1, &device, &(size_t){size - 1}, &bytes, NULL, &code));
  return MADE(clCreateProgramWithBinary(context, 1, &device, &size, &bytes, NULL, &code));
}

static void objects_libraries_and_executables_survive_as_binaries(void) {
  // The header that is passed in hides the file of that name.
  cl_program user = compiled("#include \"my café/value.h\"\nkernel void k(global int *p) { *p = twice(21); }");
  cl_program helper = compiled("int twice(int x) { return 2 * x; }");
  cl_program library = MADE(clLinkProgram(context, 0, NULL, "-create-library", 1, &helper, NULL, NULL, &code));
  cl_program inputs[] = {through_binary(user), through_binary(library)};
  cl_program whole = MADE(clLinkProgram(context, 0, NULL, "", 2, inputs, NULL, NULL, &code));
  assert(result_of(whole, "k") == 42 && result_of(build(through_binary(whole), ""), "k") == 42);

  cl_program partial = clLinkProgram(context, 0, NULL, "", 1, &user, NULL, NULL, &code);
  EXPECT(CL_LINK_PROGRAM_FAILURE, code);
  assert(strstr(build_log(partial), "twice"));
}

static void fails_with(cl_int expected, const char *source, const char *options, const char *cause) {
  cl_program program = from_source(source);
  EXPECT(expected, clBuildProgram(program, 0, NULL, options, NULL, NULL));
  if (!strstr(build_log(program), cause))
    exit((fprintf(stderr, "'%s' is not in: %s\n", cause, build_log(program)), 1));
  NOT_MADE(CL_INVALID_PROGRAM_EXECUTABLE, clCreateKernel(program, "k", &code));
}

static void the_log_gives_the_cause(void) {
  fails_with(CL_BUILD_PROGRAM_FAILURE, "\nkernel void k() { oops; }", "", ":2:19: error: use of undeclared identifier 'oops'");
  fails_with(CL_BUILD_PROGRAM_FAILURE, "void f(int n) { if (n) f(n - 1); barrier(1); } kernel void k(int n) { f(n); }", "", "recurs");
  fails_with(CL_BUILD_PROGRAM_FAILURE, "kernel void k(read_only image2d_t i, global int *p) { *p = get_image_num_mip_levels(i); }", "", "get_image_num_mip_levels");
  fails_with(CL_INVALID_BUILD_OPTIONS, "kernel void k() {}", "-fplugin=x.so", "unknown option '-fplugin=x.so'");
  assert(strstr(build_log(build(from_source("#warning take care\nkernel void k() {}"), "")), "take care"));
}

static void kernels_share_the_variables_of_their_own_program_only(void) {
  const char *source = "global int count = 5;\n"
                       "kernel void up(global int *p) { *p = ++count; }\n"
                       "kernel void down(global int *p) { *p = count -= 10; }";
  cl_program one = build(from_source(source), "-cl-std=CL3.0"), other = build(from_source(source), "-cl-std=CL3.0");
  assert(result_of(one, "up") == 6 && result_of(one, "down") == -4 && result_of(other, "up") == 6);
}

static void a_kernel_describes_itself(void) {
  const char *source = "__attribute__((reqd_work_group_size(64, 2, 1), intel_reqd_sub_group_size(4)))\n"
                       "kernel void k(global const float4 *restrict in, local int *sums, uint n) {}";
  cl_kernel kernel = kernel_of(build(from_source(source), "-cl-kernel-arg-info"), "k");
  assert(!strcmp(ASK_TEXT(clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_NAME), "float4*"));
  assert(!strcmp(ASK_TEXT(clGetKernelArgInfo, kernel, 2, CL_KERNEL_ARG_NAME), "n"));
  assert(ASK(cl_uint, clGetKernelArgInfo, kernel, 1, CL_KERNEL_ARG_ADDRESS_QUALIFIER) == CL_KERNEL_ARG_ADDRESS_LOCAL);
  assert(ASK(cl_ulong, clGetKernelArgInfo, kernel, 0, CL_KERNEL_ARG_TYPE_QUALIFIER) ==
         (CL_KERNEL_ARG_TYPE_CONST | CL_KERNEL_ARG_TYPE_RESTRICT));
  assert(ASK(size_t, clGetKernelWorkGroupInfo, kernel, device, CL_KERNEL_WORK_GROUP_SIZE) == 128);
  size_t group[] = {64, 2};
  assert(ASK(size_t, clGetKernelSubGroupInfo, kernel, device, CL_KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, sizeof group, group) == 32);
}

int main(void) {
  start();
  options_reach_the_compiler_and_no_shell();
  objects_libraries_and_executables_survive_as_binaries();
  the_log_gives_the_cause();
  kernels_share_the_variables_of_their_own_program_only();
  a_kernel_describes_itself();
}
