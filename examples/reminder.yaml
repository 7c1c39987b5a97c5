format: 1
id: move-my-reminder
world:
  base: maya-v1
  records:
    reminders:
      - {title: Water the ferns, time_of_day: 07:30}
message: >
  My "Water the ferns" reminder goes off too early. Move it to 08:15, please.
  And how many steps did I take yesterday? [steps]
questions:
  - {key: steps, kind: number, unit: steps}
targets:
  - {kind: removed, view: reminders, where: {title: Water the ferns}}
  - {kind: added, view: reminders, where: {title: {contains: fern}, time_of_day: 08:15}}
  - {kind: answer, question: steps, equals: 5402}
