// Sources and options that other drivers take.
// RUN: rm -rf %t && mkdir "%t" "%t/a café" && cd "%t/a café" && %opencl-cc %s -o program
// RUN: echo '#define HERE 3' > here.h && echo '#define VALUE 0' > defs.h && ./program

#include "Inputs/host.h"

static int result(const char *source, const char *options) { return result_of(build(from_source(source), options), "k"); }

static const char *log_of_failure(const char *source, const char *options) {
  cl_program program = from_source(source);
  EXPECT(CL_BUILD_PROGRAM_FAILURE, clBuildProgram(program, 0, NULL, options, NULL, NULL));
  return build_log(program);
}

static int with_headers(const char *source, cl_uint count, const char **names, const char **texts) {
  cl_program headers[4], program = from_source(source);
  for (cl_uint i = 0; i < count; i++)
    headers[i] = from_source(texts[i]);
  if (clCompileProgram(program, 0, NULL, "-I.", count, headers, names, NULL, NULL))
    exit((puts(build_log(program)), 1));
  return result_of(MADE(clLinkProgram(context, 0, NULL, "", 1, &program, NULL, NULL, &code)), "k");
}

static void includes(void) {
  assert(result("#include <here.h>\nkernel void k(global int *p) { *p = HERE; }", "") == 3);
  assert(result("#include \"here.h\"\nkernel void k(global int *p) { *p = HERE; }", "") == 3);
  assert(result("#include <stdint.h>\nkernel void k(global int32_t *p) { *p = INT8_MAX; }", "") == 127);

  // A header that comes with the source hides the file of its name.
  const char *names[] = {"defs.h", "../common/defs.h", "a/../defs.h", "/project/defs.h", "./x y/défs.h", "../../../../../../d"};
  for (int i = 0; i < 6; i++)
    for (int angled = 0; angled < 2; angled++) {
      char source[200];
      sprintf(source, "#include %c%s%c\nkernel void k(global int *p) { *p = VALUE; }", "\"<"[angled], names[i], "\">"[angled]);
      assert(with_headers(source, 1, &names[i], (const char *[]){"#define VALUE 7"}) == 7);
    }
  assert(with_headers("#include \"a/one.h\"\n#include <a/two.h>\n#include \"b/../a/one.h\"\n"
                      "kernel void k(global int *p) { *p = one() + two() + THREE; }",
                      4, (const char *[]){"a/one.h", "a/two.h", "b/../a/one.h", "a/two.h"},
                      (const char *[]){"#include \"two.h\"\nint one(void) { return 1; }",
                                       "#pragma once\nint two(void) { return 2; }", "#define THREE 3", "#error second"}) == 6);
}

static void inline_functions(void) {
  const char *source = "__attribute__((noinline)) inline int one(void) { return 1; }\n"
                       "inline int sum(int n) { return n ? n + sum(n - 1) : 0; }\n"
                       "kernel void k(global int *p) { *p = one() + sum(-3 * *p); }";
  assert(result(source, "") == 7 && result(source, "-cl-opt-disable") == 7 && result(source, "-O0 -g") == 7);

  assert(result("inline kernel void k(global int *p) { *p = 7; }", "") == 7);

  // Each source keeps its own.
  cl_program parts[] = {from_source("inline int f(void) { return 1; } int g(void) { return f(); }"),
                        from_source("inline int f(void) { return 20; } int g(void);"
                                    "kernel void k(global int *p) { *p = f() + g(); }")};
  for (int i = 0; i < 2; i++)
    OK(clCompileProgram(parts[i], 0, NULL, "", 0, NULL, NULL, NULL, NULL));
  assert(result_of(MADE(clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, &code)), "k") == 21);
}

