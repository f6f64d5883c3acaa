"""SPIR-V instructions, each with an expression of OpenCL C that computes the same.

The operands are the inputs of compare.py, `%uint_N` for a constant, and `%at_TYPE` for some memory of
the case's own. `$` starts an id of the case's own, and the last line gives the result.
"""

from dataclasses import dataclass

CASES = []


@dataclass
class Case:
    result: str
    lines: list
    twin: str
    decorations: tuple
    # Whether it also runs with a vector for each input.
    widens: bool


def words(text):
    return text.split()


def add(result, assembly, twin, *decorations, widens=True):
    CASES.append(Case(result, assembly.split("; "), twin, decorations, widens))


def whole(*arguments):
    add(*arguments, widens=False)


def pairs(text):
    return [item.split(":") for item in text.split()]


def integers():
    for name, sign in pairs("IAdd:+ ISub:- IMul:* BitwiseAnd:& BitwiseOr:| BitwiseXor:^"):
        add("uint", f"Op{name} %T %i %j", f"i {sign} j")
    add("uint", "OpSNegate %T %i", "-i")
    add("uint", "OpNot %T %i", "~i")
    add("uint", "OpUDiv %T %i %divisor", "i / divisor")
    add("uint", "OpUMod %T %i %divisor", "i % divisor")
    add("uint", "OpSDiv %T %i %divisor", "(int)i / (int)divisor")
    add("uint", "OpSRem %T %i %divisor", "(int)i % (int)divisor")
    add("uint", "OpSMod %T %i %divisor", "((long)((int)i % (int)divisor) + (int)divisor) % (int)divisor")
    add("ulong", "OpShiftLeftLogical %T %l %count", "l << count")
    add("ulong", "OpShiftRightLogical %T %l %count", "l >> count")
    add("ulong", "OpShiftRightArithmetic %T %l %count", "(long)l >> count")
    for kind, x, y in [("uchar", "b", "c"), ("uint", "i", "j"), ("ulong", "l", "m")]:
        for name, low, high in [
            ("IAddCarry", f"{x} + {y}", f"{x} > ({kind})~{y}"),
            ("ISubBorrow", f"{x} - {y}", f"{y} > {x}"),
            ("UMulExtended", f"{x} * {y}", f"mul_hi({x}, {y})"),
            ("SMulExtended", f"{x} * {y}", f"mul_hi(({kind[1:]}){x}, ({kind[1:]}){y})"),
        ]:
            for part, twin in enumerate([low, high]):
                add(kind, f"$p = Op{name} %pair_T %{x} %{y}; OpCompositeExtract %T $p {part}", twin)
    add("uint", "OpBitFieldInsert %T %i %j %offset_ %count_", "bitfield_insert(i, j, offset, count)")
    add("uint", "OpBitFieldUExtract %T %i %offset_ %count_", "bitfield_extract_unsigned(i, offset, count)")
    add("uint", "OpBitFieldSExtract %T %i %offset_ %count_", "bitfield_extract_signed(i, offset, count)")
    add("ulong", "OpBitFieldSExtract %T %l %offset_ %count_", "bitfield_extract_signed(l, offset, count)")
    add("uint", "OpBitReverse %T %i", "bit_reverse(i)")
    add("uchar", "OpBitCount %T %l", "popcount(l)")
    for name, x, y in [("S", "char", "char"), ("U", "uchar", "uchar"), ("SU", "char", "uchar")]:
        total = " + ".join(f"as_{x}4(i).{lane} * as_{y}4(j).{lane}" for lane in "xyzw")
        kind = "uint" if name == "U" else "int"
        whole("uint", f"Op{name}Dot %T %i %j PackedVectorFormat4x8Bit", total)
        vectors = "$x = OpBitcast %uchar4 %i; $y = OpBitcast %uchar4 %j"
        whole("uint", f"{vectors}; Op{name}DotAccSat %T $x $y %k", f"add_sat(({kind})({total}), ({kind})k)")


