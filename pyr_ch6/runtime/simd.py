"""Eight doubles at a time, for kernels. It is portable LLVM vector code: one AVX-512 register, or four of Arm's.

``load`` and ``splat`` make lanes. Arithmetic and comparisons work on them, also with a number on either side,
and round as scalar code does. A comparison gives a mask, which takes ``&`` and ``|``. Indices are never checked.
"""

import functools
import itertools
import math
import operator
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np

from pyr_ch6.runtime.arrays import Array
from pyr_ch6.runtime.kernel import intrinsic

WIDTH = 8

Lanes: TypeAlias = Any

_ALIGNMENT = 64
# The high part of log 2 ends in zero bits, so that its whole multiples are exact.
LOG2_HIGH, LOG2_LOW = 0.6931471803691238, 1.9082149292705877e-10
_TAYLOR_DEGREE = 13
# Adding this rounds to a whole number, and leaves that number's exponent field in the lowest bits.
_ROUNDER = 1.5 * 2**52 + 1023
_EXP_FLOOR, _EXP_CEILING = -708.75, 709.5
_ARITHMETIC = {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}
_COMPARISONS = {"lt": "<", "le": "<=", "eq": "==", "ge": ">=", "gt": ">"}


def aligned(shape: tuple[int, ...], dtype: type[np.generic] = np.float64) -> Array:
    """Like ``np.empty``, but starting on a cache line, which makes ``load`` and ``store`` up to twice as fast."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    buffer = np.empty(size + _ALIGNMENT, dtype=np.uint8)
    return np.ndarray(shape, dtype, buffer, -buffer.ctypes.data % _ALIGNMENT)


class _Code:
    """Writes vector instructions. A Python number stands for a constant in every lane."""

    def __init__(self, builder: Any) -> None:
        from llvmlite import ir

        self.builder, self.ir = builder, ir
        self.doubles, self.words = self.vector_of(ir.DoubleType()), self.vector_of(ir.IntType(64))
        self.pair = ir.VectorType(ir.DoubleType(), 2)

    def vector_of(self, element: Any) -> Any:
        return self.ir.VectorType(element, WIDTH)

    def lanes(self, value: Any) -> Any:
        return self.doubles([float(value)] * WIDTH) if isinstance(value, int | float) else value

    def splat(self, scalar: Any) -> Any:
        position, vector = self.ir.IntType(32), self.vector_of(scalar.type)
        first = self.builder.insert_element(vector(self.ir.Undefined), scalar, position(0))
        return self.builder.shuffle_vector(first, first, self.vector_of(position)(None))

    def joined(self, scalars: list[Any]) -> Any:
        vector = self.vector_of(scalars[0].type)(self.ir.Undefined)
        for lane, scalar in enumerate(scalars):
            vector = self.builder.insert_element(vector, scalar, self.ir.IntType(32)(lane))
        return vector

    def shuffled(self, values: Any, lanes: list[int]) -> Any:
        """A lane past the last gives 0."""
        return self.builder.shuffle_vector(
            values, values.type(None), self.ir.VectorType(self.ir.IntType(32), len(lanes))(lanes)
        )

    def apply(self, instruction: str, *values: Any) -> Any:
        return getattr(self.builder, instruction)(*map(self.lanes, values))

    def on_bits(self, instruction: str, bits: Any, constant: int) -> Any:
        return self.apply(instruction, self.builder.bitcast(bits, self.words), self.words([constant] * WIDTH))

    def compare(self, sign: str, left: Any, right: Any) -> Any:
        return self.builder.fcmp_ordered(sign, self.lanes(left), self.lanes(right))

    def extreme(self, sign: str, first: Any, second: Any) -> Any:
        return self.apply("select", self.compare(sign, first, second), first, second)

    def fma(self, *values: Any) -> Any:
        return self.call("fmuladd", *values)

    def call(self, name: str, *values: Any) -> Any:
        from numba.core.cgutils import get_or_insert_function

        kind = self.ir.FunctionType(self.doubles, [self.doubles] * len(values))
        function = get_or_insert_function(self.builder.module, kind, f"llvm.{name}.v{WIDTH}f64")
        return self.builder.call(function, list(map(self.lanes, values)))

    def fold(self, values: Any, combine: Callable[[Any, Any], Any]) -> Any:
        for step in (4, 2, 1):
            values = combine(values, self.shuffled(values, [lane ^ step for lane in range(WIDTH)]))
        return self.builder.extract_element(values, self.ir.IntType(32)(0))

    def exp_parts(self, x: Any, low: float, high: float) -> tuple[Any, Any]:
        """Return a power of two and a rest such that exp(x) = power * (1 + rest), with x held within bounds."""
        x = self.extreme("<", high, self.extreme(">", low, x))
        rounded = self.fma(x, 1 / math.log(2), _ROUNDER)
        whole = self.apply("fsub", rounded, _ROUNDER)
        small = self.fma(whole, -LOG2_LOW, self.fma(whole, -LOG2_HIGH, x))
        # Estrin's scheme: pairing up the terms makes a third as long a chain of instructions as Horner's.
        terms: list[Any] = [1 / math.factorial(degree) for degree in range(2, _TAYLOR_DEGREE + 1)]
        powers = [small]
        while len(terms) > 1:
            pairs = itertools.zip_longest(terms[::2], terms[1::2])
            terms = [even if odd is None else self.fma(odd, powers[-1], even) for even, odd in pairs]
            powers.append(self.apply("fmul", powers[-1], powers[-1]))
        return self.builder.bitcast(self.on_bits("shl", rounded, 52), self.doubles), self.fma(
            terms[0], powers[1], small
        )


def _lowering(write: Callable[..., Any]) -> Callable[..., Any]:
    """Numba's form of ``write(code, *operands)``. Numbers among the operands are spread over the lanes."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from numba import types

        code = _Code(builder)
        operands = [
            code.splat(context.cast(builder, value, kind, types.float64)) if isinstance(kind, types.Number) else value
            for value, kind in zip(args, signature.args, strict=True)
        ]
        return write(code, *operands)

    return generate


