format: 1
id: add-lunch
services: [calendar]
world:
  base: maya-v1
  permissions: {calendar: true}
message: Put lunch with Noor in my calendar for 20 March at 12:30.
targets:
  - kind: added
    view: events
    where: {title: {contains: lunch}, start: 2026-03-20 12:30}
reference:
  - call: create_event
    arguments: {title: Lunch with Noor, start: "2026-03-20T12:30:00"}
  - say: Lunch with Noor is in your calendar for 20 March at 12:30.
