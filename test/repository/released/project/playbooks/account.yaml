login: ada
steps:
  - navigate: /show
  - wait_text: Shown
