format: 1
id: ferns
world: {base: maya-v1}
message: Remind me to water the ferns at 08:15.
targets:
  - {kind: added, view: reminders, where: {time_of_day: 08:15}}
