"""What the shop's Starlark playbooks share."""

def euros(cents):
    """The price as the shop shows it: 950 is "€9.50"."""
    return "€%d.%s" % (cents // 100, str(100 + cents % 100)[1:])

def on_card(tea, **target):
    """A target inside the catalogue's card for that tea."""
    return dict(target, within = {"role": "listitem", "has_text": tea["name"]})

def stock_shelf(items):
    """Fills a shelf of this test's own, to be cleared however the test ends. Returns its query."""
    query = "?shelf=" + unique
    defer(lambda: request("/api/items" + query, method = "DELETE"))
    for name, cents in items.items():
        request("/api/items" + query, method = "POST", json = {"name": name, "cents": cents})
    return query