@functools.cache
def _types() -> dict[str, Any]:
    """Teach Numba lanes, masks and their operators."""
    from llvmlite import ir
    from numba import extending, types
    from numba.core.registry import cpu_target

    class Vector(types.Type):  # type: ignore[misc]
        pass

    lanes, mask = Vector("lanes"), Vector("mask")

    @extending.register_model(Vector)
    class Layout(extending.models.PrimitiveModel):  # type: ignore[misc]
        def __init__(self, manager: Any, kind: Any) -> None:
            super().__init__(manager, kind, ir.VectorType(ir.DoubleType() if kind == lanes else ir.IntType(1), WIDTH))

    def define(name: str, operand: Any, result: Any, write: Callable[..., Any]) -> None:
        def typer(left: Any, right: Any) -> Any:
            fitting = all(side == operand or isinstance(side, types.Number) for side in (left, right))
            return result if fitting and operand in (left, right) else None

        extending.type_callable(getattr(operator, name))(lambda _: typer)
        for sides in ((Vector, Vector), (Vector, types.Number), (types.Number, Vector)):
            extending.lower_builtin(getattr(operator, name), *sides)(_lowering(write))

    def calling(method: Callable[..., Any], what: str) -> Callable[..., Any]:
        return lambda code, *operands: method(code, what, *operands)

    for (name, instruction), prefix in itertools.product(_ARITHMETIC.items(), ("", "i")):
        define(prefix + name, lanes, lanes, calling(_Code.apply, instruction))
    for name, sign in _COMPARISONS.items():
        define(name, lanes, mask, calling(_Code.compare, sign))
    for name in ("and_", "or_"):
        define(name, mask, mask, calling(_Code.apply, name))
    cpu_target.typing_context.refresh()
    cpu_target.target_context.refresh()
    scalars = {"number": types.float64, "whole": types.int64, "truth": types.boolean, "nothing": types.none}
    return {"lanes": lanes, "mask": mask} | scalars


def _giving(result: str) -> Callable[[Callable[..., Any]], Any]:
    """Make a kernel's function of ``write(code, *operands)``."""

    def decorate(write: Callable[..., Any]) -> Any:
        # Numba reads the operands' names from ``write``, where ``code`` stands in the typing context's place.
        @functools.wraps(write)
        def definition(typing_context: Any, *operands: Any) -> Any:
            return _types()[result](*operands), _lowering(write)

        return intrinsic(definition)

    return decorate


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    from numba import types
    from numba.core import cgutils

    array, index = signature.args[:2]
    if isinstance(array, types.CPointer):  # A record's array.
        first = builder.gep(args[0], [context.cast(builder, args[1], index, types.intp)])
        return builder.bitcast(first, _Code(builder).vector_of(first.type.pointee).as_pointer())
    if array.layout != "C":
        raise TypeError("lanes need a C-contiguous array")
    is_tuple = isinstance(index, types.BaseTuple)
    given = zip(cgutils.unpack_tuple(builder, args[1]), index, strict=True) if is_tuple else [(args[1], index)]
    indices = [context.cast(builder, value, kind, types.intp) for value, kind in given]
    data = context.make_array(array)(context, builder, args[0])
    first = cgutils.get_item_pointer(context, builder, array, data, indices)
    return builder.bitcast(first, _Code(builder).vector_of(context.get_data_type(array.dtype)).as_pointer())


