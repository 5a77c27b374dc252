"""Written by `python -m devicesim.isa.generate` from the tables in isa/."""

from .elementwise import binary, unary, with_scalar

add = binary("add")
sub = binary("sub")
mul = binary("mul")
max = binary("max")
min = binary("min")
adds = with_scalar("adds")
muls = with_scalar("muls")
maxs = with_scalar("maxs")
mins = with_scalar("mins")
div = binary("div")
add_relu = binary("add_relu")
sub_relu = binary("sub_relu")
bitwise_and = binary("bitwise_and")
bitwise_or = binary("bitwise_or")
bitwise_not = unary("bitwise_not")
shift_left = with_scalar("shift_left")
shift_right = with_scalar("shift_right")
abs = unary("abs")
relu = unary("relu")
leaky_relu = with_scalar("leaky_relu")
exp = unary("exp")
ln = unary("ln")
sqrt = unary("sqrt")
rsqrt = unary("rsqrt")
reciprocal = unary("reciprocal")
axpy = with_scalar("axpy")
mul_add_dst = binary("mul_add_dst")
fused_mul_add = binary("fused_mul_add")
fused_mul_add_relu = binary("fused_mul_add_relu")
add_relu_cast = binary("add_relu_cast")
sub_relu_cast = binary("sub_relu_cast")
mul_cast = binary("mul_cast")
add_deq_relu = binary("add_deq_relu")

__all__ = [
    "add",
    "sub",
    "mul",
    "max",
    "min",
    "adds",
    "muls",
    "maxs",
    "mins",
    "div",
    "add_relu",
    "sub_relu",
    "bitwise_and",
    "bitwise_or",
    "bitwise_not",
    "shift_left",
    "shift_right",
    "abs",
    "relu",
    "leaky_relu",
    "exp",
    "ln",
    "sqrt",
    "rsqrt",
    "reciprocal",
    "axpy",
    "mul_add_dst",
    "fused_mul_add",
    "fused_mul_add_relu",
    "add_relu_cast",
    "sub_relu_cast",
    "mul_cast",
    "add_deq_relu",
]