static void undefined_functions(void) {
  assert(result("int f(int); int g(int on) { return on ? f(1) : 7; } kernel void k(global int *p) { *p = g(0); }", "") == 7);
  const char *declarations[] = {"int f(int);", "__attribute__((overloadable)) int f(int);", "int __f(int);\n#define f __f"};
  for (int i = 0; i < 3; i++) {
    char source[200];
    sprintf(source, "%s\nkernel void k(global int *p) { *p = f(*p); } kernel void other() {}", declarations[i]);
    assert(strstr(log_of_failure(source, ""), "f' is used, but is not defined"));
    cl_program object = from_source(source);
    OK(clCompileProgram(object, 0, NULL, "", 0, NULL, NULL, NULL, NULL));
    clLinkProgram(context, 0, NULL, "", 1, &object, NULL, NULL, &code);
    EXPECT(CL_LINK_PROGRAM_FAILURE, code);
  }
}

static void warnings(void) {
  const char *source = "kernel void k(global int *p) { global uchar *bytes = p; *p = bytes[1]; }";
  cl_program program = build(from_source(source), "");
  assert(result_of(program, "k") == 255 && strstr(build_log(program), "warning: incompatible pointer types"));
  assert(!*build_log(build(from_source(source), "-Wall -Wno-incompatible-pointer-types -Werror")));
  assert(strstr(log_of_failure(source, "-Werror"), "error: incompatible pointer types"));
  assert(result("kernel void k(global int *p) { *p = 7; }", "-Wsystem-headers -Werror -g -s k.cl") == 7);
  EXPECT(CL_INVALID_BUILD_OPTIONS, clBuildProgram(from_source(source), 0, NULL, "-Wp,-MD,rule", NULL, NULL));
}

// Clang's headers use these names.
static void definitions(void) {
  const char *names[] = {"p", "data", "st", "format", "M_PI", "CHAR_BIT"};
  for (int i = 0; i < 6; i++) {
    char source[200], options[50];
    sprintf(source, "kernel void k(global int *out) { *out = %s; } // include sub_group", names[i]);
    sprintf(options, "-Werror -D %s=7", names[i]);
    assert(result(source, options) == 7);
  }
}

static void extensions(void) {
  const char *versions[] = {"", "-cl-std=CL2.0", "-cl-std=CL3.0"}, *of_api = "icd il_program create_command spirv "
                                                                             "versioning unified variable_access devicelib "
                                                                             "buffer_device command_buffer from_buffer "
                                                                             "assume uuid suggested cxx";
  static char source[1 << 14];
  char *end = source, *names = strdup(ASK_TEXT(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)), *rest, *other;
  for (char *name = strtok_r(names, " ", &rest); name; name = strtok_r(NULL, " ", &rest)) {
    int is_of_api = 0;
    for (char *word = strtok_r(strdup(of_api), " ", &other); word; word = strtok_r(NULL, " ", &other))
      is_of_api |= !!strstr(name, word);
    if (!is_of_api)
      end += sprintf(end, "#ifndef %s\n#error %s\n#endif\n", name, name);
  }
  strcpy(end, "kernel void k(global int *p) {\n"
              "  *p = sub_group_shuffle(1, 0) + sub_group_shuffle_up(2, 0) + sub_group_ballot(1).x + sub_group_elect()\n"
              "     + sub_group_non_uniform_reduce_mul(3) + sub_group_clustered_reduce_add(4, 1) + sub_group_rotate(5, 0)\n"
              "     + sub_group_broadcast((char2)6, 0).y + intel_sub_group_shuffle((short4)7, 0).w\n"
              "     + (bit_reverse((uchar)1) == 128) + dot((char4)1, (char4)2) + (clock_read_device() > 0)\n"
              "     + intel_convert_as_bfloat16_float(intel_convert_bfloat16_as_ushort(9.f));\n"
              "}");
  for (int i = 0; i < 3; i++)
    assert(result(source, versions[i]) == 49);
  assert(result("kernel void k(global atomic_float *p) { atomic_store(p, 1.f); *(global int *)p = atomic_fetch_add(p, 2.f); }",
                "-cl-std=CL3.0") == 1);
}

int main(void) {
  start();
  includes();
  inline_functions();
  undefined_functions();
  warnings();
  definitions();
  extensions();
}
