tags: [smoke]
steps:
  - navigate: /cart.html
  - assert_snapshot: cart
  - { text: h1, capture: heading }