def floats():
    for name, sign in pairs("FAdd:+ FSub:- FMul:* FDiv:/"):
        add("float", f"Op{name} %T %x %y", f"x {sign} y")
    add("float", "OpFNegate %T %x", "-x")
    add("float", "OpFRem %T %x %y", "fmod(x, y)")
    add("float", "OpFMod %T %x %y", "fmod(x, y) * sign(y) < 0 ? fmod(x, y) + y : fmod(x, y)")
    whole("float", "$p = OpFMul %T %x %y; OpFAdd %T $p %z", "x * y + z")
    whole("float4", "OpVectorTimesScalar %T %v %x", "v * x")
    whole("float", "OpDot %T %v %w", "dot(v, w)")


def truths():
    orders = pairs("GreaterThan:> GreaterThanEqual:>= LessThan:< LessThanEqual:<=")
    for name, sign in orders:
        add("bool", f"OpU{name} %T %i %j", f"i {sign} j")
        add("bool", f"OpS{name} %T %i %j", f"(int)i {sign} (int)j")
    for name, sign in [*orders, ("Equal", "=="), ("NotEqual", "!=")]:
        add("bool", f"OpFOrd{name} %T %x %y", f"isordered(x, y) && x {sign} y")
        add("bool", f"OpFUnord{name} %T %x %y", f"isunordered(x, y) || x {sign} y")
    for name, sign in pairs("IEqual:== INotEqual:!="):
        add("bool", f"Op{name} %T %i %j", f"i {sign} j")
    for name, sign in pairs("Equal:== NotEqual:!= And:&& Or:||"):
        add("bool", f"OpLogical{name} %T %p %q", f"p {sign} q")
    add("bool", "OpLogicalNot %T %p", "!p")
    for name, twin in pairs("IsNan:isnan IsInf:isinf IsFinite:isfinite IsNormal:isnormal SignBitSet:signbit"):
        add("bool", f"Op{name} %T %x", f"{twin}(x)")
    for name, twin in pairs("LessOrGreater:islessgreater Ordered:isordered Unordered:isunordered"):
        add("bool", f"Op{name} %T %x %y", f"{twin}(x, y)")
    for name, sign in pairs("Any:|| All:&&"):
        whole("bool", f"$v = OpCompositeConstruct %bool2 %p %q; Op{name} %T $v", f"p {sign} q")
    add("uint", "OpSelect %T %p %i %j", "p ? i : j")
    add("uint", "OpExpectKHR %T %i %j", "i")


def conversions():
    for kind, name, source, twin in [
        ("uint", "ConvertFToU", "tame", "tame"),
        ("uint", "ConvertFToS", "signed_tame", "(int)signed_tame"),
        ("float", "ConvertUToF", "l", "l"),
        ("float", "ConvertSToF", "i", "(int)i"),
        ("ulong", "UConvert", "b", "b"),
        ("ulong", "SConvert", "b", "(char)b"),
        ("uchar", "SConvert", "l", "l"),
        ("double", "FConvert", "x", "x"),
        ("float", "FConvert", "d", "d"),
        ("uchar", "SatConvertSToU", "i", "convert_uchar_sat((int)i)"),
        ("uchar", "SatConvertUToS", "i", "convert_char_sat(i)"),
        ("uint", "Bitcast", "tame", "as_uint(tame)"),
    ]:
        add(kind, f"Op{name} %T %{source}", twin)
    add("uchar", "OpSConvert %T %i", "convert_char_sat((int)i)", "SaturatedConversion")
    add("uchar", "OpUConvert %T %i", "convert_uchar_sat(i)", "SaturatedConversion")
    for mode in ["rte", "rtz", "rtp", "rtn"]:
        rounding = f"FPRoundingMode {mode.upper()}"
        add("float", "OpFConvert %T %d", f"convert_float_{mode}(d)", rounding)
        add("float", "OpConvertUToF %T %i", f"convert_float_{mode}(i)", rounding)
        add("uint", "OpConvertFToS %T %signed_tame", f"convert_int_{mode}(signed_tame)", rounding)
        add("uchar", "OpConvertFToU %T %x", f"convert_uchar_sat_{mode}(x)", rounding, "SaturatedConversion")
    whole("uchar4", "OpBitcast %T %i", "as_uchar4(i)")


