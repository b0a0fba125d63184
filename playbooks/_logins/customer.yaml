steps:
  - include: ../_steps/sign-in.yaml
    with: { role: customer }
