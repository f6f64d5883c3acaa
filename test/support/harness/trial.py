"""One module and its launches, tried in any number of configurations."""

import functools
import io
from dataclasses import dataclass
from pathlib import Path

from . import prebuilt
from .compare import describe_difference
from .configurations import INPUT_FLAGS
from .launches import Launch
from .machine import HOST, TARGET
from .plan import encode_plan
from .reference import build_reference
from .spirv import OLDER_CLANG, through_spirv
from .tools import OPENCL_FLAGS, PLUGIN, STAGE, ToolError, run

EMULATION_SLOWDOWN = 5
# One thread takes its cells in long runs, so two versions share even a small launch.
ON_DRIVER = {
    "OCL_ICD_VENDORS": str(STAGE / "lib/libncpu_opencl.so"),
    "NCPU_CACHE_SIZE": "0",
    "SYCL_NATIVE_CPU_HOST_THREADS": "1",
}


class InvalidTest(Exception):
    """The test is wrong, whatever ncpu does."""


@dataclass
class Fault:
    # What went wrong: "opt", "llc", "ld", "run" or "values".
    stage: str
    message: str
    launch: Launch | None = None

    def __str__(self):
        return f"LAUNCH: {self.launch.line}\n{self.message}" if self.launch else self.message


@dataclass
class Trial:
    sources: list[Path]
    # OpenCL C that computes the same. Without any, the launches must state their results.
    twins: list[Path]
    launches: list[Launch]
    folder: Path
    # For Clang, when it compiles the sources and the twins.
    flags: tuple[str, ...] = ()
    # For Clang, when it compiles the sources.
    device_flags: tuple[str, ...] = ()
    # The processor time after which a launch has hung.
    hang_seconds: int = 20

    def __post_init__(self):
        self.folder.mkdir(parents=True, exist_ok=True)
        seconds = self.hang_seconds * (EMULATION_SLOWDOWN if TARGET.is_emulated else 1)
        (self.folder / "plan").write_bytes(encode_plan(self.launches, seconds))
        self.inputs = {}
        # For a kind of arithmetic and a launch, the first configuration that ran it, and its buffers.
        self.first_results = {}

    def check(self, configuration):
        """Returns the configuration's faults, at most one for each launch."""
        expected = self.expected
        try:
            library = self.sources[0] if configuration.tuning else self.lower(configuration)
        except ToolError as error:
            return [Fault(error.command[0], str(error))]
        if not configuration.routes:
            return []

        results, error = self.execute(library, configuration.routes, tuning=configuration.tuning)
        faults = []
        for index, (launch, wanted) in enumerate(zip(self.launches, expected, strict=True)):
            messages = []
            for route in configuration.routes:
                buffers = read_buffers(results, launch)
                if buffers is None:
                    return [*faults, Fault("run", f"by route {route}: {error}", launch)]
                difference = describe_differences(launch, buffers, wanted, launch.tolerance)
                if difference := difference or self.compare_bits(configuration, index, buffers):
                    messages.append((route, difference))
            if messages:
                routes = ", ".join(route for route, _ in messages)
                faults.append(Fault("values", f"by route {routes}: {messages[0][1]}", launch))
        return [*faults, Fault("run", str(error))] if error else faults

    def compare_bits(self, configuration, index, buffers):
        """A tolerance is for the reference alone: the width of the code may change no bit."""
        key = configuration.arithmetic, index
        name, first = self.first_results.setdefault(key, (configuration.name, buffers))
        difference = describe_differences(self.launches[index], buffers, first, 0)
        return difference and f"not the same bits as in {name}: {difference}"

    @functools.cached_property
    def expected(self):
        """The buffers that each launch should leave."""
        stated = [[stated_contents(buffer) for buffer in each.buffers] for each in self.launches]
        if not self.twins:
            return stated
        try:
            library = build_reference(self.twins, self.flags, self.folder)
        except ToolError as error:
            raise InvalidTest(error) from error
        results, error = self.execute(library, ["reference"], on_host=True)
        return [checked_reference(launch, results, error) for launch in self.launches]

    def lower(self, configuration):
        stem = self.folder / configuration.name
        bitcode, code, library = (stem.with_suffix(suffix) for suffix in (".bc", ".o", ".so"))
        source = self.device_input(configuration.input)
        plugin = ["-load-pass-plugin", PLUGIN, f"-passes={configuration.passes}"]
        run("opt", *plugin, f"-mtriple={configuration.triple}", source, "-o", bitcode)
        flags = [configuration.llc_level, "-relocation-model=pic", "-filetype=obj"]
        run("llc", *flags, bitcode, "-o", code)
        if configuration.routes:
            run(TARGET.linker, "-shared", "-z", "text", code, "-o", library)
        return library

    def device_input(self, form):
        if form not in self.inputs:
            try:
                self.inputs[form] = self.build_device_input(form)
            except ToolError as error:
                raise InvalidTest(error) from error
        return self.inputs[form]

    def build_device_input(self, form):
        flags = ["--target=spir64", *OPENCL_FLAGS, *INPUT_FLAGS[form]]
        flags += [*self.flags, *self.device_flags, "-c", "-emit-llvm"]
        modules = list(self.sources)
        for index, source in enumerate(self.sources):
            if source.suffix == ".cl":
                modules[index] = self.folder / f"input-{form}-{index}.bc"
                run(OLDER_CLANG if form == "spirv" else "clang", *flags, source, "-o", modules[index])
                if form == "spirv":
                    through_spirv(modules[index])
        if len(modules) == 1:
            return modules[0]
        linked = self.folder / f"input-{form}.bc"
        run("llvm-link", *modules, "-o", linked)
        return linked

    def execute(self, library, routes, on_host=False, tuning=None):
        """Returns what the runner wrote, and its error if it failed."""
        results = self.folder / f"{library.stem}.results"
        results.write_bytes(b"")
        failure = None
        try:
            runner = [prebuilt.on_driver()] if tuning else prebuilt.runner(HOST if on_host else TARGET)
            variables = tuning and ON_DRIVER | {"NCPU_TUNE": tuning}
            run(*runner, self.folder / "plan", library, results, *routes, variables=variables)
        except ToolError as error:
            failure = error
        return io.BytesIO(results.read_bytes()), failure


def stated_contents(buffer):
    return buffer.initial if buffer.expected is None else buffer.expected


def checked_reference(launch, results, error):
    buffers = read_buffers(results, launch)
    if buffers is None:
        raise InvalidTest(f"LAUNCH: {launch.line}\nthe reference {error}")
    stated = [buffer.expected or got for buffer, got in zip(launch.buffers, buffers, strict=True)]
    if difference := describe_differences(launch, buffers, stated, launch.tolerance):
        raise InvalidTest(f"LAUNCH: {launch.line}\nthe reference contradicts EXPECT: {difference}")
    return buffers


def read_buffers(results, launch):
    """Returns None if the runner stopped before it had written them all."""
    buffers = []
    for buffer in launch.buffers:
        size = len(buffer.data)
        data = results.read(size)
        if len(data) < size:
            return None
        buffers.append(buffer.read(data))
    return buffers


def describe_differences(launch, actual, expected, tolerance):
    for index, buffer in enumerate(launch.buffers):
        text = describe_difference(actual[index], expected[index], buffer.initial, tolerance)
        if text:
            return f"buffer @{index}: {text}"
    return None
