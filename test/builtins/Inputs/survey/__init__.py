"""Goes through the declarations of Clang's opencl-c.h, to link each one and to run it."""
