# The shop forgets its sessions when it restarts. This then fails, and the login is made again.
steps:
  - request: /api/me
