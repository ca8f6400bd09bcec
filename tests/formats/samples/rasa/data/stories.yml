stories:
  - story: leaving
    steps:
      - intent: leave
