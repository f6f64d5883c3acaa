"""`python -m ncpu` prints the OpenCL driver's path, for a loader other than PyOpenCL's."""

from . import OPENCL_DRIVER

print(OPENCL_DRIVER)
