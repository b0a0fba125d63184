steps:
  - navigate: /store
  - wait_text: Stored
