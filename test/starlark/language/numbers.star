# Ints stay exact across the end of a double's range.
edge = 9007199254740991
eq(edge + 1 - 1, edge)
eq(str(edge + 2), "9007199254740993")
eq(str(-edge * edge), "-81129638414606663681390495662081")
eq((edge * 1000 + 7) // 1000, edge)
eq([a // b for a in (17, -17) for b in (5, -5)], [3, -4, -4, 3])
eq([a % b for a in (17, -17) for b in (5, -5)], [2, -3, 3, -2])
eq(-(1 << 70) // 3 * 3 + -(1 << 70) % 3, -(1 << 70))
eq([str(float(zero)) for zero in (0 * -3, -0, -6 % 3, 0 // -2, int(-0.5))], ["0.0"] * 5)
eq([1 << 31, 1 << 32 | 1, -9 >> 1, 5 >> 9000, ~(1 << 64), 6 ^ 3 & 2], [2147483648, 4294967297, -5, 0, -18446744073709551617, 4])
eq([0x1F, 0o17, 0b101, 00], [31, 15, 5, 0])
fails(lambda: 1 // 0, "division by zero")
fails(lambda: 1 << -1, "negative shift")
fails(lambda: 1 << 512, "too large")
fails(lambda: True + 1, "unknown binary op: bool \\+ int")

eq([int("-042"), int("zz", 36), int("0xff", 0), int("0b1", 16), int(x = "7", base = 8)], [-42, 1295, 255, 177, 7])
eq(int("9" * 40) + 1, int("1" + "0" * 40))
[fails(lambda: int(text), "invalid literal") for text in ("", "-", " 1", "1.0", "1_000", "0x1", "٣")]
fails(lambda: int("010", 0), "base 0")
fails(lambda: int("1", 37), "base must be")

eq([str(x) for x in (1.0, 0.5, 100000.0, 1e6, 1234567.0, 0.0001, 0.00001, 1e100, -0.0)],
   ["1.0", "0.5", "100000.0", "1e+06", "1.234567e+06", "0.0001", "1e-05", "1e+100", "-0.0"])
eq("%f %e %E %g" % (2, 1500, 0.025, 3), "2.000000 1.500000e+03 2.500000E-02 3.0")
eq("%f %f" % (0.0078125, 1e22), "0.007812 10000000000000000000000.000000")
eq([7 / 2, 7.0 // 2, -7.5 % 2, float("-1e2"), float(True)], [3.5, 3.0, 0.5, -100.0, 1.0])
fails(lambda: float("1e999"), "too large")
fails(lambda: float(""), "invalid float")
fails(lambda: 0.5 + (1 << 500 << 500 << 100), "too large to convert")

# An int and a float are compared exactly, and are one key when equal.
big = (1 << 60) + 1
eq([big == float(big), big > float(big), big - 1 == float(big)], [False, True, True])
eq(len({1: 0, 1 << 60: 0} | {1.0: 0, float(1 << 60): 0}), 2)
nan, inf = float("nan"), float("inf")
eq([nan == nan, nan > inf, bool(nan)], [True, True, True])
eq(str(sorted([nan, 2, -inf, 0.5])), "[-inf, 0.5, 2, nan]")

eq([math.ceil(1.2), math.floor(-1.2), math.round(-2.5), math.round(0.49)], [2, -2, -3.0, 0.0])
eq([math.sqrt(9), math.pow(2, 10), math.pow(1, nan), math.log(8, 2), math.log(math.e)], [3.0, 1024.0, 1.0, 3.0, 1.0])
eq([math.remainder(x, 2) for x in (1, 3, 5, 2.5, -3.5)], [1.0, -1.0, 1.0, 0.5, 0.5])
eq([math.mod(-7, 4), math.copysign(2, -0.0), math.fabs(-2), math.degrees(math.pi)], [-3.0, -2.0, 2.0, 180.0])
eq([math.gamma(6), math.gamma(0), math.gamma(-2)], [120.0, inf, nan])
eq(abs(math.gamma(1 / 3) - 2.6789385347077476) < 1e-13, True)
fails(lambda: math.floor(inf), "infinity")
fails(lambda: math.sin("1"), "got string, want float or int")
