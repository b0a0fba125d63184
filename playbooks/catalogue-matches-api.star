# What to expect comes from the API, so a new tea or a new price needs no change here.
load("_shop.star", "euros", "on_card")

playbook(name = "Every tea in the API is in the catalogue", tags = ["smoke"])

teas = request("/api/teas")["json"]
navigate("/")

for tea in teas:
    assert_text(on_card(tea, testid = "price"), equals = euros(tea["cents"]))

for kind in sorted(set([tea["kind"] for tea in teas])):
    select('combobox "Kind"', kind)
    assert_count(targets["teas"], equals = len([tea for tea in teas if tea["kind"] == kind]))