def composites():
    whole("float", "OpVectorExtractDynamic %T %v %lane", "v[lane]")
    whole("float4", "OpVectorInsertDynamic %T %v %x %lane", "({ float4 t = v; t[lane] = x; t; })")
    whole("float4", "OpCompositeInsert %T %x %v 2", "(float4)(v.xy, x, v.w)")
    short = "$s = OpVectorShuffle %float2 %v %w 7 0"
    whole("float4", f"{short}; OpVectorShuffle %T $s %v 1 2 5 0", "(float4)(v.x, v.x, v.w, w.w)")
    whole("float4", f"{short}; OpVectorShuffle %T %v $s 5 4 3 0", "(float4)(v.x, w.w, v.w, v.x)")
    whole("float4", f"{short}; OpCompositeConstruct %T %x $s %y", "(float4)(x, w.w, v.x, y)")


def atomics():
    def atomic(name, operands, twin, kind="uint", view="uint"):
        memory = f"(volatile global atomic_{view} *)at"
        whole(kind, f"OpAtomic{name} %T %at_uint %uint_1 %uint_16 {operands}", twin.replace("@", memory))

    for name, twin in pairs("IAdd:add ISub:sub UMin:min UMax:max And:and Or:or Xor:xor"):
        atomic(name, "%i", f"atomic_fetch_{twin}(@, i)")
    for name, twin in pairs("SMin:min SMax:max"):
        atomic(name, "%i", f"atomic_fetch_{twin}(@, (int)i)", view="int")
    atomic("IIncrement", "", "atomic_fetch_add(@, 1u)")
    atomic("IDecrement", "", "atomic_fetch_sub(@, 1u)")
    atomic("Load", "", "atomic_load(@)")
    atomic("Exchange", "%i", "atomic_exchange(@, i)")
    atomic("FlagTestAndSet", "", "atomic_flag_test_and_set(@)", "bool", "flag")
    order = "%at_uint %uint_1 %uint_16"
    for name in ["CompareExchange", "CompareExchangeWeak"]:
        assembly = f"OpAtomicStore {order} %i; OpAtomic{name} %T {order} %uint_16 %k %j"
        whole("uint", assembly, "(*(global uint *)at = i == j ? k : i, i)")
    whole("uint", f"OpAtomicFlagClear {order}; OpCopyObject %T %i", "(*(global uint *)at = 0, i)")
    for name, twin in [("Add", "t + tame"), ("Min", "fmin(t, tame)"), ("Max", "fmax(t, tame)")]:
        twin = f"({{ float t = *(global float *)at; *(global float *)at = {twin}; t; }})"
        whole("float", f"OpAtomicF{name}EXT %T %at_float %uint_1 %uint_16 %tame", twin)


