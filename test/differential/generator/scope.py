"""What the code at one point of a kernel may use and do.

Every function knows these names: `x`, `y` and `z`, its place in the extent `w` by `h` by `d`; `i`,
that place made linear, and `n`, the number of places; `lid` and `size`, the same within the group;
and the arguments `a` and `b`.
"""

import itertools
import random
from dataclasses import dataclass, field, replace

from .code import Code, Level
from .geometry import Geometry

MAX_PARAMETERS = 20


@dataclass(frozen=True)
class Features:
    """The kinds of code in one kernel. Several of ncpu's fastest paths need some to be absent."""

    divergence: bool = False
    group_ids: bool = False
    barriers: bool = False
    group_collectives: bool = False
    sub_group_size: int = 0
    # Work-items may return while others go on to a barrier, which ncpu defines.
    early_returns: bool = False
    # Atomics, helpers and private arrays.
    extras: bool = False
    gotos: bool = False
    restrict: bool = False
    punning: bool = False
    # Private arrays across rows of conditional barriers.
    chains: bool = False
    # Ordered, 64-bit and floating-point ones.
    atomics: bool = False
    locks: bool = False
    waits: bool = False
    subnormals: bool = False
    undefined_divisions: bool = False
    by_value: bool = False
    # A cell that one work-item of each group owns.
    owners: bool = False
    volatile_copies: bool = False
    # More barriers in a row than ncpu puts in one function.
    many_regions: bool = False
    swizzles: bool = False
    math: bool = False
    images: bool = False


@dataclass
class Parameter:
    name: str
    declaration: str
    # Its word in the LAUNCH line.
    argument: str


@dataclass
class Variable:
    name: str
    type: str
    level: Level


@dataclass
class Loop:
    counter: str
    # The counter stays below this.
    limit: int
    # Who leaves the loop together.
    level: Level


@dataclass
class Program:
    """What a kernel and its helpers share."""

    name: str
    rng: random.Random
    features: Features
    geometry: Geometry
    types: list[str]
    index_type: str
    statements_left: int
    parameters: list[Parameter] = field(default_factory=list)
    # Further words for the LAUNCH line.
    settings: list[str] = field(default_factory=list)
    outputs: list = field(default_factory=list)
    helpers: dict[str, Code] = field(default_factory=dict)
    structs: dict[str, str] = field(default_factory=dict)
    numbers: itertools.count = field(default_factory=itertools.count)

    @property
    def has_room(self):
        return len(self.parameters) < MAX_PARAMETERS

    def fresh(self, prefix):
        return f"{prefix}{next(self.numbers)}"

    def add_parameter(self, prefix, kind, argument):
        name = self.fresh(prefix)
        self.parameters.append(Parameter(name, f"{kind}{name}", argument))
        return name


@dataclass(frozen=True)
class Scope:
    program: Program
    variables: tuple[Variable, ...] = ()
    loops: tuple[Loop, ...] = ()
    # Who arrives here together.
    control: Level = Level.GROUP
    # Who may leave the function while the others stay.
    leaving: Level = Level.GROUP
    # False where something follows that every work-item must reach.
    may_leave: bool = True
    depth: int = 0
    # Of the private arrays, if there are any.
    array_length: int = 0
    reads_tile: bool = False
    # The name of the struct argument, and the cell of `is_owner`, if there are any.
    table: str = ""
    owned_cell: str = ""
    in_helper: bool = False
    # False where the language leaves open which work-items run a statement together.
    has_known_company: bool = True

    @property
    def rng(self):
        return self.program.rng

    @property
    def features(self):
        return self.program.features

    @property
    def may_meet(self):
        """Whether a barrier may stand here."""
        return self.features.barriers and self.control == Level.GROUP

    def nested(self, level, **changes):
        return replace(self, control=max(self.control, level), depth=self.depth + 1, **changes)

    def pick(self, weights):
        """One key of the dictionary. A weight of 0 or False rules its key out."""
        return self.rng.choices(list(weights), list(weights.values()))[0]