@intrinsic
def load(typing_context: Any, array: Any, index: Any) -> Any:
    """The eight floats or signed integers from ``array[index]`` on. ``index`` is a number or a tuple."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_address(context, builder, signature, args), align=1)
        is_whole = hasattr(values.type.element, "width")
        return (builder.sitofp if is_whole else builder.fpext)(values, _Code(builder).doubles)

    return _types()["lanes"](array, index), generate


@intrinsic
def store(typing_context: Any, array: Any, index: Any, values: Any) -> Any:
    """The opposite of ``load``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        stored = builder.fptrunc(args[2], _Code(builder).vector_of(context.get_data_type(array.dtype)))
        builder.store(stored, _address(context, builder, signature, args), align=1)
        return context.get_dummy_value()

    return _types()["nothing"](array, index, values), generate


@intrinsic
def gather(typing_context: Any, array: Any, index: Any, offsets: Any, place: Any) -> Any:
    """The doubles that lie beyond ``array[index]`` by each of the eight unsigned numbers from ``offsets[place]`` on."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(builder)

        def first_of(pair: slice) -> Any:
            address = _address(context, builder, signature.replace(args=signature.args[pair]), args[pair])
            return builder.bitcast(address, address.type.pointee.element.as_pointer())

        values, steps, lanes = first_of(slice(2)), first_of(slice(2, 4)), code.doubles(code.ir.Undefined)
        for lane in map(code.ir.IntType(32), range(WIDTH)):
            step = builder.zext(builder.load(builder.gep(steps, [lane])), code.ir.IntType(64))
            lanes = builder.insert_element(lanes, builder.load(builder.gep(values, [step])), lane)
        return lanes

    return _types()["lanes"](array, index, offsets, place), generate


@intrinsic
def transpose(typing_context: Any, source: Any, index: Any, target: Any, place: Any) -> Any:
    """Copy the square of eight rows of eight doubles at ``source[index]``, transposed, to ``target[place]``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(builder)

        def row_addresses(array: Any, kind: Any, operands: Any) -> list[Any]:
            first = builder.bitcast(
                _address(context, builder, signature.replace(args=(array, kind)), operands),
                code.ir.DoubleType().as_pointer(),
            )
            length = builder.extract_value(
                context.make_array(array)(context, builder, operands[0]).shape, array.ndim - 1
            )
            starts = [builder.gep(first, [builder.mul(length, length.type(row))]) for row in range(WIDTH)]
            return [builder.bitcast(start, code.doubles.as_pointer()) for start in starts]

        rows = [builder.load(address, align=1) for address in row_addresses(source, index, args[:2])]
        for step in (1, 2, 4):
            # Swap the two off-diagonal blocks of each square that is twice as wide as the step.
            low = [lane + (WIDTH - step) * bool(lane & step) for lane in range(WIDTH)]
            masks = [code.vector_of(code.ir.IntType(32))([lane + shift for lane in low]) for shift in (0, step)]
            rows = [
                builder.shuffle_vector(rows[row & ~step], rows[row | step], masks[bool(row & step)])
                for row in range(WIDTH)
            ]
        for row, address in zip(rows, row_addresses(target, place, args[2:]), strict=True):
            builder.store(row, address, align=1)
        return context.get_dummy_value()

    return _types()["nothing"](source, index, target, place), generate


@intrinsic
def prefetch(typing_context: Any, array: Any, index: Any) -> Any:
    """Start bringing ``array[index]`` into the cache. The index may lie beyond the array."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        from llvmlite import ir
        from numba.core.cgutils import get_or_insert_function, int32_t, voidptr_t

        kind = ir.FunctionType(ir.VoidType(), [voidptr_t, int32_t, int32_t, int32_t])
        address = builder.bitcast(_address(context, builder, signature, args), voidptr_t)
        reading_data_to_keep = [int32_t(0), int32_t(3), int32_t(1)]
        builder.call(get_or_insert_function(builder.module, kind, "llvm.prefetch.p0"), [address, *reading_data_to_keep])
        return context.get_dummy_value()

    return _types()["nothing"](array, index), generate


@intrinsic
def flagged(typing_context: Any, array: Any, index: Any, flags: Any) -> Any:
    """A mask of which of the eight integers from ``array[index]`` on share a bit with ``flags``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = builder.load(_address(context, builder, signature, args), align=1)
        wanted = _Code(builder).splat(context.cast(builder, args[2], flags, array.dtype))
        return builder.icmp_unsigned("!=", builder.and_(values, wanted), values.type(None))

    return _types()["mask"](array, index, flags), generate


