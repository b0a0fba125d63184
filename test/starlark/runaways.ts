const forever = (setup, body) => `${setup}\nwhile True:\n    ${body}\n`;
const doubled = (wrap, use) => `x = 0\nfor _ in range(80):\n    x = ${wrap}\n${use}\n`;
const nested = (use) => `x = ()\nfor _ in range(20000):\n    x = (x,)\n${use}\n`;

/** Scripts that would never end or would use up the memory, and the limit that each should meet. */
export const RUNAWAYS = {
  "an endless loop": [forever("", "pass"), /steps/],
  "endless calls": [forever("def f(x): return x", "f(1)"), /steps/],
  "endless formatting": [forever("", '"{} {}".format(1.5, [1]).upper().split()'), /steps/],
  "endless searching": [forever('s = "a" * 100000', '"ab" in s'), /steps/],
  "one slow search": ['part = "a" * 50000\n("a" * 500000).rfind(part + "b" + part)', /steps/],
  "endless copying": [forever("d = {n: n for n in range(1000)}", "dict(d)"), /steps/],
  "a doubling list": [forever("x = [0]", "x = x + x"), /memory/],
  "a doubling string": [forever('x = "ab"', "x += x"), /memory/],
  "a growing list": [forever("x = []", "x.append([])"), /memory/],
  "a growing dict": [forever("x = {}", "x[len(x)] = 0"), /memory/],
  "many long strings": [forever("x = []", 'x.append("a" * 100000)'), /memory/],
  "a chain of closures": [
    forever("def wrap(f, big): return lambda: f\nx = None", 'x = wrap(x, "a" * 100000)'),
    /memory/,
  ],
  "long sort keys": ['sorted(range(100000), key = lambda n: "a" * 100000)', /memory/],
  "a squaring int": [forever("x = 3", "x *= x"), /integer/],
  "a huge repeat": ['"ab" * (1 << 70)', /memory/],
  "a huge range as a list": ["list(range(1 << 40))", /memory/],
  "a huge range searched": ["all(range(1, 1 << 40))", /steps/],
  "a huge join": ['("a" * 100000).join(["b"] * 100000)', /memory/],
  "a huge replace": ['x = "a" * 100000\nx.replace("a", x)', /memory/],
  "shared parts compared": [doubled("[x, x]", "x == x"), /steps/],
  "shared parts printed": [doubled("[x, x]", "str(x)"), /steps|memory/],
  "shared parts hashed": [doubled("(x, x)", "{x: 0}"), /steps|memory/],
  "shared parts encoded": [doubled("[x, x]", "json.encode(x)"), /steps|memory/],
  "a deep value printed": [nested("str(x)"), /nested/],
  "a deep value hashed": [nested("{x: 0}"), /nested/],
  "a deep value encoded": [nested("json.encode(x)"), /nested/],
  "deep JSON": ['json.decode("[" * 50000, default = None)', /nested/],
};
