login: editor
steps:
  - request: /api/items/${displayed}?shelf=display
    method: DELETE