def groups():
    operations = pairs(
        "IAdd:add:i UMin:min:i UMax:max:i SMin:min:(int)i SMax:max:(int)i FAdd:add:tame FMin:min:tame FMax:max:tame "
        "IMul:mul:i FMul:mul:tame BitwiseAnd:and:i BitwiseOr:or:i BitwiseXor:xor:i "
        "LogicalAnd:logical_and:p LogicalOr:logical_or:p LogicalXor:logical_xor:p"
    )
    spans = pairs("Reduce:reduce InclusiveScan:scan_inclusive ExclusiveScan:scan_exclusive")
    for index, (name, operator, value) in enumerate(operations):
        kind, operand = {"tame": "float", "p": "bool"}.get(value, "uint"), value.removeprefix("(int)")
        span, spelling = spans[index % 3]
        twin = f"sub_group_non_uniform_{spelling}_{operator}({value})"
        for op in [f"NonUniform{name}", name if index < 8 else f"{name}KHR"]:
            whole(kind, f"OpGroup{op} %T %uint_3 {span} %{operand}", twin)
    whole("uint", "OpGroupIAdd %T %uint_2 InclusiveScan %i", "work_group_scan_inclusive_add(i)")
    whole("uint", "OpGroupBroadcast %T %uint_2 %i %uint_3", "work_group_broadcast(i, 3)")
    whole("bool", "OpGroupAll %T %uint_3 %p", "sub_group_all(p)")
    whole("bool", "OpGroupAny %T %uint_2 %p", "work_group_any(p)")
    for kind, name, operands, twin in [
        ("uint", "IAdd", "ClusteredReduce %i %uint_2", "clustered_reduce_add(i, 2)"),
        ("bool", "Elect", "", "elect()"),
        ("bool", "All", "%p", "non_uniform_all(p)"),
        ("bool", "Any", "%p", "non_uniform_any(p)"),
        ("bool", "AllEqual", "%i", "non_uniform_all_equal(i)"),
        ("uint", "Broadcast", "%i %uint_2", "non_uniform_broadcast(i, 2)"),
        ("uint", "BroadcastFirst", "%i", "broadcast_first(i)"),
        ("uint4", "Ballot", "%p", "ballot(p)"),
        ("bool", "InverseBallot", "%mask", "inverse_ballot(mask)"),
        ("bool", "BallotBitExtract", "%mask %lane", "ballot_bit_extract(mask, lane)"),
        ("uint", "BallotBitCount", "InclusiveScan %mask", "ballot_inclusive_scan(mask)"),
        ("uint", "BallotFindLSB", "%mask", "ballot_find_lsb(mask)"),
        ("uint", "BallotFindMSB", "%mask", "ballot_find_msb(mask)"),
        ("uint", "Shuffle", "%i %lane", "shuffle(i, lane)"),
        ("uint", "ShuffleXor", "%i %uint_3", "shuffle_xor(i, 3)"),
        ("uint", "ShuffleUp", "%i %uint_0", "shuffle_up(i, 0)"),
        ("uint", "ShuffleDown", "%i %uint_0", "shuffle_down(i, 0)"),
        ("uint", "RotateKHR", "%i %uint_3", "rotate(i, 3)"),
    ]:
        whole(kind, f"OpGroupNonUniform{name} %T %uint_3 {operands}", f"sub_group_{twin}")
    for name, suffix, operands in pairs("::i,lane Xor:_xor:i,lane Up:_up:i,j,lane Down:_down:i,j,lane"):
        ids = operands.replace(",", " %")
        whole("uint", f"OpSubgroupShuffle{name}INTEL %T %{ids}", f"intel_sub_group_shuffle{suffix}({operands})")


