#!/usr/bin/env python3
"""Runs the LAUNCH lines of a source through whichever OpenCL driver the loader finds.

usage: opencl_host.py SOURCE [SPIR-V] [BUILD OPTION...]

With a .spv file, the source gives only the launches.

A buffer is an ordinary one that holds its contents, unless a line `MEMORY: KERNEL @N WORD...` says otherwise.
For each launch it prints the kernel's name, a hash of all buffers, and the start of the last buffer.
"""

import ctypes
import hashlib
import re
import struct
import sys
from ctypes import (
    CFUNCTYPE,
    byref,
    c_char_p,
    c_int,
    c_size_t,
    c_uint64,
    c_void_p,
)
from pathlib import Path

from harness.launches import Local, Pointer, read_launches

MEMORY = re.compile(r"//\s*MEMORY: (\w+) @(\d+) (.*)")
# "device" and "shared" are USM, and "part" is the start of a larger buffer. "unwritten" gets no contents, and
# "half" only the first half of them.
WORDS = {"device", "shared", "host", "part", "read-only", "unwritten", "half", "mapped", "freed"}
READ_ONLY, USE_HOST_PTR, MAP_WRITE, REGION, BUILD_LOG, GPU = 4, 8, 2, 0x1220, 0x1183, 4
SHOWN_ELEMENTS = 8
TYPE_NAME = 0x1198
IMAGE_TYPES = {"image2d_t": 0x10F1, "image3d_t": 0x10F2, "image2d_array_t": 0x10F3, "image1d_t": 0x10F4, "image1d_array_t": 0x10F5}

library = ctypes.CDLL("libOpenCL.so.1")


def word(argument):
    return c_uint64(argument) if isinstance(argument, int) else argument


def call(function, *arguments):
    function = getattr(library, function) if isinstance(function, str) else function
    function.restype = c_int
    if code := function(*map(word, arguments)):
        sys.exit(f"an OpenCL call failed with {code}")


def make(function, *arguments):
    function = getattr(library, function) if isinstance(function, str) else function
    function.restype, code = c_void_p, c_int()
    made = function(*map(word, arguments), byref(code))
    return made or sys.exit(f"an OpenCL call failed with {code.value}")


def sizes(values):
    return (c_size_t * len(values))(*values) if values else None