def _looked_up(context: Any, builder: Any, kinds: Any, args: Any) -> Iterator[Any]:
    """For the arguments ``array, positions, index``: ``array[positions[index + lane]]``, lane by lane."""
    array, positions = (context.make_array(kinds[k])(context, builder, args[k]).data for k in (0, 1))
    first = context.cast(builder, args[2], kinds[2], context.typing_context.resolve_value_type(0))
    for lane in range(WIDTH):
        position = builder.load(builder.gep(positions, [builder.add(first, first.type(lane))]))
        yield builder.load(builder.gep(array, [builder.zext(position, first.type)]))


@intrinsic
def pick(typing_context: Any, array: Any, positions: Any, index: Any) -> Any:
    """``array[positions[index : index + 8]]``, of doubles or unsigned integers. The positions are unsigned."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(builder)
        values = code.joined(list(_looked_up(context, builder, signature.args, args)))
        return values if values.type == code.doubles else builder.uitofp(values, code.doubles)

    return _types()["lanes"](array, positions, index), generate


@intrinsic
def count_on(typing_context: Any, codes: Any, positions: Any, index: Any, counters: Any, step: Any) -> Any:
    """For each of the eight codes that ``pick`` would give, in turn: read its int64 counter, and add ``step`` to it.

    Returns the high and the low halves of what was read.
    """
    from numba import types

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, start, words = _Code(builder), context.make_array(counters)(context, builder, args[3]).data, []
        for position in _looked_up(context, builder, signature.args, args):
            counter = builder.gep(start, [builder.zext(position, args[4].type)])
            words.append(builder.load(counter))
            builder.store(builder.add(words[-1], args[4]), counter)
        both, half = code.joined(words), code.vector_of(code.ir.IntType(32))
        halves = [
            builder.uitofp(builder.trunc(part, half), code.doubles) for part in (code.on_bits("lshr", both, 32), both)
        ]
        return context.make_tuple(builder, signature.return_type, halves)

    return types.UniTuple(_types()["lanes"], 2)(codes, positions, index, counters, types.int64), generate


@intrinsic
def keep_chosen(typing_context: Any, source: Any, index: Any, chosen: Any, target: Any, place: Any) -> Any:
    """Copy to ``target[place]`` on those of eight entries whose bit is set in ``chosen``. It writes eight in all."""
    from numba import types
    from numba.core.cgutils import global_constant

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code, kinds = _Code(builder), signature.args
        # A table and a shuffle, because only AVX-512 has an instruction for this, and LLVM's stand-in branches.
        orders = bytearray(k for bits in range(2**WIDTH) for k in sorted(range(WIDTH), key=lambda k: ~bits >> k & 1))
        constant = code.ir.Constant(code.ir.ArrayType(code.ir.IntType(8), len(orders)), orders)
        table = global_constant(builder.module, builder.module.get_unique_name("orders"), constant)
        table = builder.bitcast(table, code.vector_of(code.ir.IntType(8)).as_pointer())
        order = builder.zext(builder.load(builder.gep(table, [args[2]]), align=1), code.vector_of(code.ir.IntType(32)))
        values = builder.load(_address(context, builder, signature, args), align=1)
        lanes = [builder.extract_element(order, code.ir.IntType(32)(lane)) for lane in range(WIDTH)]
        kept = code.joined([builder.extract_element(values, lane) for lane in lanes])
        builder.store(kept, _address(context, builder, signature.replace(args=kinds[3:]), args[3:]), align=1)
        return context.get_dummy_value()

    return _types()["nothing"](source, index, types.int64, target, place), generate


@_giving("lanes")
def running_sums(code: _Code, values: Lanes) -> Lanes:
    """Each lane plus all before it, added in pairs."""
    for step in (1, 2, 4):
        earlier = [lane - step if lane >= step else WIDTH for lane in range(WIDTH)]
        values = code.apply("fadd", values, code.shuffled(values, earlier))
    return values


@intrinsic
def load_pair(typing_context: Any, array: Any, index: Any) -> Any:
    """Two doubles, in the first two lanes. The others are 0."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(builder)
        address = builder.bitcast(_address(context, builder, signature, args), code.pair.as_pointer())
        return code.shuffled(builder.load(address, align=1), [0, 1] + [2] * (WIDTH - 2))

    return _types()["lanes"](array, index), generate


