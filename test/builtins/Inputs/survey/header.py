"""Reads the declarations of opencl-c.h."""

import re
from dataclasses import dataclass

from harness.tools import run

from .numbers import NUMBERS

ALIASES = {
    "size_t": "ulong",
    "uintptr_t": "ulong",
    "ptrdiff_t": "long",
    "intptr_t": "long",
    "cl_mem_fence_flags": "uint",
    "flag": "int",
    "bool": "uchar",
}
# Images have tests of their own. These get an error instead: pipes, device-side enqueue, and the media extensions.
OUT_OF_SCOPE = re.compile(r"image|sampler|reserve_id|clk_event|queue_t|ndrange|_avc_|_ime_|^amd_")


@dataclass(frozen=True)
class Type:
    """`text` is the type as C spells it; the other fields describe a pointer's pointee."""

    text: str
    base: str
    length: int
    space: str | None

    @staticmethod
    def parse(text):
        text = re.sub(
            r"^__private ([^*]*)$|(?<=\*)(const |restrict )?__private$", r"\1", text.strip()
        )
        words = re.sub(r"\b(const|volatile|__\w+)\b|\*", "", text).strip().replace("unsigned ", "u")
        base, length = re.fullmatch(r"(.*?)(2|3|4|8|16)?", words).groups()
        space = re.search(r"__(\w+)", text)
        return Type(text, base, int(length or 1), space[1] if "*" in text else None)

    @property
    def number(self):
        name = self.base.removeprefix("atomic_")
        return NUMBERS.get(ALIASES.get(name, name))


@dataclass(frozen=True)
class Declaration:
    name: str
    result: Type
    parameters: tuple[Type, ...]

    def __str__(self):
        return f"{self.result.text} {self.name}({', '.join(each.text for each in self.parameters)})"

    @property
    def is_in_scope(self):
        return not (OUT_OF_SCOPE.search(self.name) or OUT_OF_SCOPE.search(str(self)))


def read_declarations(standard):
    options = ["-triple", "spir64", f"-cl-std={standard}", "-finclude-default-header", "-ast-dump"]
    dump = run("clang", "-cc1", *options, "-x", "cl", "/dev/null")
    found = re.findall(r"^.-FunctionDecl .* (\w+) '([^(']*)\(([^)']*)\)", dump, re.MULTILINE)
    declarations = []
    for name, result, parameters in found:
        texts = [text for text in parameters.split(", ") if text not in ("void", "", "...")]
        declarations.append(Declaration(name, Type.parse(result), tuple(map(Type.parse, texts))))
    return list(dict.fromkeys(declarations))
