# The flow depends on the page: whatever is sold out today is passed over.
load("_shop.star", "euros", "on_card")

playbook(name = "Spend a voucher on the cheapest teas in stock", vars = {"voucher_cents": 2000})

left = int(params["voucher_cents"])
bought = 0
navigate("/")
wait('button "Sold out"')

for tea in sorted(request("/api/teas")["json"], key = lambda tea: tea["cents"]):
    if tea["cents"] > left:
        break
    if visible(on_card(tea, role = "button", name = "Sold out")):
        continue
    click(on_card(tea, role = "button", name = "Add to basket"))
    left -= tea["cents"]
    bought += 1
    assert_text("status", equals = "%d in your basket" % bought)
    emit({"tea": tea["name"], "left": euros(left)})

assert_that(bought, at_least = 1)