@intrinsic
def store_pair(typing_context: Any, array: Any, index: Any, values: Any) -> Any:
    """The opposite of ``load_pair``."""

    def generate(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        code = _Code(builder)
        address = builder.bitcast(_address(context, builder, signature, args), code.pair.as_pointer())
        builder.store(code.shuffled(args[2], [0, 1]), address, align=1)
        return context.get_dummy_value()

    return _types()["nothing"](array, index, values), generate


@_giving("lanes")
def pair_sums(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    """The sums of the four pairs of neighbours in ``first``, and then in ``second``."""
    halves = [code.vector_of(code.ir.IntType(32))(list(range(start, 2 * WIDTH, 2))) for start in (0, 1)]
    return code.apply("fadd", *(code.builder.shuffle_vector(first, second, half) for half in halves))


@_giving("lanes")
def last_lane(code: _Code, values: Lanes) -> Lanes:
    """The last lane, in every lane."""
    return code.shuffled(values, [WIDTH - 1] * WIDTH)


@_giving("lanes")
def splat(code: _Code, number: Lanes) -> Lanes:
    """One number in every lane."""
    return number


@_giving("lanes")
def counting(code: _Code, first: Lanes) -> Lanes:
    """``first``, ``first + 1``, and so on."""
    return code.apply("fadd", first, code.doubles([float(lane) for lane in range(WIDTH)]))


@_giving("lanes")
def where(code: _Code, mask: Lanes, if_true: Lanes, if_false: Lanes) -> Lanes:
    return code.apply("select", mask, if_true, if_false)


@_giving("lanes")
def maximum(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    """It is ``second`` where either is NaN."""
    return code.extreme(">", first, second)


@_giving("lanes")
def minimum(code: _Code, first: Lanes, second: Lanes) -> Lanes:
    """It is ``second`` where either is NaN."""
    return code.extreme("<", first, second)


@_giving("lanes")
def fma(code: _Code, left: Lanes, right: Lanes, addend: Lanes) -> Lanes:
    """``left * right + addend``, rounded once if the processor can."""
    return code.fma(left, right, addend)


@_giving("lanes")
def square_root(code: _Code, x: Lanes) -> Lanes:
    return code.call("sqrt", x)


@_giving("lanes")
def exp(code: _Code, x: Lanes) -> Lanes:
    """Within two units in the last place for x from -708 to 709. It is 0 below -708.75, and infinite above 709.5."""
    power, rest = code.exp_parts(x, _EXP_FLOOR, _EXP_CEILING)
    return code.apply("fmul", power, code.apply("fadd", rest, 1))


@_giving("lanes")
def power_of_two(code: _Code, whole: Lanes) -> Lanes:
    """For whole numbers from -1022 to 1023."""
    return code.builder.bitcast(code.on_bits("shl", code.apply("fadd", whole, _ROUNDER), 52), code.doubles)


@_giving("lanes")
def tanh(code: _Code, x: Lanes) -> Lanes:
    """Within eight units in the last place, also near 0."""
    power, rest = code.exp_parts(code.apply("fadd", x, x), -80, 80)
    exp_minus_one = code.fma(power, rest, code.apply("fsub", power, 1))
    return code.apply("fdiv", exp_minus_one, code.apply("fadd", exp_minus_one, 2))


@_giving("mask")
def near_float32_tie(code: _Code, values: Lanes) -> Lanes:
    """Which values are so close to halfway between two normal float32s that their last bits decide the rounding."""
    dropped, margin = 2**29, 64
    distance = code.on_bits("and_", code.on_bits("add", values, dropped // 2 + margin), dropped - 2 * margin)
    return code.builder.icmp_unsigned("==", distance, code.words(None))


@_giving("truth")
def any_of(code: _Code, mask: Lanes) -> Any:
    bits = code.builder.bitcast(mask, code.ir.IntType(WIDTH))
    return code.builder.icmp_unsigned("!=", bits, bits.type(0))


@_giving("whole")
def bits_of(code: _Code, mask: Lanes) -> Any:
    """The first lane is the lowest bit."""
    return code.builder.zext(code.builder.bitcast(mask, code.ir.IntType(WIDTH)), code.ir.IntType(64))


@_giving("number")
def largest(code: _Code, values: Lanes) -> Any:
    return code.fold(values, functools.partial(code.extreme, ">"))


@_giving("number")
def total(code: _Code, values: Lanes) -> Any:
    """The sum of the lanes, in pairs."""
    return code.fold(values, code.builder.fadd)
