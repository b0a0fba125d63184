rows = [3, 1]
alias = rows
rows += (4, 1)
rows.insert(-1, 9)
rows.remove(1)
eq([rows.pop(0), alias, rows.index(1, -1)], [3, [4, 9, 1], 2])
rows.extend(rows)
eq(rows[::-2], [1, 4, 9])
fails(lambda: rows[6], r"index 6 out of range \[-6:5\]")
fails(lambda: [rows.append(0) for _ in rows], "during iteration")
eq(rows.append(0), None)  # The failed loop let go of it.
eq([[1, 2] < [1, 3], (1,) < (1, 0), [None] <= [None], [1] == (1,), [] * (1 << 80)], [True, True, True, False, []])
fails(lambda: None < None, "not implemented")

# Keys that JavaScript would confuse stay apart.
keys = [1, "1", True, None, "null", (1,), ("1",), (1, 2), ((1, 2),), b"1", "\0b1", 1 << 64, "\0i10000000000000000", len, (len,), (str,)]
eq(list({key: 0 for key in keys}), keys)
eq({(1, "a"): None}.get((1.0, "a"), "absent"), None)
fails(lambda: {(1, []): 0}, "unhashable type: list")
fails(lambda: {"a": 1, "a": 2}, 'duplicate key: "a"')

stock = dict([("tea", 1)], jam = 2)
same = stock
stock |= {"oat": 3, "tea": 4}
eq(same.items(), [("tea", 4), ("jam", 2), ("oat", 3)])
eq([stock.popitem(), stock.setdefault("tea"), stock.pop("x", None), stock.popitem()], [("tea", 4), None, None, ("jam", 2)])
stock.clear()
stock.update(rye = 5)
eq(stock.popitem(), ("rye", 5))
fails(stock.popitem, "empty dict")
fails(lambda: dict([(1, 2, 3)]), "not a pair")

a, b = set([3, 1, 2]), set([2, 4, 3])
eq([list(s) for s in (a | b, a & b, a - b, a ^ b, a.union([7], [8]))], [[3, 1, 2, 4], [3, 2], [1], [1, 4], [3, 1, 2, 7, 8]])
eq([a < b, a > b, a & b < a, a >= a, a.isdisjoint([9]), a.issubset(range(4))], [False, False, True, True, True, True])
a.symmetric_difference_update([1, 5, 5])
a.discard(8)
eq([a.pop(), str(a)], [3, "set([2, 5])"])
fails(lambda: a.remove(8), "missing key")

eq([range(10)[8:2:-3], len(range(5, 0, -2)), 6 in range(0, 9, 3), range(0) == range(4, 1)], [range(8, 2, -3), 3, True, True])
eq([zip("ab".elems(), range(9)), enumerate(["x"], 1), reversed({1: 0, 2: 0})], [[("a", 0), ("b", 1)], [(1, "x")], [2, 1]])
eq(sorted(["bb", "c", "aa"], key = len, reverse = True), ["bb", "aa", "c"])
eq([min("bb", "aa", key = len), max([1, 2.5]), any([0, ""]), all([])], ["bb", 2.5, False, True])
fails(lambda: sorted([1, "a"]), "not implemented")

loop = [1]
loop.append({"self": loop})
eq(str(loop), '[1, {"self": [...]}]')
fails(lambda: loop == loop, "maximum recursion")

user = struct(name = "Ada", age = 36)
eq([str(user), dir(user), user + struct(age = 37), getattr(user, "x", None)], ['struct(age = 36, name = "Ada")', ["age", "name"], struct(name = "Ada", age = 37), None])
eq({user: 1}[struct(age = 36, name = "Ada")], 1)

shared = frozen({"names": [], "seen": set([1])})
fails(lambda: shared["names"].append(1), "frozen list")
fails(lambda: shared["seen"].add(1), "frozen set")
fails(shared.clear, "frozen dict")

# Nothing of the host shows through.
for name in ["constructor", "__proto__", "toString", "hasOwnProperty", "length", "prototype"]:
    eq([value for value in ("", b"", [], {}, set(), (), 1, 1.0, None, user, json, len, lambda: 0) if hasattr(value, name)], [])
    eq([{}.get(name), {name: 1}[name], json.decode('{"%s": 1}' % name), getattr(struct(**{name: 1}), name)], [None, 1, {name: 1}, 1])

queue = [3, 1, 2]
fails(lambda: sorted(queue, key = lambda n: queue.pop()), "during iteration")
fails(lambda: max(queue, key = lambda n: queue.pop()), "during iteration")
eq(queue.pop(), 2)
