eq(json.encode({"b": [1, 2.0, None], "a": (True, struct(k = range(2)))}), '{"a":[true,{"k":[0,1]}],"b":[1,2.0,null]}')
eq([json.encode(text) for text in ('<"\\>', "é<\n", "😀"[:1])], [r'"<\"\\>"', r'"é\u003c\n"', r'"\ufffd"'])
fails(lambda: json.encode({"a": [len]}), 'json.encode: in dict key "a": at list index 0: cannot encode builtin')
fails(lambda: json.encode({1: 1}), "int key")
fails(lambda: json.encode(float("inf")), "non-finite")
loop = []
loop.append(loop)
fails(lambda: json.encode(loop), "cycle")

eq(json.decode(' {"z": 1, "2": 1.0, "1": [123456789012345678901, -0, 1e2, "\\u00e9"]} '), {"z": 1, "2": 1.0, "1": [123456789012345678901, 0, 100.0, "é"]})
[fails(lambda: json.decode(text), "json.decode: at offset") for text in ("", "[1,]", "{1: 2}", '{"a" 1}', "01", "1.", "nul", '"\\q"', '"a', "1 2", "[1}")]
eq([json.decode("oops", default = None), json.decode("null", 5)], [None, None])

eq(json.indent('{"a": [], "b":[1.50, {}, "x, [y"]}', indent = " "), '{\n "a": [],\n "b": [\n  1.50,\n  {},\n  "x, [y"\n ]\n}')
eq(json.encode_indent([1], prefix = "#"), "[\n#\t1\n#]")
fails(lambda: json.indent("{"), "unexpected end")
eq([dir(json), str(json), type(math)], [["decode", "encode", "encode_indent", "indent"], '<module "json">', "module"])
