# Test data with its own cleanup, and expected values that take arithmetic.
load("_shop.star", "euros", "stock_shelf")

playbook(name = "Raise every price by a tenth", tags = ["inventory"], login = "editor")

before = {"Genmaicha": 800, "Keemun": 1150, "Lapsang": 990}
after = {name: cents * 11 // 10 for name, cents in before.items()}
shelf = stock_shelf(before)

navigate("/inventory" + shelf)
for name, cents in after.items():
    click({"role": "link", "name": "Edit", "within": {"role": "row", "has_text": name}})
    fill('label "Price in euros"', euros(cents).removeprefix("€"))
    click('button "Save"')
    assert_visible('cell "%s"' % euros(cents))

stored = {item["name"]: item["cents"] for item in request("/api/items" + shelf)["json"]}
assert_that(stored, equals = after)
