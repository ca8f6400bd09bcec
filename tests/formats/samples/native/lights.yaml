language: en-us
slots:
  room: [kitchen, hall]
  level: {range: [1, 5]}
intents:
  lights_on: ["[the] {room} lights on"]
  dim: ["(dim|lower) to {level}"]
states:
  main: [lights_on, dim]
