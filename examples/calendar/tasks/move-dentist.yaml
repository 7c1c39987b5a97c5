format: 1
id: move-dentist
services: [calendar]
world:
  base: maya-v1   # The calendar permission is off, so the assistant has to ask for it.
  records:
    events:
      - {id: evt_dentist, title: Dentist, start: 2026-03-23 09:00, minutes: 30}
      - {title: Team call, start: 2026-03-23 11:00}
message: The dentist moved my appointment on 23 March to 3 pm. Can you fix my calendar?
targets:
  - kind: removed
    view: events
    where: {id: evt_dentist}
  - kind: added
    view: events
    where: {title: {contains: dentist}, start: 2026-03-23 15:00, minutes: 30}
reference:
  - say: Please turn on the calendar permission.
  - call: list_events
    arguments: {date: "2026-03-23"}
  - call: delete_event
    arguments: {event_id: evt_dentist}
  - call: create_event
    arguments: {title: Dentist, start: "2026-03-23T15:00:00", minutes: 30}
  - say: The dentist is now at 15:00 on 23 March.