def extended():
    def call(kind, name, operands, twin=None, widens=True):
        assembly = f"OpExtInst %T %opencl {name} %" + operands.replace(",", " %")
        add(kind, assembly, twin or f"{name}({operands})", widens=widens)

    approximate = words("cos exp exp2 exp10 log log2 log10 recip rsqrt sin sqrt tan")
    for name in [
        *words("acos acosh acospi asin asinh asinpi atan atanh atanpi cbrt ceil cos cosh cospi erfc erf exp exp2"),
        *words("exp10 expm1 fabs floor lgamma log log2 log10 log1p logb rint round rsqrt sin sinh sinpi sqrt"),
        *words("tan tanh tanpi tgamma trunc degrees radians sign"),
        *(f"{family}_{name}" for family in ["half", "native"] for name in approximate),
    ]:
        call("float", name, "tame", widens=False)
    for name in [
        *words("atan2 atan2pi copysign fdim fmax fmin fmod hypot maxmag minmag nextafter pow powr remainder step"),
        *words("half_divide half_powr native_divide native_powr"),
    ]:
        call("float", name, "tame,signed_tame", widens=False)
    for name in ["fma", "mad", "mix", "smoothstep", "bitselect"]:
        call("float", name, "signed_tame,tame,z", widens=False)
    for name in ["ldexp", "pown", "rootn"]:
        call("float", name, "tame,lane", f"{name}(tame, (int)lane)", widens=False)
    for name, twin in pairs("fmax_common:max fmin_common:min"):
        call("float", name, "tame,signed_tame", f"{twin}(tame, signed_tame)")
    call("float", "fclamp", "x,signed_tame,tame", "clamp(x, signed_tame, tame)")
    call("uint", "ilogb", "x")
    call("float", "nan", "i")
    for name, view in pairs("fract:float modf:float sincos:float frexp:int lgamma_r:int"):
        memory = "at_float" if view == "float" else "at_uint"
        call("float", name, f"tame,{memory}", f"{name}(tame, (global {view} *)at)", False)
    call("float", "remquo", "x,y,at_uint", "remquo(x, y, (global int *)at)", False)
    for kind, names, operands in [
        ("float", "length fast_length", "v"),
        ("float", "distance fast_distance", "v,w"),
        ("float4", "normalize fast_normalize", "v"),
        ("float4", "cross", "v,w"),
        ("float4", "shuffle", "v,mask"),
        ("float4", "shuffle2", "v,w,mask"),
        ("float4", "select", "v,w,mask"),
        ("uint", "clz ctz popcount", "i"),
        ("uint", "rotate", "i,j"),
    ]:
        for name in names.split():
            call(kind, name, operands, widens=False)
    for names, operands in [
        ("abs", "i"),
        ("abs_diff add_sat sub_sat hadd rhadd max min mul_hi", "i,j"),
        ("mad_hi mad_sat", "i,j,k"),
        ("clamp", "i,lane,large"),
        ("mul24", "count,offset"),
        ("mad24", "count,offset,k"),
    ]:
        for name in names.split():
            call("uint", f"u_{name}", operands, f"{name}({operands})")
            call("uint", f"s_{name}", operands, f"{name}((int){operands.replace(',', ',(int)')})")
    call("ulong", "u_upsample", "i,j", "upsample(i, j)")
    call("ulong", "s_upsample", "i,j", "upsample((int)i, j)")
    for kind, name, view, length, twin in [
        ("float2", "vloadn", "float", 2, "vload2"),
        ("float", "vload_half", "half", "", "vload_half"),
        ("float4", "vload_halfn", "half", 4, "vload_half4"),
        ("float4", "vloada_halfn", "half", 4, "vloada_half4"),
    ]:
        whole(kind, f"OpExtInst %T %opencl {name} %ulong_1 %at_{view} {length}", f"{twin}(1, (global {view} *)at)")
    for name, value, view, mode, twin in [
        ("vstoren", "v", "float", "", "vstore4"),
        ("vstore_half", "tame", "half", "", "vstore_half"),
        ("vstore_half_r", "tame", "half", "RTP", "vstore_half_rtp"),
        ("vstore_halfn", "v", "half", "", "vstore_half4"),
        ("vstore_halfn_r", "v", "half", "RTZ", "vstore_half4_rtz"),
        ("vstorea_halfn", "v", "half", "", "vstorea_half4"),
        ("vstorea_halfn_r", "v", "half", "RTN", "vstorea_half4_rtn"),
    ]:
        store = f"$s = OpExtInst %void %opencl {name} %{value} %ulong_1 %at_{view} {mode}"
        whole("uint", f"{store}; OpCopyObject %T %i", f"({twin}({value}, 1, (global {view} *)at), i)")
    whole("uint", "$s = OpExtInst %void %opencl prefetch %at_uint %ulong_1; OpCopyObject %T %i", "i")


for family in [integers, floats, truths, conversions, composites, atomics, groups, extended]:
    family()
