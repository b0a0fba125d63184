def every(a, b = 2, *rest, c, d = 4, **more):
    return a, b, rest, c, d, more

eq(every(1, c = None), (1, 2, (), None, 4, {}))
eq(every(1, 5, c = 3, *[6], **{"e": 7}), (1, 5, (6,), 3, 4, {"e": 7}))
fails(every, r"missing 2 arguments \(a, c\)")
fails(lambda: every(1, a = 1), "multiple values")
fails(lambda: every(1, c = 1, **{"c": 1}), "multiple values")
fails(lambda: (lambda x, *, y = 0: x)(1, 2), r"accepts 1 positional argument \(2 given\)")
fails(lambda: (lambda: 0)(z = 1), "unexpected keyword")
fails(lambda: 1(), "non-function")

def counter():
    counts = []
    def count():
        counts.append(step)
        return len(counts) * step
    step = 10
    return count

tick = counter()
eq([tick(), tick(), counter()()], [10, 20, 10])
fails(frozen(tick), "frozen list")

def again():
    again()

fails(again, "called recursively")

def too_early():
    total += 1

total = 0
fails(too_early, "local variable total referenced before assignment")

def first_even(numbers):
    for n in numbers:
        if n % 2:
            continue
        elif n == 0:
            break
        else:
            return n
    return None

numbers = [1, 4, 0]
eq([first_even(numbers), first_even([0, 2]), numbers.pop()], [4, None, 0])

while True:
    total += 3
    if total > 7: break
eq(total, 9)

n = [[1, 2], [3]]
eq([n for n in n for n in n if n != 2], [1, 3])
(x, [y, z]), n[0] = (1, (2, 3)), None
eq([x, y, z, n], [1, 2, 3, [None, [3]]])

# At the top level a built-in is itself until it is rebound.
hash = hash("")
eq(hash, 0)

# Left to right, also around calls that wait.
log = []
def note(value):
    log.append(value)
    return later(value)

eq([log[:], note(1), log[:], note(0) and note(2), note(3) if note(None) else note(4)], [[], 1, [1], 0, 4])
eq(log, [1, 0, None, 4])
log.clear()
table = {"k": 1}
table[note("k")] += note(5)
table[note("new")] = note(6)
eq([table, log], [{"k": 6, "new": 6}, ["k", 5, 6, "new"]])
eq({later(k): later(k * 2) for k in later([1, 2, 3]) if later(k != 2)}, {1: 2, 3: 6})
eq([sorted([2, 3, 1], key = lambda v: -later(v)), max([2, 3, 1], key = later)], [[3, 2, 1], 3])
eq((lambda v = later(8): v)(), 8)
