emulate: { width: 200, height: 100 }
retries: 1
steps:
  - navigate: /cart.html
  - { text: h1, equals: Checkout }