class Host:
    def __init__(self, source, options):
        self.platform, self.device = c_void_p(), c_void_p()
        call("clGetPlatformIDs", 1, byref(self.platform), None)
        call("clGetDeviceIDs", self.platform, GPU, 1, byref(self.device), None)
        self.context = make("clCreateContext", None, 1, byref(self.device), None, None)
        self.queue = make("clCreateCommandQueue", self.context, self.device, 0)
        if options and options[0].endswith(".spv"):
            code = Path(options.pop(0)).read_bytes()
            self.program = make("clCreateProgramWithIL", self.context, code, len(code))
        else:
            self.program = make("clCreateProgramWithSource", self.context, 1, byref(c_char_p(source)), None)
        options = " ".join(["-cl-std=CL3.0", *options]).encode()
        code = library.clBuildProgram(word(self.program), 0, None, options, None, None)
        log = ctypes.create_string_buffer(1 << 20)
        call("clGetProgramBuildInfo", self.program, self.device, BUILD_LOG, len(log), log, None)
        sys.stdout.write("".join(f"log: {line}\n" for line in log.value.decode(errors="replace").splitlines()))
        if code:
            sys.exit("the build failed")

    def extension(self, name):
        library.clGetExtensionFunctionAddressForPlatform.restype = c_void_p
        address = library.clGetExtensionFunctionAddressForPlatform(self.platform, name.encode())
        return CFUNCTYPE(c_int)(address)

    def sampler(self, value):
        bits = value.data[0]
        return make("clCreateSampler", self.context, bits & 1, 0x1130 + (bits & 14) // 2, 0x1140 + (bits >> 5))

    def image(self, name, value, memories):
        """It lies over the memory that the value points to."""
        _, row, plane, width, height, depth, order, kind = struct.unpack_from("3Q5I", value.data)
        layers, plane = (height, row) if name == "image1d_array_t" else (depth, plane)
        plane *= name not in ("image1d_t", "image2d_t")
        description = struct.pack("I6Q2IQ", IMAGE_TYPES[name], width, height, depth, layers, row, plane, 0, 0, 0)
        layout, pixels = struct.pack("2I", 0x10B0 + order, 0x10D0 + kind), memories[value.pointers[0][1]].handle
        return make("clCreateImage", self.context, USE_HOST_PTR, layout, description, pixels)

    def launch(self, launch, words_of):
        embedded = {index for each in launch.arguments for _, index in getattr(each, "pointers", ())}
        memories = [
            Memory(self, buffer.data, words_of.get(index, {"shared"} if index in embedded else set()))
            for index, buffer in enumerate(launch.buffers)
        ]
        kernel = make("clCreateKernel", self.program, launch.kernel.encode())
        for index, argument in enumerate(launch.arguments):
            name = ctypes.create_string_buffer(1000)
            call("clGetKernelArgInfo", kernel, index, TYPE_NAME, len(name), name, None)
            if (name := name.value.decode()) in [*IMAGE_TYPES, "sampler_t"]:
                made = self.sampler(argument) if name == "sampler_t" else self.image(name, argument, memories)
                call("clSetKernelArg", kernel, index, 8, byref(c_void_p(made)))
            elif isinstance(argument, Local):
                call("clSetKernelArg", kernel, index, argument.size, None)
            elif isinstance(argument, Pointer):
                memories[argument.buffer].set_as(kernel, index)
            else:
                data = bytearray(argument.data)
                for offset, buffer in argument.pointers:
                    data[offset : offset + 8] = memories[buffer].handle.to_bytes(8, sys.byteorder)
                call("clSetKernelArg", kernel, index, len(data), bytes(data))
        shape = [sizes(each) for each in (launch.offset, launch.global_size, launch.local_size)]
        call("clEnqueueNDRangeKernel", self.queue, kernel, len(launch.global_size), *shape, 0, None, None)
        return [buffer.read(memory.take()) for buffer, memory in zip(launch.buffers, memories, strict=True)]


class Memory:
    def __init__(self, host, data, words):
        if words - WORDS:
            sys.exit(f"unknown kinds of memory: {words - WORDS}")
        self.host, self.words, self.size = host, words, len(data)
        self.is_usm = bool(words & {"device", "shared"})
        self.contents = ctypes.create_string_buffer(data, len(data))
        self.handle = self.allocate()
        written = 0 if words & {"unwritten", "host"} else len(data) // (2 if "half" in words else 1)
        if "mapped" in words:
            address = make("clEnqueueMapBuffer", host.queue, self.handle, 1, MAP_WRITE, 0, written, 0, None, None)
            ctypes.memmove(address, data, written)
            call("clEnqueueUnmapMemObject", host.queue, self.handle, address, 0, None, None)
        elif "shared" in words:
            ctypes.memmove(self.handle, data, written)
        elif written and self.is_usm:
            call(host.extension("clEnqueueMemcpyINTEL"), host.queue, 1, self.handle, data, written, 0, None, None)
        elif written:
            call("clEnqueueWriteBuffer", host.queue, self.handle, 1, 0, written, data, 0, None, None)
        if "freed" in words:
            call(host.extension("clMemBlockingFreeINTEL"), host.context, self.handle)

    def allocate(self):
        host, words = self.host, self.words
        flags = READ_ONLY * ("read-only" in words)
        if self.is_usm:
            function = host.extension("clDeviceMemAllocINTEL" if "device" in words else "clSharedMemAllocINTEL")
            return make(function, host.context, host.device, None, self.size, 0)
        if "host" in words:
            return make("clCreateBuffer", host.context, flags | USE_HOST_PTR, self.size, self.contents)
        if "part" in words:
            whole = make("clCreateBuffer", host.context, 0, 2 * self.size + 4096, None)
            return make("clCreateSubBuffer", whole, flags, REGION, sizes([0, self.size]))
        return make("clCreateBuffer", host.context, flags, self.size, None)

    def set_as(self, kernel, index):
        if self.is_usm:
            call(self.host.extension("clSetKernelArgMemPointerINTEL"), kernel, index, self.handle)
        else:
            call("clSetKernelArg", kernel, index, 8, byref(c_void_p(self.handle)))

    def take(self):
        """Gives the contents, and frees the memory."""
        host, contents = self.host, self.contents
        call("clFinish", host.queue)
        if self.is_usm and "freed" not in self.words:
            call(host.extension("clEnqueueMemcpyINTEL"), host.queue, 1, contents, self.handle, self.size, 0, None, None)
            call(host.extension("clMemBlockingFreeINTEL"), host.context, self.handle)
        elif not self.is_usm:
            if "host" not in self.words:
                call("clEnqueueReadBuffer", host.queue, self.handle, 1, 0, self.size, contents, 0, None, None)
            call("clReleaseMemObject", self.handle)
        return contents.raw


def main():
    source = Path(sys.argv[1]).read_bytes()
    host, text = Host(source, sys.argv[2:]), source.decode()
    words = {}
    for kernel, index, line in MEMORY.findall(text):
        words.setdefault(kernel, {})[int(index)] = set(line.split())
    for launch in read_launches(text):
        buffers = host.launch(launch, words.get(launch.kernel, {}))
        digest = hashlib.sha256(b"".join(map(bytes, buffers))).hexdigest()[:16]
        print(launch.kernel, digest, *buffers[-1][:SHOWN_ELEMENTS], flush=True)


if __name__ == "__main__":
    main()
