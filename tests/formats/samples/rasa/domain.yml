intents:
  - pay
  - leave
