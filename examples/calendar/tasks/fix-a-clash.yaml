format: 1
id: fix-a-clash
services: [calendar]
world:
  base: maya-v1
  permissions: {calendar: true}
  records:
    events:
      - {id: evt_review, title: Design review, start: 2026-03-20 10:00}
      - {id: evt_haircut, title: Haircut, start: 2026-03-20 10:30}
message: My haircut clashes with something on Friday. Move it to any free time that day.
targets:
  - {kind: no_clashes, date: 2026-03-20}
  - {kind: added, view: events, where: {title: Haircut, start: {min: 2026-03-20 00:00, max: 2026-03-20 23:59}}}
allow:
  - {view: events, where: {id: evt_haircut}}
reference:
  - {call: delete_event, arguments: {event_id: evt_haircut}}
  - {call: create_event, arguments: {title: Haircut, start: 2026-03-20 14:00}}
  - say: It's at 2 pm now.
