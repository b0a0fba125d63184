login: editor
steps:
  - request: /api/items?shelf=display
    method: POST
    json: { name: Lapsang, cents: 1100 }
    pick: json.name
    capture: displayed
